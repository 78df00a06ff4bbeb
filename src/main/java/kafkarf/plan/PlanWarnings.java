package kafkarf.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import kafkarf.message.Words;
import kafkarf.model.Broker;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.MinIsrGuard;
import kafkarf.plan.guard.Violation;
import kafkarf.plan.placement.PlacementRules;

/** Finds the warnings about a plan. */
public final class PlanWarnings {
  /** Guidance from the ZooKeeper era. KRaft clusters can hold more. */
  public static final int REPLICAS_PER_BROKER = 4000;

  private final ClusterState cluster;
  private final Proposal proposal;
  private final List<Warning> found = new ArrayList<>();

  public PlanWarnings(ClusterState cluster, Proposal proposal) {
    this.cluster = cluster;
    this.proposal = proposal;
  }

  public List<Warning> all() {
    return found;
  }

  private <T> void addIfAny(Stream<T> subjects, Function<List<T>, Warning> warning) {
    List<T> all = subjects.toList();
    addIf(!all.isEmpty(), warning.apply(all));
  }

  private void addIf(boolean applies, Warning warning) {
    if (applies) {
      found.add(warning);
    }
  }

  /** Adds the guards that fired and did not refuse. */
  public PlanWarnings ofGuards() {
    List<PartitionId> outages =
        proposal.violations().stream()
            .filter(v -> v.guard() == Guard.WRITE_OUTAGE)
            .map(v -> (PartitionId) v.subject())
            .toList();
    Set<String> weakened = proposal.weakenedByHold();
    addIfAny(
        outages.stream().filter(id -> weakened.contains(id.topic())),
        ids ->
            Warning.of(
                    ("write-outage: %s would refuse acks=all writes, and show consumers nothing"
                            + " new, while copying, having fewer replicas than min.insync.replicas."
                            + " Run with --hold-min-isr, or follow STOCK-TOOLS.md.")
                        .formatted(Words.some(ids)),
                    Words.some(ids)
                        + " would refuse acks=all writes while copying, so their topics' min ISR is"
                        + " lowered meanwhile and then put back. Until then, a write to those"
                        + " topics can be acknowledged with fewer copies.")
                .alsoPreviewed());
    addIfAny(
        outages.stream()
            .map(PartitionId::topic)
            .filter(name -> !weakened.contains(name))
            .distinct(),
        names ->
            Warning.of(
                    ("write-outage: fewer replicas than min.insync.replicas: %s. To keep acks=all"
                         + " writes going, execute and stock-tools.sh lower that setting during the"
                         + " copy; kafka-reassign-partitions.sh by itself does not.")
                        .formatted(Words.some(names)),
                    ("Min ISR of %s is lowered during the copy and then put back,"
                            + " or acks=all writes would be refused. No write is"
                            + " acknowledged with fewer copies than it is today.")
                        .formatted(Words.some(names)))
                .alsoPreviewed());
    Violation.byGuard(proposal.refusals())
        .forEach((guard, cases) -> found.add(Warning.allowedPast(guard, cases)));
    return this;
  }

  /** Adds the guards that the input is too poor to answer. */
  public PlanWarnings ofInput() {
    addIf(
        cluster.gaps().contains(ClusterState.Gap.ISR),
        Warning.of(
            "The input shows no leaders or ISR. Every broker is taken as up and every replica as in"
                + " sync, so below-min-isr and no-in-sync-replica could not be checked against the"
                + " ISR.",
            "The plan was made without seeing which brokers are up and which replicas are in sync."
                + " The run checks both before it starts."));
    addIf(
        cluster.gaps().contains(ClusterState.Gap.MOVES),
        Warning.of(
            "The input cannot show moves in flight, so other-reassignments was not checked. Make"
                + " sure that kafka-reassign-partitions.sh --list shows none, or the rollback will"
                + " be wrong.",
            "The plan was made without seeing moves in flight. If there was one, the rollback is"
                + " wrong for that partition."));
    addIfAny(
        proposal.plan().topics().entrySet().stream()
            .filter(topic -> topic.getValue().minIsr() == TopicSettings.UNKNOWN_MIN_ISR)
            .map(Map.Entry::getKey),
        PlanWarnings::minIsrNotShown);
    return this;
  }

