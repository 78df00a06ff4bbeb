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
import kafkarf.message.Reason;
import kafkarf.model.Broker;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import kafkarf.model.settings.TopicSettings;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.MinIsrGuard;
import kafkarf.plan.guard.Violation;
import kafkarf.plan.placement.Placement;
import kafkarf.plan.placement.PlacementRules;

/** Finds the warnings about a plan. */
public final class PlanWarnings {
  /** Guidance from the ZooKeeper era. KRaft clusters can hold more. */
  public static final int REPLICAS_PER_BROKER = 4000;

  private final ClusterState cluster;
  private final Proposal proposal;
  private final List<Reason> found = new ArrayList<>();

  public PlanWarnings(ClusterState cluster, Proposal proposal) {
    this.cluster = cluster;
    this.proposal = proposal;
  }

  public List<Reason> all() {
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
        outages.stream().filter(id -> weakened.contains(id.topic())), Warning.WriteOutage::new);
    addIfAny(
        outages.stream()
            .map(PartitionId::topic)
            .filter(name -> !weakened.contains(name))
            .distinct(),
        Warning.HeldHarmlessly::new);
    Violation.byGuard(proposal.refusals())
        .forEach((guard, cases) -> found.add(new Warning.AllowedPast(guard, cases)));
    return this;
  }

  /** Adds the guards that the input is too poor to answer. */
  public PlanWarnings ofInput() {
    addIf(cluster.gaps().contains(ClusterState.Gap.ISR), Warning.Plain.ISR_NOT_SHOWN);
    addIf(cluster.gaps().contains(ClusterState.Gap.MOVES), Warning.Plain.MOVES_NOT_SHOWN);
    addIfAny(
        proposal.plan().topics().entrySet().stream()
            .filter(topic -> topic.getValue().minIsr() == TopicSettings.UNKNOWN_MIN_ISR)
            .map(Map.Entry::getKey),
        Warning.MinIsrNotShown::new);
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
        Warning.CapacityUnknown::new);
    addIfAny(
        proposal.smallVolumes().values().stream().flatMap(Set::stream).distinct().sorted(),
        Warning.SmallVolume::new);
    cluster
        .brokers()
        .all()
        .forEach(
            b -> addIf(!b.failedDirs().isEmpty(), new Warning.FailedDirs(b.id(), b.failedDirs())));
    addIfAny(cluster.brokers().ids(Broker::cordoned).stream(), Warning.Cordoned::new);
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
        Warning.Tiered::new);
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
          Warning.SizesMissing::new);
    }
    return this;
  }

  /** Adds what follows from the change itself. */
  public PlanWarnings ofChange() {
    Figures figures = proposal.figures();
    addIfAny(
        figures.topics().stream().filter(t -> t.to().low() == 1).map(Figures.TopicChange::name),
        Warning.SingleCopy::new);
    addIfAny(noneToSpare(), Warning.NoneToSpare::new);
    addIfAny(
        figures.topics().stream()
            .filter(t -> t.copies() > 0)
            .map(Figures.TopicChange::name)
            .filter(name -> requireNonNull(cluster.topic(name)).settings().uncleanElection()),
        Warning.UncleanElection::new);
    addIfAny(cluster.brokers().ids(broker -> !broker.up()).stream(), Warning.BrokersDown::new);
    int most = REPLICAS_PER_BROKER;
    var crowded =
        figures.brokers().stream()
            .filter(b -> b.replicasAfter() > most && b.replicasBefore() <= most);
    addIfAny(crowded.map(b -> b.broker().id()), ids -> new Warning.ManyReplicas(ids, most));
    addIf(figures.leadersDropped() > 0, new Warning.LeadersDropped(figures.leadersDropped()));
    Set<Integer> replaced = proposal.replaced().keySet();
    addIfAny(
        figures.brokers().stream()
            .filter(
                b -> b.dropped() > 0 && (!b.broker().up() || replaced.contains(b.broker().id())))
            .map(b -> b.broker().id()),
        Warning.RollbackNeeds::new);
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
        .forEach((why, topics) -> found.add(new Warning.MinIsrNotLowered(topics, why)));
    addIfAny(scope.tooFewReplicas().stream(), Warning.MinIsrNotRaised::new);
    addIfAny(
        scope.assumed().stream().filter(name -> !proposal.plan().topics().containsKey(name)),
        Warning.MinIsrNotShown::new);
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
        Warning.MinIsrWillWait::new);
    return this;
  }

  /** Adds the replicas that these topics keep on brokers which are down or being replaced. */
  public PlanWarnings ofKeptReplicas(List<Topic> topics, PlacementRules rules) {
    Brokers brokers = cluster.brokers();
    List<Move> moves = proposal.plan().moves();
    KeptReplicas dead = KeptReplicas.dead(brokers, topics, moves, rules);
    addIf(
        !dead.isEmpty(), new Warning.DeadReplicas(dead.brokers(), dead.partitions(), dead.cure()));
    KeptReplicas left =
        KeptReplicas.on(
            rules.replacedBrokers(), brokers, cluster.topics(), moves, rules, p -> true);
    addIf(!left.isEmpty(), new Warning.NotDrained(left.brokers(), left.partitions()));
    return this;
  }

  /** Adds the moves that a live replica which is out of sync may hide, or may hold up. */
  public PlanWarnings ofLaggingReplicas(List<Topic> topics) {
    List<PartitionId> suspect = HiddenMoves.in(cluster, topics);
    addIfAny(suspect.stream(), Warning.PossiblyMoving::new);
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
    addIfAny(waiting.stream(), Warning.KeepsLagging::new);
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
    addIf(!offline.isEmpty(), new Warning.Leaderless(offline, awaited));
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
        Warning.NamesDownBrokers::new);
    excludedLeaders(selected, rules);
    Warning lopsided =
        rules.balanceLeaders() ? null : LeaderShares.lopsided(cluster, selected, moves);
    if (lopsided != null) {
      found.add(lopsided);
    }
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
    addIf(!lowered.isEmpty(), new Warning.ExcludedLeaders(kept.brokers(), lowered, kept.cure()));
  }

  /** Adds what follows from how the replicas were placed. */
  public PlanWarnings ofPlacement(Scope scope, PlacementRules rules, Placement placement) {
    int[] leastSkews = cluster.brokers().leastRackSkews(rules::mayReceive);
    long sharing =
        proposal.figures().partitions()
            - proposal.figures().racks().bestAfter()
            + scope.atTarget().stream()
                .filter(p -> !cluster.brokers().isBestSpread(p.replicas(), leastSkews))
                .count();
    addIf(sharing > 0 && !rules.fixRacks(), new Warning.SharedRacks(sharing));
    addIf(placement.bentForDisks(), Warning.Plain.BENT_FOR_DISKS);

    return this;
  }
}
