package kafkarf.rollout;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import kafkarf.model.LogDirs;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.rollout.state.Baseline;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.RunState;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.status.UnplannedPartitions;

/**
 * What an observation of the whole plan shows once a run has made its moves.
 *
 * @param holders the brokers with in-sync replicas of the partitions that arrived or were cancelled
 * @param degraded those of these partitions that are not done
 * @param unelected those that have a new preferred leader which does not lead yet
 */
record LastCheck(
    Set<Integer> holders,
    List<Stall> degraded,
    List<PartitionId> unelected,
    UnplannedPartitions unplanned) {
  static final LastCheck NONE =
      new LastCheck(Set.of(), List.of(), List.of(), UnplannedPartitions.NONE);

  static LastCheck of(
      Plan plan, Direction direction, RunState runState, Baseline baseline, Observation seen) {
    Set<Integer> holders = new HashSet<>();
    List<Stall> degraded = new ArrayList<>();
    for (PartitionRun run : runState.all()) {
      Partition partition = seen.partition(run.id());
      boolean cancelled = !direction.submitsMoves() && run.wasCancelled();
      if (partition != null
          && run.state() == PartitionRun.State.DONE
          && (run.work().arrived() || cancelled)) {
        partition.inSync().stream().forEach(holders::add);
        // A cancel promises no more than that the replicas in sync are alive.
        Stall stall =
            cancelled
                ? Stall.of(run.id(), partition, partition.inSync(), seen, LogDirs.NONE)
                : Stall.ofArrived(run.id(), partition, seen);
        if (stall != null) {
          degraded.add(stall);
        }
      }
    }
    List<PartitionId> unelected = new ArrayList<>();
    for (Move move : plan.moves()) {
      Partition now = move.changesPreferredLeader() ? seen.partition(move.id()) : null;
      if (now != null && now.isLedByAnother() && runState.get(move.id()).work().arrived()) {
        unelected.add(move.id());
      }
    }
    UnplannedPartitions unplanned = UnplannedPartitions.of(plan, direction, baseline, seen);
    return new LastCheck(holders, degraded, unelected, unplanned);
  }
}
