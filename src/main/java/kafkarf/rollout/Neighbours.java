package kafkarf.rollout;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import kafkarf.plan.guard.Guard;
import kafkarf.rollout.records.PlanGoal;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.RunOptions;
import org.jspecify.annotations.Nullable;

/**
 * The partitions outside a plan that have fallen under min ISR while the plan ran. The plan's
 * copies may be the cause, so no more are started on those partitions' brokers. A run records them
 * for the next run, which would otherwise take their state for normal.
 *
 * @param accepted the partitions that were under min ISR before the run, and block nothing
 * @param byBroker for each broker that has a replica of a fallen partition, the first such
 *     partition
 */
record Neighbours(
    Set<PartitionId> accepted, Set<PartitionId> fallen, Map<Integer, PartitionId> byBroker) {

  /**
   * Finds, at the start of a run, the partitions outside the plan whose fall under min ISR blocks
   * copies. A partition that is already under min ISR counts only if the plan's last run recorded
   * its fall.
   */
  static Neighbours atStart(Observation first, Records records, Predicate<PartitionId> inPlan) {
    Set<PartitionId> accepted = new HashSet<>(underMinIsr(first));
    accepted.removeAll(records.fallenNeighbours());
    return new Neighbours(accepted, Set.of(), Map.of()).after(first, inPlan);
  }

  private static List<PartitionId> underMinIsr(Observation seen) {
    return Topic.partitionsWhere(seen.topics().values(), (t, p) -> !t.acceptsAcksAll(p));
  }

  /**
   * Finds afresh, from an observation of the whole cluster, the partitions outside the plan that
   * have fallen under min ISR while the plan ran.
   */
  Neighbours after(Observation seen, Predicate<PartitionId> inPlan) {
    SortedSet<PartitionId> now = new TreeSet<>(underMinIsr(seen));
    now.removeIf(id -> inPlan.test(id) || accepted.contains(id));
    Map<Integer, PartitionId> brokers = new HashMap<>();
    for (PartitionId id : now) {
      requireNonNull(seen.partition(id)).replicas().stream()
          .forEach(broker -> brokers.putIfAbsent(broker, id));
    }
    return new Neighbours(accepted, now, brokers);
  }

  /**
   * The partitions outside the plan that have fallen under min ISR, to be saved so that they block
   * copies in the plan's next run too. A rollback or a cancel does not judge them, and passes on
   * what was saved before.
   */
  Set<PartitionId> toRecord(Records before, RunOptions options, PlanGoal goal) {
    if (!goal.isUnreached()) {
      return Set.of();
    }
    if (!options.direction().yieldsToOthers()) {
      return before.fallenNeighbours();
    }
    return options.allows(Guard.NEIGHBOUR_UNDER_MIN_ISR) ? Set.of() : fallen;
  }

  /**
   * Why a copy between these brokers is blocked: one of them has a replica of a partition outside
   * the plan that has fallen under min ISR. Null if none has.
   */
  @Nullable String harmBy(Replicas endpoints) {
    Replicas shared = endpoints.filter(byBroker::containsKey);
    return shared.isEmpty()
        ? null
        : "shares broker %s with %s, which is outside the plan and has fallen under min ISR"
            .formatted(shared.first(), byBroker.get(shared.first()));
  }
}
