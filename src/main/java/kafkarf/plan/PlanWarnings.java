package kafkarf.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.Broker;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.PartitionId;
import kafkarf.model.TopicSettings;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.MinIsrGuard;
import kafkarf.plan.guard.Violation;

/** Finds the warnings about a plan's guards, its input, its disks and its settings. */
public final class PlanWarnings {
  private final ClusterState cluster;
  private final Proposal proposal;
  private final List<Notice> found = new ArrayList<>();

  public PlanWarnings(ClusterState cluster, Proposal proposal) {
    this.cluster = cluster;
    this.proposal = proposal;
  }

  public List<Notice> all() {
    return found;
  }

  private <T> void addIfAny(Stream<T> subjects, Function<List<T>, Notice> warning) {
    List<T> all = subjects.toList();
    if (!all.isEmpty()) {
      found.add(warning.apply(all));
    }
  }

  private Stream<String> changedTopics(Predicate<Figures.TopicChange> test) {
    return proposal.figures().topics().stream().filter(test).map(Figures.TopicChange::name);
  }

  private Stream<Integer> brokers(Predicate<Figures.BrokerChange> test) {
    return proposal.figures().brokers().stream().filter(test).map(each -> each.broker().id());
  }

  private TopicSettings settingsOf(String topic) {
    return requireNonNull(cluster.topic(topic)).settings();
  }

