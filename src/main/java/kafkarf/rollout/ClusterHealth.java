package kafkarf.rollout;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import kafkarf.model.LogDirs;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import kafkarf.plan.guard.Guard;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.RunState;
import kafkarf.rollout.state.WaitReason;
import org.jspecify.annotations.Nullable;

/**
 * The reasons outside a partition itself to hold its move back: other people's moves, and harm to
 * other partitions.
 */
final class ClusterHealth {
  private final RunOptions options;
  private final RunState runState;

  /**
   * Partitions that were under min ISR when the run began. Null until the whole cluster has been
   * observed.
   */
  private @Nullable Set<PartitionId> underMinIsrAtStart;

  /**
   * By broker: a partition outside the plan that has fallen under min ISR since, and has a replica
   * there.
   */
  private final Map<Integer, PartitionId> newlyUnderMinIsr = new HashMap<>();

  /** The replica lists of other people's moves in flight. */
  private List<Replicas> foreign = List.of();

  private LogDirs logs = LogDirs.NONE;

  ClusterHealth(RunOptions options, RunState runState) {
    this.options = options;
    this.runState = runState;
  }

  void observe(Observation seen) {
    foreign =
        seen
            .foreignMoves(id -> runState.find(id) == null ? null : runState.get(id).route())
            .keySet()
            .stream()
            .map(id -> requireNonNull(seen.reassignments().get(id)).replicas())
            .toList();
    if (seen.request().whole()) {
      checkNeighbours(seen);
    }
    if (seen.logs() != null) {
      // A broker that misses one request keeps its last answer, or its disk would go unguarded.
      Map<Integer, LogDirs.OnBroker> latest = new HashMap<>(logs.brokers());
      latest.putAll(seen.logs().brokers());
      logs = new LogDirs(latest);
    }
  }

  private void checkNeighbours(Observation seen) {
    List<PartitionId> under =
        Topic.partitionsWhere(seen.topics().values(), (t, p) -> !t.acceptsAcksAll(p));
    underMinIsrAtStart = underMinIsrAtStart == null ? Set.copyOf(under) : underMinIsrAtStart;
    newlyUnderMinIsr.clear();
    for (PartitionId id : new TreeSet<>(under)) {
      if (runState.find(id) == null && !underMinIsrAtStart.contains(id)) {
        Replicas replicas = requireNonNull(seen.partition(id)).replicas();
        replicas.stream().forEach(broker -> newlyUnderMinIsr.putIfAbsent(broker, id));
      }
    }
  }

  LogDirs logs() {
    return logs;
  }

  boolean hasNeighboursUnderMinIsr() {
    return !newlyUnderMinIsr.isEmpty();
  }

  /**
   * Whether somebody else's reassignment copies to or from this broker, and so relies on its rates.
   */
  boolean usedByOthers(int broker) {
    return foreign.stream().anyMatch(replicas -> replicas.contains(broker));
  }

  /** Why a partition's move must wait, or null. */
  @Nullable WaitReason objection(PartitionRun run) {
    if (!options.direction().yieldsToOthers()) {
      return null;
    }
    if (!foreign.isEmpty() && !options.allows(Guard.OTHER_REASSIGNMENTS)) {
      return new WaitReason(
          Guard.OTHER_REASSIGNMENTS,
          "a reassignment outside this plan is running (--allow other-reassignments)");
    }
    for (int broker : run.endpoints().toList()) {
      if (newlyUnderMinIsr.containsKey(broker)) {
        return new WaitReason(
            Guard.BELOW_MIN_ISR,
            "%s, outside the plan, has fallen under min ISR, and shares broker %s"
                .formatted(newlyUnderMinIsr.get(broker), broker));
      }
    }
    return null;
  }
}
