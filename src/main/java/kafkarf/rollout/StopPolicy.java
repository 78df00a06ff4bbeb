package kafkarf.rollout;

import kafkarf.message.Words;
import kafkarf.rollout.settings.BorrowedSettings;
import kafkarf.rollout.settings.LastingMinIsrs;
import kafkarf.rollout.settings.OtherPlans;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Events;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.RunState;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.state.Timeouts;
import kafkarf.rollout.state.WaitReason;
import kafkarf.rollout.status.Assessment;
import kafkarf.rollout.status.Progress;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a run stops submitting, and when it is over. Whether it is done is for {@link
 * Assessment} to say.
 */
final class StopPolicy {
  /** Finishing takes a few steps in which nothing proceeds, however slow they are. */
  private static final int CLOSING_STEPS = 8;

  /** The most that a run waits for replicas to be in sync once it has made all of its moves. */
  private static final long CATCH_UP = 60_000;

  private final RunOptions options;
  private final boolean onlyCancels;
  private final RunState runState;
  private final BorrowedSettings borrowed;
  private final OtherPlans others;
  private final LastingMinIsrs minIsrs;
  private final Events events;
  private final long startedAt;

  private long now;
  private boolean timeIsUp;

  /** Set once the run is to submit nothing more, and to end when its copies have. */
  private @Nullable StopReason closedBy;

  /** Set once the run is to end without waiting for its copies. */
  private @Nullable StopReason abortedBy;

  private @Nullable String leftInFlight;
  private long settlingSince;
  private int stepsSinceAbort;

  /** When something was last changed or seen to end, and when anything was last able to proceed. */
  private long activeAt;

  private long proceededAt;
  private int stepsWithoutProceeding;
  private boolean checked;

  /** Whether every setting that can be put back has been. */
  private boolean allPutBack;

  StopPolicy(
      RunOptions options,
      RunState runState,
      BorrowedSettings borrowed,
      OtherPlans others,
      LastingMinIsrs minIsrs,
      Events events,
      long now) {
    this.options = options;
    onlyCancels = !options.direction().submitsMoves();
    this.runState = runState;
    this.borrowed = borrowed;
    this.others = others;
    this.minIsrs = minIsrs;
    this.events = events;
    this.now = now;
    startedAt = now;
    activeAt = now;
    proceededAt = now;
  }

  void observe(long time) {
    now = time;
    RunOptions.Stop stop = options.stop();
    if (!timeIsUp && (now - startedAt >= stop.after() || now >= stop.finishBy())) {
      timeIsUp = true;
      close(
          now >= stop.finishBy() ? StopReason.NO_TIME_LEFT : StopReason.TIME_UP,
          stop.cancels()
              ? "time is up: submitting nothing more, and cancelling the copies in flight"
              : "time is up: submitting nothing more, and letting the copies in flight finish");
    }
  }

  /** The operator has just acted on what kept the run waiting. */
  void allowMoreTime() {
    proceededAt = now;
  }

  void pause() {
    close(
        StopReason.PAUSED,
        "pausing: submitting nothing more, and letting the copies in flight finish");
  }

  /**
   * Time only runs out further, so once all that is left would land late, there is nothing to wait
   * for.
   */
  private void closeIfNothingFits() {
    if (!stopping()
        && runState.active().isEmpty()
        && runState.scheduler().isEmpty()
        && !runState.blocked().isEmpty()
        && runState.blocked().stream()
            .allMatch(run -> WaitReason.WOULD_LAND_LATE.equals(run.reason()))) {
      close(StopReason.NO_TIME_LEFT, "no other copy would land in time");
    }
  }

  private void close(StopReason why, String notice) {
    closedBy = closedBy == null ? why : closedBy;
    events.add(Event.Kind.NOTICE, notice);
  }

  private boolean closing() {
    return closedBy != null;
  }

  /** The first reason stands, unless a later one is a failure. */
  void abort(StopReason reason) {
    abortedBy =
        abortedBy == null || (reason.isFailure() && !abortedBy.isFailure()) ? reason : abortedBy;
  }

  boolean aborting() {
    return abortedBy != null;
  }

  /** Whether no more moves are to be submitted. */
  boolean stopping() {
    return closing() || aborting() || onlyCancels;
  }

  /** Whether the moves in flight are to be cancelled. */
  boolean cancelling() {
    return onlyCancels || (timeIsUp && options.stop().cancels());
  }