  /**
   * Adds warnings for the guards that fired without refusing the plan: write outages, and the
   * guards that the operator has lifted.
   */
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
            Problem.WRITE_OUTAGE.notice(
                ("%s would refuse acks=all writes while copying, having fewer replicas than"
                     + " min.insync.replicas. So that setting is lowered meanwhile, and until it is"
                     + " put back a write to those topics can be acknowledged with fewer copies.")
                    .formatted(Words.some(ids)),
                "Run with --hold-min-isr, or follow STOCK-TOOLS.md."));
    addIfAny(
        outages.stream()
            .map(PartitionId::topic)
            .filter(name -> !weakened.contains(name))
            .distinct(),
        names ->
            Problem.WRITE_OUTAGE.notice(
                ("Min ISR of %s is lowered during the copy and then put back, or acks=all writes"
                        + " would be refused. No write is acknowledged with fewer copies than it is"
                        + " today.")
                    .formatted(Words.some(names)),
                "execute and stock-tools.sh do that; kafka-reassign-partitions.sh by itself does"
                    + " not."));
    Violation.byGuard(proposal.refusals())
        .forEach((guard, cases) -> found.add(CommonNotices.guardLifted(guard, cases)));
    return this;
  }

  /**
   * Adds warnings for what the guards could not check, because the input does not show the ISR,
   * moves in flight or a min ISR.
   */
  public PlanWarnings ofInput() {
    if (cluster.gaps().contains(ClusterState.Gap.ISR)) {
      found.add(
          Problem.ISR_UNKNOWN.notice(
              "The input shows no leaders or ISR, so every broker is taken as up and every replica"
                  + " as in sync. A run checks both before it starts."));
    }
    if (cluster.gaps().contains(ClusterState.Gap.MOVES)) {
      found.add(
          Problem.MOVES_UNKNOWN.notice(
              "The input cannot show moves in flight. If there is one, the rollback is wrong for"
                  + " that partition.",
              "Make sure that kafka-reassign-partitions.sh --list shows none."));
    }
    addIfAny(
        proposal.plan().topics().entrySet().stream()
            .filter(topic -> topic.getValue().minIsr() == TopicSettings.UNKNOWN_MIN_ISR)
            .map(Map.Entry::getKey),
        CommonNotices::minIsrUnknown);
    return this;
  }

  /**
   * Adds the warnings about storage: unknown capacities, volumes that are too small, failed or
   * cordoned log directories, and tiered topics.
   */
  public PlanWarnings ofDisks() {
    addIfAny(
        brokers(each -> each.bytesIn() > 0 && each.broker().disk() == null),
        ids ->
            Problem.CAPACITY_UNKNOWN.notice(
                "The disk guard was skipped for %s, whose capacity is unknown."
                    .formatted(Words.brokers(ids)),
                "kafka-log-dirs.sh prints none: give it with --disk-capacity, or in a capacity"
                    + " column of the rack table, as in 2TB."));
    addIfAny(
        proposal.smallVolumes().values().stream().flatMap(Set::stream).distinct().sorted(),
        ids ->
            Problem.SMALL_VOLUME.notice(
                "One of the volumes of %s has no room for all that the broker gains."
                    .formatted(Words.brokers(ids)),
                "kafka-rf execute chooses the directories; the stock tool leaves that to the"
                    + " broker, which can fill it, so stock-tools.sh refuses such a stage."));
    cluster.brokers().all().stream()
        .filter(broker -> !broker.failedDirs().isEmpty())
        .forEach(broker -> found.add(CommonNotices.failedDirs(broker)));
    addIfAny(
        cluster.brokers().ids(Broker::cordoned).stream(),
        ids ->
            Problem.CORDONED.notice(
                "Cordoned, and so given no new replicas: " + Words.brokers(ids) + "."));
    addIfAny(
        changedTopics(topic -> topic.copies() > 0 && settingsOf(topic.name()).tiered()),
        names ->
            Problem.TIERED_STORAGE.notice(
                "Only the local bytes of tiered topics are copied, and only those are counted here: %s."
                    .formatted(Words.some(names))));
    return this;
  }

  /**
   * Adds a warning about the moved partitions whose sizes are unknown, and so are missing from the
   * byte figures.
   */
  public PlanWarnings ofSizes() {
    if (proposal.figures().sizesKnown()) {
      var finder = cluster.finder();
      addIfAny(
          proposal.plan().moves().stream()
              .map(Move::id)
              .filter(id -> requireNonNull(finder.apply(id)).bytes() < 0),
          ids ->
              Problem.SIZES_UNKNOWN.notice(
                  "The size of " + Words.some(ids) + " is unknown and counted as zero."));
    }
    return this;
  }

  /**
   * Adds warnings about the side effects of the change, such as a single copy, no replica to spare
   * above min ISR, or a leader that is dropped.
   */
  public PlanWarnings ofChange() {
    addIfAny(
        changedTopics(topic -> topic.to().low() == 1),
        names ->
            Problem.RF_1.notice(
                "Replication factor 1 keeps a single copy, and one lost broker loses it: %s."
                    .formatted(Words.some(names))));
    addIfAny(noneToSpare(), CommonNotices::noneToSpare);
    addIfAny(
        changedTopics(topic -> topic.copies() > 0 && settingsOf(topic.name()).uncleanElection()),
        names ->
            Problem.UNCLEAN_ELECTION.notice(
                ("Unclean elections are turned off for %s during the copy, and then on again."
                        + " Meanwhile their partitions wait for their leader rather than lose"
                        + " records.")
                    .formatted(Words.some(names)),
                "execute and stock-tools.sh do that; kafka-reassign-partitions.sh by itself does"
                    + " not."));
    addIfAny(
        cluster.brokers().ids(broker -> !broker.up()).stream(),
        ids ->
            Problem.BROKER_DOWN.notice(
                "Down, and so given no new replicas: " + Words.brokers(ids) + "."));
    int most = CommonNotices.REPLICAS_PER_BROKER;
    addIfAny(
        brokers(each -> each.replicasAfter() > most && each.replicasBefore() <= most),
        ids ->
            Problem.BROKER_REPLICAS.notice(
                "This takes %s past %s replicas, the ZooKeeper-era guidance for one broker."
                    .formatted(Words.brokers(ids), Words.number(most))));
    int leadersDropped = proposal.figures().leadersDropped();
    if (leadersDropped > 0) {
      found.add(
          Problem.LEADER_DROPPED.notice(
              "The current leader of %s is dropped, which stalls their producers for up to a second."
                  .formatted(Words.count(leadersDropped, "partition"))));
    }
    Set<Integer> replaced = proposal.replaced().keySet();
    addIfAny(
        brokers(
            each ->
                each.dropped() > 0
                    && (!each.broker().up() || replaced.contains(each.broker().id()))),
        ids ->
            Problem.ROLLBACK_NEEDS_BROKER.notice(
                "Rolling back needs %s up and uncordoned.".formatted(Words.brokers(ids)),
                "Until then, rollback aborts the copies in flight, keeps the finished partitions,"
                    + " and exits 4."));
    return this;
  }

  /** The changed topics that end with several replicas, but no more than their min ISR. */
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

  /**
   * Adds warnings about the changes of min ISR that the plan leaves out, or that a run will have to
   * wait for.
   */
  PlanWarnings ofMinIsr(MinIsrScope scope) {
    // Under a policy, OffRule.warnings already names the topics that are not lowered.
    if (proposal.offRule().isEmpty()) {
      scope
          .notLowered()
          .forEach(
              (why, topics) ->
                  found.add(
                      Problem.MIN_ISR_NOT_LOWERED.notice(
                          "min.insync.replicas of %s is left alone (%s)."
                              .formatted(Words.some(topics), why.fact()),
                          why.cure())));
    }
    addIfAny(
        scope.tooFewReplicas().stream(),
        names ->
            Problem.MIN_ISR_NOT_RAISED.notice(
                "min.insync.replicas of %s is left alone, because some partition stays below that many replicas."
                    .formatted(Words.some(names)),
                "Plan again once it can be raised."));
    addIfAny(
        scope.assumed().stream().filter(name -> !proposal.plan().topics().containsKey(name)),
        CommonNotices::minIsrUnknown);
    // A topic that gets copies is not reported: its new replicas may be what lets its min ISR
    // change.
    Set<String> copying =
        changedTopics(topic -> topic.to().high() >= topic.from().low()).collect(toSet());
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
            Problem.MIN_ISR_BLOCKED.notice(
                ("min.insync.replicas of %s cannot change now: a partition has no leader, has an"
                        + " ELR, or has too few replicas in sync.")
                    .formatted(Words.some(names)),
                "A run waits for that to end."));
    return this;
  }
}
