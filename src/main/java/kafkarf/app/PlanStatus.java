package kafkarf.app;

import java.util.List;
import java.util.Map;
import kafkarf.model.PartitionId;
import kafkarf.plan.WrongLeader;
import kafkarf.rollout.state.ExitCause;
import kafkarf.rollout.state.MinIsrStep;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.status.Assessment;
import kafkarf.rollout.status.Hold;
import kafkarf.rollout.status.PartitionStatus;
import kafkarf.rollout.status.Progress;
import kafkarf.rollout.status.SlowedReplicas;
import org.jspecify.annotations.Nullable;

/**
 * Where a plan stands, for the status command: its {@link Assessment}, its progress, its state in a
 * word, and what to do next.
 *
 * @param running whether a process is known to be running the plan
 * @param holds every min ISR that is lowered for now, by this plan or another
 * @param slowed the old replicas that are out of sync, and that a throttled-replicas list slows
 *     down
 * @param wrongLeaders the partitions that still have a wrong leader, if the last run was to elect
 *     leaders
 * @param superseded by the path of each later plan, the partitions that it has moved
 * @param onward how to finish the change without brokers that are down; null if none is in the way
 * @param back how to undo the change without brokers that are down; null if none is in the way
 * @param unseen sentences on what describe text or a snapshot cannot show; empty for a live cluster
 */
public record PlanStatus(
    Assessment assessment,
    Progress progress,
    NextRun nextRun,
    boolean running,
    List<Hold> holds,
    List<SlowedReplicas> slowed,
    List<WrongLeader> wrongLeaders,
    Map<String, List<PartitionId>> superseded,
    @Nullable Recovery onward,
    @Nullable Recovery back,
    List<String> unseen) {
  /** A plan's state in a word. The names appear in JSON output. */
  public enum State {
    NOT_STARTED,
    MOVING,
    PARTLY_DONE,
    DONE,
    ROLLING_BACK,
    PARTLY_ROLLED_BACK,
    ROLLED_BACK
  }

  /** The kind of command that the operator should type next. */
  public enum Step {
    NONE,
    WATCH,
    RUN,
    CANCEL,
    CLEANUP
  }

  /**
   * The plan's state in a word. {@code DONE} means at the target, so a plan that has been rolled
   * back is not done.
   */
  public State state() {
    boolean goingBack = assessment.direction().isBack();
    if (assessment.isSettled()) {
      boolean allBack =
          !(assessment.partitions().isEmpty() && assessment.minIsrs().isEmpty())
              && assessment.partitions().stream().allMatch(PartitionStatus::goesBack)
              && assessment.minIsrs().stream().allMatch(MinIsrStep::back);
      if (allBack) {
        return settledCause() == ExitCause.ROLLED_BACK
            ? State.ROLLED_BACK
            : State.PARTLY_ROLLED_BACK;
      }
      return assessment.shortfalls().isEmpty() && wrongLeaders.isEmpty()
          ? State.DONE
          : State.PARTLY_DONE;
    }
    if (progress.moving() > 0) {
      return goingBack ? State.ROLLING_BACK : State.MOVING;
    }
    if (goingBack) {
      return State.PARTLY_ROLLED_BACK;
    }
    return assessment.isUntouched() ? State.NOT_STARTED : State.PARTLY_DONE;
  }

  /**
   * Chooses the cause behind the status exit code for a plan that is not done, although no run has
   * anything left to do for it, as after a rollback.
   */
  private ExitCause settledCause() {
    return assessment.shortfalls().stream()
        .map(StopReason::cause)
        .findFirst()
        .orElse(wrongLeaders.isEmpty() ? ExitCause.ROLLED_BACK : ExitCause.STUCK);
  }

  /**
   * Whether the plan has copies in flight or settings borrowed, while no process is known to be
   * running it.
   */
  public boolean unattended() {
    return !running && (progress.moving() > 0 || !assessment.borrowed().isEmpty());
  }

  /**
   * Whether the plan's run is going on, or has stopped short. A run that was cancelled before it
   * changed anything counts as over.
   */
  boolean isUnfinished() {
    boolean givenUp = assessment.records().goal().isCancelled() && state() == State.NOT_STARTED;
    return running
        || !assessment.borrowed().isEmpty()
        || (hasWork() && superseded.isEmpty() && !givenUp);
  }

  /** Why the plan is not done, which decides the exit code; null if it is done. */
  public @Nullable ExitCause cause() {
    if (state() == State.DONE) {
      return null;
    }
    if (assessment.isSettled()) {
      return settledCause();
    }
    if (isBlocked() || !progress.stalls().isEmpty() || next() == Step.NONE) {
      return ExitCause.STUCK;
    }
    return !running && !assessment.borrowed().isEmpty()
        ? ExitCause.INTERRUPTED
        : ExitCause.UNFINISHED;
  }

  public Step next() {
    if (assessment.isSettled() && !WrongLeader.electable(wrongLeaders).isEmpty()) {
      return running ? Step.WATCH : Step.RUN;
    }
    if (assessment.isSettled()) {
      return assessment.shortfalls().contains(StopReason.LEFTOVERS) && !running
          ? Step.CLEANUP
          : Step.NONE;
    }
    if (running) {
      return Step.WATCH;
    }
    // Running this plan would undo a later plan's work.
    if (!superseded.isEmpty()) {
      return assessment.borrowed().isEmpty() ? Step.NONE : Step.CANCEL;
    }
    if (awaitsBroker()) {
      return Step.NONE;
    }
    if (!nextRun.isBlocked()) {
      return hasWork() ? Step.RUN : Step.NONE;
    }
    return assessment.borrowed().isEmpty() || progress.moving() > 0 ? Step.NONE : Step.CANCEL;
  }

  /**
   * Whether a run should be started once the causes of the stalls are mended. If not, the operator
   * is only advised to check the status again.
   */
  public boolean resumesAfterStall() {
    return hasWork() && nextRun.blockers().isEmpty() && superseded.isEmpty();
  }

  /** Whether a run would only stall again, until a broker is started or replaced. */
  private boolean awaitsBroker() {
    long down =
        progress.stalls().stream()
            .filter(stall -> stall.cause() == Stall.Cause.BROKER_DOWN)
            .count();
    return onward != null
        || (down > 0
            && down == progress.waiting()
            && progress.moving() == 0
            && assessment.borrowed().isEmpty());
  }

  private boolean hasWork() {
    return nextRun.preflight().changesAnything() || !assessment.borrowed().isEmpty();
  }

  /**
   * Whether a guard, or a min ISR that cannot be changed now, stands in the way of the plan's next
   * run. False while the plan is running: that run has passed the guards, perhaps with some lifted.
   */
  public boolean isBlocked() {
    return !running && !assessment.isSettled() && superseded.isEmpty() && nextRun.isBlocked();
  }

  /**
   * The steps that status should show for finishing or undoing the change without brokers that are
   * gone for good, or null. Finishing is preferred. Undoing is not offered while the plan is still
   * running or copying forward, and neither is offered once a later plan has moved this plan's
   * partitions.
   */
  public @Nullable Recovery recovery() {
    if (!superseded.isEmpty()) {
      return null;
    }
    if (onward != null || back == null) {
      return onward;
    }
    boolean stillGoingForward = back.cancel() != null && !assessment.direction().isBack();
    return stillGoingForward ? null : back;
  }
}