  /** Whether no partition is active, and the run means to start no more. */
  boolean idle() {
    return runState.active().isEmpty()
        && (stopping() || (!runState.hasQueued() && runState.blocked().isEmpty()));
  }

  /**
   * Whether the next observation is to be a last check, which waits until no read can be stale. A
   * run ends only on one, so it is repeated after a wait for settings.
   */
  boolean checkDue(long time) {
    return (!checked || allPutBack) && !aborting() && idle() && time - activeAt >= Timeouts.QUIET;
  }

  void step(boolean acting, boolean moving, boolean didCheck, Observation seen) {
    closeIfNothingFits();
    allPutBack =
        borrowed.owned().keySet().stream()
            .allMatch(key -> key.setting().isRate() && !seen.brokers().isUp(key.broker()));
    boolean proceeding =
        moving
            || (minIsrs.awaitsLateWrite() && !stopping())
            || (idle()
                && !allPutBack
                && borrowed.owned().values().stream().anyMatch(record -> record.inDoubt(now)));
    activeAt = acting ? now : activeAt;
    proceededAt = proceeding ? now : proceededAt;
    stepsWithoutProceeding = proceeding ? 0 : stepsWithoutProceeding + 1;
    checked = idle() && (didCheck || checked);
    stepsSinceAbort += aborting() ? 1 : 0;
    // The first of those steps may have waited long for its observation, and only then found
    // settings in doubt.
    settlingSince = stepsSinceAbort <= 2 ? now : settlingSince;
    long longestWait =
        Math.max(
            3 * Timeouts.SETTLE,
            closing() ? Math.min(options.maxWait(), Timeouts.BRIEF) : options.maxWait());
    if (stepsWithoutProceeding > CLOSING_STEPS
        && now - proceededAt > longestWait + (idle() ? Timeouts.CONFIRM : 0)) {
      leftInFlight = idle() && !aborting() ? others.unattended() : leftInFlight;
      abort(
          leftInFlight != null
              ? StopReason.Name.COPIES_UNATTENDED.because(
                  "settings stay borrowed for copies of "
                      + leftInFlight
                      + " that are in flight, and that nobody is running")
              : StopReason.Name.WAITED_TOO_LONG.because(
                  "nothing could proceed for " + Words.duration((now - proceededAt) / 1000)));
    }
  }

  /** Asked only when a step has found nothing to do. */
  boolean isOver(Observation seen, boolean didCheck) {
    if (aborting()) {
      // One more step puts back what is no longer needed; unreadable settings get more time.
      return stepsSinceAbort > 1
          && (now - settlingSince > Timeouts.SETTLE
              || borrowed.owned().keySet().stream()
                  .noneMatch(key -> borrowed.isUnsettled(key, seen)));
    }
    boolean mayRecover =
        !runState.degraded().isEmpty()
            && !closing()
            && runState.skipped() == 0
            && now - proceededAt < Math.min(CATCH_UP, options.maxWait());
    boolean maySetMinIsr =
        minIsrs.mayProceed()
            && !closing()
            && now - proceededAt
                < Math.max(3 * Timeouts.SETTLE, Math.min(CATCH_UP, options.maxWait()));
    return didCheck
        && checked
        && allPutBack
        && now - activeAt >= Timeouts.QUIET
        && !mayRecover
        && !maySetMinIsr;
  }

  boolean finished() {
    return !aborting() && !closing();
  }

  @Nullable String leftInFlight() {
    return leftInFlight;
  }

  /** The last check's verdict, or what made the run stop short of it. Null if it is complete. */
  @Nullable StopReason why(@Nullable Assessment lastCheck, Progress progress) {
    if (lastCheck == null) {
      return abortedBy;
    }
    StopReason verdict =
        onlyCancels && !runState.degraded().isEmpty()
            ? StopReason.DEGRADED
            : lastCheck.shortfalls().stream().findFirst().orElse(null);
    boolean movesLeft = StopReason.MOVES_LEFT.equals(verdict);
    if (closing() && (movesLeft || StopReason.MIN_ISR_LEFT.equals(verdict))) {
      return closedBy;
    }
    if (!movesLeft) {
      return verdict;
    }
    return progress.waiting() > runState.degraded().size()
        ? StopReason.Name.LAST_STAGE.because(
            "stage " + options.direction().untilStage() + " is done")
        : StopReason.SKIPPED;
  }
}