  /** Adds what the disks leave in doubt, or rule out. */
  public PlanWarnings ofDisks() {
    List<Figures.BrokerChange> gaining =
        proposal.figures().brokers().stream().filter(b -> b.bytesIn() > 0).toList();
    addIfAny(
        gaining.stream()
            .map(Figures.BrokerChange::broker)
            .filter(b -> b.disk() == null)
            .map(Broker::id),
        ids ->
            Warning.of(
                ("The disk guard was skipped for %s, whose capacity is unknown."
                        + " kafka-log-dirs.sh prints none: give it with --disk-capacity, or in"
                        + " a capacity column of the rack table, as in 2TB.")
                    .formatted(Words.brokers(ids)),
                ("The disk capacity of %s was not known, so nobody"
                        + " has checked yet that the copies fit.")
                    .formatted(Words.brokers(ids))));
    addIfAny(
        proposal.smallVolumes().values().stream().flatMap(Set::stream).distinct().sorted(),
        ids ->
            Warning.of(
                ("One of the volumes of %s has no room for all that the broker gains. kafka-rf"
                     + " execute chooses the directories; the stock tool leaves that to the broker,"
                     + " which can fill it, so stock-tools.sh refuses such a stage.")
                    .formatted(Words.brokers(ids)),
                ("One of the volumes of %s has no room for all that the broker gains."
                        + " kafka-rf steers copies away from it; Kafka's own scripts could fill"
                        + " it, so their procedure refuses such a stage.")
                    .formatted(Words.brokers(ids))));
    cluster
        .brokers()
        .all()
        .forEach(b -> addIf(!b.failedDirs().isEmpty(), Warning.failedDirs(b.id(), b.failedDirs())));
    addIfAny(
        cluster.brokers().ids(Broker::cordoned).stream(),
        ids -> Warning.of("Cordoned, and so given no new replicas: " + Words.brokers(ids) + "."));
    Set<String> tiered =
        cluster.topics().stream()
            .filter(t -> t.settings().tiered())
            .map(Topic::name)
            .collect(toSet());
    addIfAny(
        proposal.figures().topics().stream()
            .filter(t -> t.copies() > 0)
            .map(Figures.TopicChange::name)
            .filter(tiered::contains),
        names ->
            Warning.of(
                ("Only the local bytes of tiered topics are copied,"
                        + " and only those are counted here: %s.")
                    .formatted(Words.some(names))));
    return this;
  }

  /** Adds the partitions whose sizes are missing from figures that have others'. */
  public PlanWarnings ofSizes() {
    if (proposal.figures().sizesKnown()) {
      var finder = cluster.finder();
      addIfAny(
          proposal.plan().moves().stream()
              .map(Move::id)
              .filter(id -> requireNonNull(finder.apply(id)).bytes() < 0),
          ids -> Warning.of("The size of " + Words.some(ids) + " is unknown and counted as zero."));
    }
    return this;
  }

