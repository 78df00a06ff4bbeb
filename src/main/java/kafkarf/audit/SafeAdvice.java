package kafkarf.audit;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import kafkarf.message.Words;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Survival;
import kafkarf.model.Topic;
import kafkarf.plan.MoveCursor;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.PartitionGuards;
import kafkarf.plan.guard.Violation;
import kafkarf.plan.placement.Placement;
import kafkarf.plan.placement.TopicTargets;

/**
 * Tries each plan before it is advised, and leaves out the topics for which it could not finish, or
 * which it would leave surviving less by any figure that an audit prints.
 *
 * @param unplannable the topics for which any plan would be refused, would change nothing, or could
 *     have a wrong rollback
 */
record SafeAdvice(
    ClusterState cluster, Set<String> unplannable, Map<Finding.Replan, Trial> trials) {
  record Trial(List<Move> moves, Set<String> harmed) {}

  static SafeAdvice of(ClusterState cluster, List<Topic> selected, List<PartitionId> suspect) {
    Set<String> names = new TreeSet<>();
    suspect.forEach(id -> names.add(id.topic()));
    selected.stream()
        .filter(
            topic ->
                topic.settings().managedPlacement()
                    || topic.partitions().stream().noneMatch(Partition::hasLeader)
                    || topic.partitions().stream().anyMatch(Partition::moving))
        .forEach(topic -> names.add(topic.name()));
    return new SafeAdvice(cluster, names, new HashMap<>());
  }

  /** Each plan is worked out once, since on a large cluster that takes seconds. */
  Trial trial(Finding.Replan plan) {
    return trials.computeIfAbsent(plan.without(unplannable), this::run);
  }

  Finding tried(Finding finding) {
    Set<String> spared = new TreeSet<>();
    List<Finding.Remedy> remedies = new ArrayList<>();
    for (Finding.Remedy remedy : finding.remedies()) {
      if (remedy instanceof Finding.Replan plan) {
        Set<String> leftOut = new TreeSet<>(unplannable);
        leftOut.addAll(trial(plan).harmed());
        plan.topics().stream().filter(leftOut::contains).forEach(spared::add);
        remedies.add(plan.without(leftOut));
      } else {
        remedies.add(remedy);
      }
    }
    String why =
        spared.isEmpty()
            ? null
            : "No plan is advised for %s: it could not finish now, or would leave fewer losses survived."
                .formatted(Words.some(spared));
    return new Finding(
        finding.name(),
        finding.severity(),
        finding.noun(),
        finding.subjects(),
        Words.and(finding.why(), why),
        remedies);
  }

  private Trial run(Finding.Replan plan) {
    Set<String> harmed = new HashSet<>();
    List<Integer> receivers = cluster.brokers().ids(plan.rules()::mayReceive);
    List<TopicTargets> targets = new ArrayList<>();
    for (String name : new TreeSet<>(plan.topics())) {
      TopicTargets topic = new TopicTargets(requireNonNull(cluster.topic(name)));
      for (Partition p : topic.topic().partitions()) {
        Replicas staying = plan.rules().staying(p.replicas());
        int size = plan.target().sizeOf(p);
        if (p.hasLeader() && Placement.brokersLacking(staying, size, receivers) > 0) {
          harmed.add(name);
        } else if (p.hasLeader()
            && (plan.currentRf() == 0 || plan.currentRf() == p.replicas().size())
            && (size != p.replicas().size() || plan.rules().changesLists())) {
          topic.add(p, size, staying);
        }
      }
      if (topic.partitions().isEmpty()
          && plan.target().minIsr() == 0
          && !topic.topic().partitions().stream().allMatch(Partition::hasLeader)) {
        harmed.add(name);
      }
      targets.add(topic);
    }
    List<Move> all =
        Placement.of(
                cluster,
                targets.stream().filter(each -> !each.partitions().isEmpty()).toList(),
                plan.rules())
            .moves();
    MoveCursor moves = new MoveCursor(all);
    targets.stream()
        .map(TopicTargets::topic)
        .filter(topic -> harms(topic, moves, plan.target().minIsr()))
        .forEach(topic -> harmed.add(topic.name()));
    return new Trial(all, harmed);
  }

  private boolean harms(Topic topic, MoveCursor moves, int minIsr) {
    Brokers brokers = cluster.brokers();
    List<Violation> guards = new ArrayList<>();
    Topic moved =
        topic.mapPartitions(
            p -> {
              Move move = moves.moveOf(topic, p);
              if (move == null) {
                return p;
              }
              PartitionGuards.checkMove(topic, p, move.to(), guards);
              // A list with a broker that is down never gets done, and one with a cordoned broker
              // is refused.
              PartitionGuards.checkCordons(
                  move.id(),
                  move.to(),
                  id -> !brokers.isUp(id) || brokers.at(brokers.indexOf(id)).cordoned(),
                  guards);
              return p.movedTo(move.to());
            });
    Audit.Resilience before = Audit.resilience(topic, brokers);
    Audit.Resilience after =
        Audit.resilience(minIsr == 0 ? moved : moved.withMinIsr(minIsr), brokers);
    boolean safer = minIsr > topic.settings().assumedMinIsr();
    return guards.stream().anyMatch(v -> v.guard() != Guard.WRITE_OUTAGE)
        || falls(before.assigned(), after.assigned(), safer)
        || falls(before.today(), after.today(), safer);
  }

  /**
   * A higher min ISR makes writes {@code safer} at the price of stopping them sooner, which is fair
   * as long as they outlast one loss.
   */
  private static boolean falls(Survival before, Survival after, boolean safer) {
    return IntStream.range(0, before.kinds())
        .anyMatch(
            kind -> {
              int writes = after.losses(kind, true);
              return after.losses(kind, false) < before.losses(kind, false)
                  || (writes != Survival.UNKNOWN
                      && writes
                          < Math.min(before.losses(kind, true), safer ? 1 : Integer.MAX_VALUE));
            });
  }
}
