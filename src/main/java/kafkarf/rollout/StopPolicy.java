package kafkarf.rollout;

import static java.util.Objects.requireNonNullElse;

import kafkarf.message.Words;
import kafkarf.model.Timeouts;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.StopReason;
import org.jspecify.annotations.Nullable;

/**
 * Takes a run from one {@link Phase} to the next, and says when it is over. It keeps no state.
 * Whether the plan is done is for {@code Assessment} to say.
 */
record StopPolicy(RunOptions options, long startedAt) {
  /** The most that a run waits for replicas to be in sync once it has made all of its moves. */
  private static final long CATCH_UP = 60_000;

  /**
   * The least time, in milliseconds, that a run waits without progress before it gives up: long
   * enough for a config change to show on the brokers and be acted on.
   */
  private static final long LEAST_WAIT = 3 * Timeouts.SETTLE + Timeouts.QUIET;

  Phase first() {
    return options.direction().submitsMoves()
        ? new Phase(Phase.Name.WORKING, Phase.Moves.SUBMIT, null, startedAt, startedAt)
        : new Phase(Phase.Name.DRAINING, Phase.Moves.CANCEL, null, startedAt, startedAt);
  }

  /**
   * Returns a phase that submits no more moves if the time given by --stop-after or --finish-by is
   * up, and else the phase unchanged.
   */
  Phase atTime(Phase phase, long now) {
    RunOptions.Stop stop = options.stop();
    if (now - startedAt < stop.after() && now < stop.finishBy()) {
      return phase;
    }
    return closed(
        phase,
        now >= stop.finishBy() ? StopReason.NO_TIME_LEFT : StopReason.TIME_UP,
        stop.cancels() ? Phase.Moves.CANCEL : Phase.Moves.LET_FINISH);
  }

  Phase paused(Phase phase) {
    return closed(phase, StopReason.PAUSED, Phase.Moves.LET_FINISH);
  }

  /**
   * The phase after the operator has adjusted the limits. That may have cured what kept the run
   * waiting, so the time until the run gives up starts afresh.
   */
  Phase adjusted(Phase phase, long now) {
    return phase.isAborted() ? phase : phase.proceedingAt(now);
  }

  /**
   * Returns a phase that submits no more moves. An earlier reason to stop is kept, and so is an
   * earlier decision to cancel.
   */
  private static Phase closed(Phase phase, StopReason why, Phase.Moves moves) {
    if (phase.isAborted()) {
      return phase;
    }
    return new Phase(
        phase.name() == Phase.Name.WORKING ? Phase.Name.DRAINING : phase.name(),
        phase.cancels() ? Phase.Moves.CANCEL : moves,
        requireNonNullElse(phase.why(), why),
        phase.actedAt(),
        phase.proceededAt());
  }

  /** Returns a phase in which the run ends within seconds, without waiting for its copies. */
  Phase aborted(Phase phase, StopReason why) {
    return new Phase(
        phase.isAborted() ? phase.name() : Phase.Name.ABORTING,
        phase.submits() ? Phase.Moves.LET_FINISH : phase.moves(),
        reasonToAbort(phase, why),
        phase.actedAt(),
        phase.proceededAt());
  }

  /**
   * Chooses the reason that an aborted run reports. The first reason to abort stands, unless a
   * later one is a failure. A deliberate stop, such as a pause, outranks both, or a scheduler's
   * retry would undo the stop. The exception is a pause or adjustment that runs in place of a dead
   * runner: it is the stop itself, and reports whatever keeps it from its aim.
   */
  private StopReason reasonToAbort(Phase phase, StopReason later) {
    StopReason earlier = phase.why();
    if (earlier == null) {
      return later;
    }
    if (earlier.isSomebodysStop() != later.isSomebodysStop() && !options.steers()) {
      return earlier.isSomebodysStop() ? earlier.alsoTelling(later) : later.alsoTelling(earlier);
    }
    return !phase.isAborted() || (later.isFailure() && !earlier.isFailure()) ? later : earlier;
  }

  /**
   * Returns the run's phase once the cluster has answered the requests of one pass of the loop.
   * ABORTING becomes SETTLING, so that a run which is ending early reads the settings that it has
   * to put back once more.
   */
  Phase answered(Phase phase, long now) {
    return phase.name() == Phase.Name.ABORTING
        ? phase.named(Phase.Name.SETTLING).proceedingAt(now)
        : phase;
  }

  /**
   * The phase that fits the state of the partitions: WORKING or DRAINING while there are moves to
   * make or wait for, and then CHECKING. An aborted run keeps its phase.
   */
  Phase given(Phase before, StepFacts.Partitions partitions) {
    if (before.isAborted()) {
      return before;
    }
    // Time only runs out further, so once all that is left would land late, waiting is no use.
    Phase phase =
        partitions == StepFacts.Partitions.TOO_LATE
            ? closed(before, StopReason.NO_TIME_LEFT, Phase.Moves.LET_FINISH)
            : before;
    if (partitions == StepFacts.Partitions.ACTIVE
        || (partitions == StepFacts.Partitions.WAITING && phase.submits())) {
      return phase.named(phase.submits() ? Phase.Name.WORKING : Phase.Name.DRAINING);
    }
    return phase.isIdle() ? phase : phase.named(Phase.Name.CHECKING);
  }