  /** Adds what follows from the change itself. */
  public PlanWarnings ofChange() {
    Figures figures = proposal.figures();
    addIfAny(
        figures.topics().stream().filter(t -> t.to().low() == 1).map(Figures.TopicChange::name),
        names ->
            Warning.of(
                "Replication factor 1 keeps a single copy, and one lost broker loses it: %s."
                    .formatted(Words.some(names))));
    addIfAny(noneToSpare(), Warning::noneToSpare);
    addIfAny(
        figures.topics().stream()
            .filter(t -> t.copies() > 0)
            .map(Figures.TopicChange::name)
            .filter(name -> requireNonNull(cluster.topic(name)).settings().uncleanElection()),
        names ->
            Warning.of(
                    "Unclean elections are allowed, so losing a leader during the copy would lose records: %s. execute and stock-tools.sh turn them off meanwhile; kafka-reassign-partitions.sh by itself does not."
                        .formatted(Words.some(names)),
                    "Unclean elections are turned off for %s during the copy, and then on again. Meanwhile their partitions wait for their leader rather than lose records."
                        .formatted(Words.some(names)))
                .alsoPreviewed());
    addIfAny(
        cluster.brokers().ids(broker -> !broker.up()).stream(),
        ids -> Warning.of("Down, and so given no new replicas: " + Words.brokers(ids) + "."));
    int most = REPLICAS_PER_BROKER;
    var crowded =
        figures.brokers().stream()
            .filter(b -> b.replicasAfter() > most && b.replicasBefore() <= most);
    addIfAny(
        crowded.map(b -> b.broker().id()),
        ids ->
            Warning.of(
                "This takes %s past %s replicas, the ZooKeeper-era guidance for one broker."
                    .formatted(Words.brokers(ids), Words.number(most))));
    addIf(
        figures.leadersDropped() > 0,
        Warning.of(
            ("The current leader of %s is dropped, which stalls"
                    + " their producers for up to a second.")
                .formatted(Words.count(figures.leadersDropped(), "partition"))));
    Set<Integer> replaced = proposal.replaced().keySet();
    addIfAny(
        figures.brokers().stream()
            .filter(
                b -> b.dropped() > 0 && (!b.broker().up() || replaced.contains(b.broker().id())))
            .map(b -> b.broker().id()),
        ids ->
            Warning.of(
                ("Rolling back needs %s up and uncordoned. Until then, rollback aborts the"
                        + " copies in flight, keeps the finished partitions, and exits 4.")
                    .formatted(Words.brokers(ids)),
                ("Rolling back needs %s up and taking replicas. Until"
                        + " then, finished partitions cannot be undone.")
                    .formatted(Words.brokers(ids))));
    return this;
  }

  private Stream<String> noneToSpare() {
    Map<String, Integer> targets = proposal.plan().minIsrTargets();
    Map<String, Integer> minIsr = proposal.plan().minIsrsAboveOne();
    minIsr.putAll(targets);
    Map<String, Integer> factors = new TreeMap<>();
    for (String name : targets.keySet()) {
      factors.put(name, leastFactor(name));
    }
    proposal.figures().topics().stream()
        .filter(topic -> minIsr.containsKey(topic.name()))
        .forEach(topic -> factors.put(topic.name(), topic.to().low()));
    factors
        .entrySet()
        .removeIf(
            topic ->
                topic.getValue() == 1 || topic.getValue() > minIsr.getOrDefault(topic.getKey(), 1));
    return factors.keySet().stream();
  }

  private int leastFactor(String topic) {
    return requireNonNull(cluster.topic(topic)).partitions().stream()
        .mapToInt(p -> p.source().size())
        .min()
        .orElseThrow();
  }

  /** Adds the changes of min ISR that are left out, or that will have to wait. */
  public PlanWarnings ofMinIsr(MinIsrScope scope) {
    scope
        .notLowered()
        .forEach(
            (why, topics) ->
                found.add(
                    Warning.of(
                        "min.insync.replicas of %s is left alone (%s)."
                            .formatted(Words.some(topics), why.words()),
                        "Min ISR of %s is above what was asked for, and stays so."
                            .formatted(Words.some(topics)))));
    addIfAny(scope.tooFewReplicas().stream(), Warning.MinIsrNotRaised::new);
    addIfAny(
        scope.assumed().stream().filter(name -> !proposal.plan().topics().containsKey(name)),
        PlanWarnings::minIsrNotShown);
    // The copies of a plan can be what lets min ISR change.
    Set<String> copying =
        proposal.figures().topics().stream()
            .filter(topic -> topic.to().high() >= topic.from().low())
            .map(Figures.TopicChange::name)
            .collect(toSet());
    addIfAny(
        scope.targets().entrySet().stream()
            .filter(
                target ->
                    !copying.contains(target.getKey())
                        && MinIsrGuard.obstacleTo(
                                requireNonNull(cluster.topic(target.getKey())),
                                target.getValue(),
                                false)
                            != null)
            .map(Map.Entry::getKey),
        names ->
            Warning.of(
                ("min.insync.replicas of %s cannot change now: a partition has no leader, has an"
                        + " ELR, or has too few replicas in sync. A run waits for that to end.")
                    .formatted(Words.some(names))));
    return this;
  }

