package kafkarf.rollout;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import kafkarf.rollout.state.CopyScheduler;
import kafkarf.rollout.state.DropBatch;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.RunState;
import kafkarf.rollout.state.WaitReason;

/** Decides whose turn it is: which partitions are observed next, and which of those may start. */
record Admission(
    RunState runState, ClusterHealth health, CopyDisks disks, PollSchedule polls, StopPolicy stop) {
  /** Those of the candidates that may start now. The others are queued again, or blocked. */
  List<PartitionRun> withinLimits(
      List<PartitionRun> candidates, boolean notNow, DropBatch drops, Observation seen) {
    CopyScheduler scheduler = runState.scheduler();
    scheduler.clearCounts();
    runState.active().stream().filter(run -> run.state().inFlight()).forEach(scheduler::occupy);
    // A move whose topic was not observed is in flight too, on brokers that are not known yet.
    boolean unseen =
        runState.active().stream()
            .anyMatch(run -> !run.state().inFlight() && seen.reassignments().containsKey(run.id()));
    List<PartitionRun> starts = new ArrayList<>();
    for (PartitionRun run : candidates) {
      WaitReason objection = health.objection(run);
      objection = objection != null ? objection : disks.objection(run);
      if (notNow && !stop.stopping()) {
        continue;
      }
      if (stop.stopping() || unseen || !scheduler.fits(run)) {
        run.becomeQueued();
      } else if (objection != null) {
        run.becomeBlocked(objection);
      } else if (run.drops() && !run.copies() && !drops.add(run)) {
        run.becomeQueued();
      } else {
        scheduler.occupy(run);
        disks.book(run);
        starts.add(run);
      }
    }
    Set<PartitionRun> counted = new HashSet<>(starts);
    runState.active().stream()
        .filter(run -> !counted.contains(run) && !run.state().inFlight())
        .forEach(scheduler::occupy);
    return starts;
  }

  /** Admits partitions for the next observation, and says whether any of them is not a retry. */
  boolean admit(long now) {
    if (stop.stopping()) {
      return false;
    }
    if (polls.retryDue(now, runState.blocked().size())) {
      List.copyOf(runState.blocked()).forEach(PartitionRun::becomeQueued);
    }
    runState.openRound();
    return runState.scheduler().admit().stream().anyMatch(run -> run.reason() == null);
  }
}