  /**
   * Returns the run's phase after one pass of its loop. The phase is an aborted one if the run has
   * been unable to proceed for too long.
   */
  Phase afterStep(Phase before, StepFacts step) {
    if (before.isAborted()) {
      return before;
    }
    Phase phase = given(before, step.partitions());
    boolean proceeded =
        step.proceeded()
            || (step.awaitsLateWrite() && phase.submits())
            || (phase.isIdle() && !step.settings().allBack() && step.settings().inDoubt());
    Phase next =
        new Phase(
            nextName(phase, step),
            phase.moves(),
            phase.why(),
            step.acted() ? step.now() : phase.actedAt(),
            proceeded ? step.now() : phase.proceededAt());
    return next.name() == before.name() && hasWaitedTooLong(next, step) && !isOver(next, step)
        ? aborted(next, whyGivenUp(next, step))
        : next;
  }

  private static Phase.Name nextName(Phase phase, StepFacts step) {
    if (!phase.isIdle()) {
      return phase.name();
    }
    boolean checked = step.wasLastCheck() || phase.name() == Phase.Name.RETURNING;
    return checked && !step.settings().allBack() ? Phase.Name.RETURNING : Phase.Name.CHECKING;
  }

  /**
   * Whether the run should give up, because nothing has proceeded for longer than it may wait.
   * However slow its observations are, a run first sees the effect of its last act, and makes its
   * last check.
   */
  private boolean hasWaitedTooLong(Phase phase, StepFacts step) {
    long asked =
        phase.why() == null ? options.maxWait() : Math.min(options.maxWait(), Timeouts.BRIEF);
    long longest = Math.max(LEAST_WAIT, asked) + (phase.isIdle() ? Timeouts.CONFIRM : 0);
    return step.now() - phase.proceededAt() > longest
        && !step.acted()
        && (phase.name() != Phase.Name.CHECKING || step.wasLastCheck());
  }

  private static StopReason whyGivenUp(Phase phase, StepFacts step) {
    String unattended = step.settings().unattended();
    if (phase.isIdle() && unattended != null) {
      return StopReason.Name.COPIES_UNATTENDED.because(
          "settings stay borrowed for copies of "
              + unattended
              + " that are in flight, and that nobody is running");
    }
    return StopReason.Name.WAITED_TOO_LONG.because(
        "nothing could proceed for " + Words.duration((step.now() - phase.proceededAt()) / 1000));
  }

  /** Whether the run ends with this step. {@code phase} is the phase after the step. */
  boolean isOver(Phase phase, StepFacts step) {
    long waited = step.now() - phase.proceededAt();
    if (step.acted()) {
      return false;
    }
    if (phase.name() == Phase.Name.SETTLING) {
      return !step.settings().unsettled() || waited > Timeouts.SETTLE;
    }
    long patience = Math.min(CATCH_UP, options.maxWait());
    boolean mayRecover = step.partitions() == StepFacts.Partitions.DEGRADED && waited < patience;
    boolean maySetMinIsr = step.minIsrs().mayProceed() && waited < Math.max(LEAST_WAIT, patience);
    return phase.name() == Phase.Name.CHECKING
        && step.wasLastCheck()
        && !step.minIsrs().elrPending()
        && (phase.why() != null || !(mayRecover || maySetMinIsr));
  }

  /**
   * Whether the run's last check of the plan can be trusted, or has to be made again because a read
   * may be stale. A run that has itself seen everything arrive, and finds all in order, need not
   * wait.
   *
   * @param inOrder whether the check found no shortfall, and shows what the run has written
   * @param sawAllArrive whether the run began with nothing of its goal in place
   */
  boolean stands(Phase phase, long now, boolean inOrder, boolean sawAllArrive) {
    return (inOrder || now - phase.actedAt() >= Timeouts.LAG)
        && (sawAllArrive || now - startedAt >= Timeouts.LAG);
  }

  /** What to tell the operator when the run stops submitting, or begins to cancel; else null. */
  @Nullable String notice(Phase before, Phase after, long now) {
    if (before.moves() == after.moves() || after.isAborted()) {
      return null;
    }
    if (after.cancels()) {
      return "time is up: submitting nothing more, and cancelling the copies in flight";
    }
    if (StopReason.NO_TIME_LEFT.equals(after.why()) && now < options.stop().finishBy()) {
      return "no other copy would land in time";
    }
    return (StopReason.PAUSED.equals(after.why()) ? "pausing" : "time is up")
        + ": submitting nothing more, and letting the copies in flight finish";
  }
}
