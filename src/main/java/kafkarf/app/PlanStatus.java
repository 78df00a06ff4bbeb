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
 * An {@link Assessment} with what an onlooker needs besides: the progress, the plan's state in a
 * word, and what to do next.
 *
 * @param running whether a process is known to be running it
 * @param holds every min ISR that is held, by this plan or another
 * @param slowed the old replicas that a throttled-replicas list holds back
 * @param wrongLeaders what is left of the elections, if the last run was to hold them
 * @param superseded by the path of each later plan, the partitions that it has moved
 * @param onward with {@code back}, the ways round the brokers that are down, where they are in the
 *     way
 * @param unseen what the input cannot show; empty for a live cluster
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
  /** The names appear in JSON output. */
  public enum State {
    NOT_STARTED,
    MOVING,
    PARTLY_DONE,
    DONE,
    ROLLING_BACK,
    PARTLY_ROLLED_BACK,
    ROLLED_BACK
  }

  /** A command that helps. */
  public enum Step {
    NONE,
    WATCH,
    RUN,
    CANCEL,
    CLEANUP
  }

  /** Done means at the target. A plan that has been rolled back is not done. */
  public State state() {
    boolean goingBack = assessment.direction().isBack();
    if (assessment.isSettled()) {
      boolean allBack =
          !(assessment.partitions().isEmpty() && assessment.minIsrs().isEmpty())
              && assessment.partitions().stream().allMatch(PartitionStatus::goesBack)
              && assessment.minIsrs().stream().allMatch(MinIsrStep::back);
      State ifBack =
          settledCause() == ExitCause.ROLLED_BACK ? State.ROLLED_BACK : State.PARTLY_ROLLED_BACK;
      return allBack
          ? ifBack
          : (assessment.shortfalls().isEmpty() && wrongLeaders.isEmpty())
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

  /** Why a plan that no run has anything left to do for is not done. */
  private ExitCause settledCause() {
    return assessment.shortfalls().stream()
        .map(StopReason::cause)
        .findFirst()
        .orElse(wrongLeaders.isEmpty() ? ExitCause.ROLLED_BACK : ExitCause.STUCK);
  }

  /**
   * Whether copies are in flight, or settings borrowed, with no runner known here to see to them.
   */
  public boolean unattended() {
    return !running && (progress.moving() > 0 || !assessment.borrowed().isEmpty());
  }

  /**
   * Whether a run is going on, or has stopped short. One that was cancelled before it changed
   * anything is over.
   */
  boolean isUnfinished() {
    boolean givenUp = assessment.records().goal().isCancelled() && state() == State.NOT_STARTED;
    return running
        || !assessment.borrowed().isEmpty()
        || (hasWork() && superseded.isEmpty() && !givenUp);
  }

  /** Null if it is done. */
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
    // To run it would undo a later plan's work.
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
   * Whether a run would go on once the stalls are mended. If not, only the result is to be seen.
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

  /** A run in progress has been through the guards, perhaps with some lifted. */
  public boolean isBlocked() {
    return !running && !assessment.isSettled() && superseded.isEmpty() && nextRun.isBlocked();
  }

  /** The recovery to show. Going back is not brought up while a plan is on its way forward. */
  public @Nullable Recovery recovery() {
    return !superseded.isEmpty()
        ? null
        : onward != null
                || back == null
                || (back.cancel() != null && !assessment.direction().isBack())
            ? onward
            : back;
  }
}