  /** Adds the replicas that these topics keep on brokers which are down or being replaced. */
  public PlanWarnings ofKeptReplicas(List<Topic> topics, PlacementRules rules) {
    Brokers brokers = cluster.brokers();
    List<Move> moves = proposal.plan().moves();
    KeptReplicas dead = KeptReplicas.dead(brokers, topics, moves, rules);
    addIf(
        !dead.isEmpty(),
        Warning.of(
                ("Fewer live copies than replicas, because of %s (down): %s."
                        + " Start what is down or, if it is gone for good, %s")
                    .formatted(
                        Words.brokers(dead.brokers()), Words.some(dead.partitions()), dead.cure()),
                ("Replicas stay on %s, which is down, so these keep fewer"
                        + " live copies than their replication factor: %s.")
                    .formatted(Words.brokers(dead.brokers()), Words.some(dead.partitions())))
            .mendedBy(dead::mend));
    KeptReplicas left =
        KeptReplicas.on(
            rules.replacedBrokers(), brokers, cluster.topics(), moves, rules, p -> true);
    addIf(
        !left.isEmpty(),
        Warning.of(
            "Not everything leaves %s: %s will still have a replica there."
                .formatted(Words.brokers(left.brokers()), Words.some(left.partitions()))));
    return this;
  }

  /** Adds the moves that a live replica which is out of sync may hide, or may hold up. */
  public PlanWarnings ofLaggingReplicas(List<Topic> topics) {
    List<PartitionId> suspect = HiddenMoves.in(cluster, topics);
    addIfAny(
        suspect.stream(),
        ids ->
            Warning.of(
                ("Possibly in mid-move, with a live replica out of sync, as a move that"
                        + " the input does not show would leave it: %s. Check with"
                        + " kafka-reassign-partitions.sh --list; if so, the rollback is wrong.")
                    .formatted(Words.some(ids)),
                ("These may have been in mid-move when the plan was made,"
                        + " and their rollback would then be wrong: %s.")
                    .formatted(Words.some(ids))));
    MoveCursor moves = new MoveCursor(proposal.plan().moves());
    List<PartitionId> waiting =
        Topic.partitionsWhere(
            topics,
            (topic, p) -> {
              Move move = moves.moveOf(topic, p);
              return move != null
                  && p.isr().size() + topic.settings().observers() < p.replicas().size()
                  && move.to().within(p.replicas()).minus(p.isr()).stream()
                      .anyMatch(cluster.brokers()::isUp);
            });
    addIfAny(
        waiting.stream(),
        ids ->
            Warning.of(
                ("A replica that stays is up but out of sync: %s. They are not done until it"
                     + " catches up, and before Kafka 4.3 their moves stay in flight until then.")
                    .formatted(Words.some(ids))));
    return this;
  }

  /** Adds what a plan can only leave as it is, or could mend if it were asked to. */
  public PlanWarnings ofSelection(List<Topic> selected, PlacementRules rules) {
    Brokers brokers = cluster.brokers();
    List<Move> moves = proposal.plan().moves();
    List<PartitionId> offline = Topic.partitionsWhere(selected, (topic, p) -> !p.hasLeader());
    List<Integer> awaited =
        offline.stream()
            .flatMapToInt(id -> awaitedBy(id).stream())
            .distinct()
            .sorted()
            .boxed()
            .toList();
    addIf(
        !offline.isEmpty(),
        Warning.of(
            ("No leader, so nothing can be copied: %s. Start %s, and plan again."
                    + " If that cannot be, only an unclean election brings them back, and"
                    + " it loses records; see docs/dead-broker.md.")
                .formatted(Words.some(offline), Words.brokers(awaited)),
            "These are offline, and the change does not bring them back: %s."
                .formatted(Words.some(offline))));
    ofKeptReplicas(selected, rules);
    ofLaggingReplicas(selected);
    addIfAny(
        moves.stream()
            .map(Move::to)
            .filter(to -> !brokers.allUp(to))
            .flatMapToInt(to -> to.minus(brokers.live(to)).stream())
            .distinct()
            .sorted()
            .boxed(),
        ids ->
            Warning.of(
                ("The new lists name %s (down). Meanwhile kafka-reassign-partitions.sh rejects"
                        + " the whole file, and execute cannot finish those partitions.")
                    .formatted(Words.brokers(ids)),
                ("The change cannot finish while %s is down, and"
                        + " Kafka's own scripts cannot start it.")
                    .formatted(Words.brokers(ids))));
    excludedLeaders(selected, rules);
    idleExclusions(selected, rules);
    return this;
  }

