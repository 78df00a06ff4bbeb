package kafkarf.rollout;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import kafkarf.model.PartitionId;
import kafkarf.rollout.state.CopyScheduler;
import kafkarf.rollout.state.DropBatch;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Events;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.RunState;
import kafkarf.rollout.state.WaitReason;
import kafkarf.rollout.traffic.ThrottleBudget;
import org.jspecify.annotations.Nullable;

/**
 * Decides which moves one step starts or cancels within the run's limits, and which queued
 * partitions are observed next.
 */
record Admission(
    RunOptions options,
    RunState runState,
    ThrottleBudget budget,
    PollSchedule polls,
    StopPolicy policy,
    Events events) {

  /**
   * The moves that one step has chosen to start or cancel.
   *
   * @param starts the moves that start as soon as their settings are in force
   * @param dropsAny whether some replica is dropped at once
   * @param phase the run's phase, after the other partitions have been queued again or blocked
   */
  record Turn(List<PartitionRun> starts, Set<PartitionId> cancels, boolean dropsAny, Phase phase) {}

  Turn choose(Look look, PartitionReview review) {
    DropBatch drops = new DropBatch();
    Set<PartitionId> cancels =
        review.phase().isAborted() ? Set.of() : cancels(review, look.surplus(), drops);
    List<PartitionRun> starts = withinLimits(look, review, drops);
    return new Turn(
        starts,
        cancels,
        !drops.isEmpty(),
        policy.given(review.phase(), StepFacts.Partitions.of(runState)));
  }

  private Set<PartitionId> cancels(
      PartitionReview review, Set<PartitionId> surplus, DropBatch drops) {
    Set<PartitionId> cancels = new LinkedHashSet<>();
    for (PartitionRun run : review.calledFor(NextAction.CANCEL)) {
      if (drops.add(run)) {
        cancels.add(run.id());
      }
    }
    cancels.stream()
        .filter(surplus::contains)
        .forEach(
            id ->
                events.add(
                    Event.Kind.NOTICE,
                    id,
                    "cancelling for now, so that other copies can catch up; it starts again after"
                        + " them"));
    if (!surplus.isEmpty() && cancels.containsAll(surplus)) {
      budget.madeWay();
    }
    return cancels;
  }

  /**
   * Picks, from the moves that are ready, those that may start now within the limits on concurrent
   * moves, bandwidth and disk space. The others are queued again, or blocked.
   */
  private List<PartitionRun> withinLimits(Look look, PartitionReview review, DropBatch drops) {
    CopyScheduler scheduler = runState.scheduler();
    scheduler.clearCounts();
    runState.active().stream().filter(run -> run.state().inFlight()).forEach(scheduler::occupy);
    // A move whose topic was not observed is in flight too, on brokers that are not known yet.
    boolean unseen =
        runState.active().stream()
            .anyMatch(
                run ->
                    !run.state().inFlight() && look.seen().reassignments().containsKey(run.id()));
    boolean submits = review.phase().submits();
    // Somebody who has cancelled a move does not want the next one started.
    boolean putOff = submits && review.any(NextAction.SEEMS_UNDONE);
    List<PartitionRun> starts = new ArrayList<>();
    List<PartitionRun> candidates = putOff ? List.of() : review.calledFor(NextAction.START);
    for (PartitionRun run : candidates) {
      WaitReason objection = objection(run, look);
      if (!submits || unseen || !scheduler.fits(run)) {
        run.becomeQueued();
      } else if (objection != null) {
        run.becomeBlocked(objection);
      } else if (run.drops() && !run.copies() && !drops.add(run)) {
        run.becomeQueued();
      } else {
        scheduler.occupy(run);
        look.room().book(run);
        starts.add(run);
      }
    }
    Set<PartitionRun> counted = new HashSet<>(starts);
    runState.active().stream()
        .filter(run -> !counted.contains(run) && !run.state().inFlight())
        .forEach(scheduler::occupy);
    return starts;
  }

  private @Nullable WaitReason objection(PartitionRun run, Look look) {
    WaitReason outside = look.around().objection(run, options);
    return outside != null ? outside : look.room().objection(run);
  }

  /**
   * Picks the queued partitions that are to start next, so that the next observation of the cluster
   * covers them. Returns whether any of them is new work, and not the retry of a blocked partition.
   */
  boolean admit(Phase phase, long now) {
    if (!phase.submits()) {
      return false;
    }
    if (polls.retryDue(now, runState.blocked().size())) {
      List.copyOf(runState.blocked()).forEach(PartitionRun::becomeQueued);
    }
    runState.openRound();
    return runState.scheduler().admit().stream().anyMatch(run -> run.reason() == null);
  }
}