  /**
   * The brokers that a partition without a leader waits for: those known to have all of it, if any
   * are.
   */
  private Replicas awaitedBy(PartitionId id) {
    Partition partition = requireNonNull(cluster.partition(id));
    Replicas all = partition.replicas();
    return Stream.of(
            all.within(partition.isr().plus(partition.elr())),
            all.minus(cluster.brokers().live(all)))
        .filter(some -> !some.isEmpty())
        .findFirst()
        .orElse(all);
  }

  /** Excluding a broker moves nothing off it. */
  private void idleExclusions(List<Topic> selected, PlacementRules rules) {
    List<Integer> unwanted =
        cluster
            .brokers()
            .ids(b -> b.up() && !rules.wants(b.id()) && !rules.replacedBrokers().contains(b.id()));
    boolean idle =
        proposal.figures().copies() + proposal.figures().drops() == 0 && !rules.choosesLeaders();
    KeptReplicas kept =
        KeptReplicas.on(
            idle ? unwanted : List.of(),
            cluster.brokers(),
            selected,
            proposal.plan().moves(),
            rules,
            Partition::hasLeader);
    addIf(
        !kept.isEmpty(),
        Warning.of(
                "%s only says where new replicas go, and there are none, so %s stay on %s. To move them, %s"
                    .formatted(
                        rules.excludedBrokers().isEmpty() ? "--broker-list" : "--exclude-brokers",
                        Words.some(kept.partitions()),
                        Words.brokers(kept.brokers()),
                        kept.cure()),
                "")
            .mendedBy(kept::mend));
  }

  private void excludedLeaders(List<Topic> selected, PlacementRules rules) {
    List<Move> moves = proposal.plan().moves();
    List<Integer> excluded =
        cluster.brokers().ids(b -> b.up() && rules.excludedBrokers().contains(b.id()));
    MoveCursor changes = new MoveCursor(moves);
    Set<Integer> leaders = new TreeSet<>();
    List<PartitionId> lowered =
        Topic.partitionsWhere(
            excluded.isEmpty() ? List.of() : selected,
            (topic, p) -> {
              Replicas list = changes.listOf(topic, p);
              return list.size() < p.replicas().size()
                  && excluded.contains(p.leader())
                  && list.contains(p.leader());
            });
    lowered.forEach(id -> leaders.add(requireNonNull(cluster.partition(id)).leader()));
    KeptReplicas kept =
        KeptReplicas.on(leaders, cluster.brokers(), selected, moves, rules, Partition::hasLeader);
    addIf(
        !lowered.isEmpty(),
        Warning.of(
                ("A lowering keeps the current leader, so %s (excluded) will"
                        + " still hold %s. To move those replicas too, %s")
                    .formatted(Words.brokers(kept.brokers()), Words.some(lowered), kept.cure()),
                "The change was meant to spare %s, which will still hold %s."
                    .formatted(Words.brokers(kept.brokers()), Words.some(lowered)))
            .mendedBy(kept::mend));
  }

  private static Warning minIsrNotShown(List<String> topics) {
    return Warning.of(
        ("The input does not show min.insync.replicas for %s. So it is unknown"
                + " whether acks=all writes go on. A run reads the real value before it"
                + " moves anything; --min-isr N supplies it now.")
            .formatted(Words.some(topics)),
        "Min ISR of %s is unknown. The run reads it first, and may then refuse to start."
            .formatted(Words.some(topics)));
  }
}
