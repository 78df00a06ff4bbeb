package kafkarf.rollout;

import java.util.SortedMap;
import java.util.TreeMap;
import kafkarf.message.Words;
import kafkarf.model.PartitionId;
import kafkarf.model.SettingKey;
import kafkarf.rollout.records.Loan;
import kafkarf.rollout.settings.KnownLoans;
import kafkarf.rollout.settings.LastingMinIsrs;
import kafkarf.rollout.settings.SharedLoans;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Events;
import kafkarf.rollout.state.ExitCause;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.RunState;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.state.Timeouts;
import kafkarf.rollout.state.WaitReason;
import kafkarf.rollout.status.LeftoverSettings;
import kafkarf.rollout.status.Progress;
import kafkarf.rollout.traffic.Forecast;
import org.jspecify.annotations.Nullable;

/** Decides when a run stops submitting, when it is over, and how it ended. */
final class StopPolicy {
  /** Finishing takes a few steps in which nothing proceeds, however slow they are. */
  private static final int CLOSING_STEPS = 8;

  /** The most that a run waits for replicas to be in sync once it has made all of its moves. */
  private static final long CATCH_UP = 60_000;

  private final RunOptions options;
  private final boolean onlyCancels;
  private final RunState runState;
  private final KnownLoans loans;
  private final SharedLoans shared;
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
  private boolean failed;
  private long abortedAt;
  private int stepsSinceAbort;

  /** When something was last changed or seen to end, and when anything was last able to proceed. */
  private long activeAt;

  private long proceededAt;
  private int stepsWithoutProceeding;
  private boolean checked;

  /** Whether every setting that can be put back has been. */
  private boolean repaid;

  StopPolicy(
      RunOptions options,
      RunState runState,
      KnownLoans loans,
      SharedLoans shared,
      LastingMinIsrs minIsrs,
      Events events,
      long now) {
    this.options = options;
    onlyCancels = !options.direction().submitsMoves();
    this.runState = runState;
    this.loans = loans;
    this.shared = shared;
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
        && !runState.held().isEmpty()
        && runState.held().stream().allMatch(run -> run.reason() == WaitReason.WOULD_LAND_LATE)) {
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
  void abort(StopReason reason, boolean failure) {
    if (abortedBy == null) {
      abortedAt = now;
    }
    if (abortedBy == null || (failure && !failed)) {
      abortedBy = reason;
      failed = failure;
    }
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
        && (stopping() || (!runState.hasQueued() && runState.held().isEmpty()));
  }

  /**
   * Whether the next observation is to be a last check, which waits until no read can be stale. A
   * run ends only on one, so it is repeated after a wait for settings.
   */
  boolean checkDue(long time) {
    return (!checked || repaid) && !aborting() && idle() && time - activeAt >= Timeouts.QUIET;
  }

  void step(boolean acting, boolean moving, boolean didCheck, Observation seen) {
    closeIfNothingFits();
    repaid =
        loans.all().keySet().stream()
            .allMatch(key -> key.setting().isRate() && !seen.brokers().isUp(key.broker()));
    boolean proceeding =
        moving
            || (minIsrs.awaitsLateWrite() && !stopping())
            || (idle()
                && !repaid
                && loans.all().values().stream().anyMatch(loan -> loan.inDoubt(now)));
    activeAt = acting ? now : activeAt;
    proceededAt = proceeding ? now : proceededAt;
    stepsWithoutProceeding = proceeding ? 0 : stepsWithoutProceeding + 1;
    checked = idle() && (didCheck || checked);
    stepsSinceAbort += aborting() ? 1 : 0;
    long longestWait =
        Math.max(
            3 * Timeouts.SETTLE,
            closing() ? Math.min(options.maxWait(), Timeouts.BRIEF) : options.maxWait());
    if (stepsWithoutProceeding > CLOSING_STEPS
        && now - proceededAt > longestWait + (idle() ? Timeouts.CONFIRM : 0)) {
      String unattended = idle() ? shared.unattended() : null;
      leftInFlight = aborting() ? leftInFlight : unattended;
      abort(
          unattended != null
              ? new StopReason(
                  ("settings stay borrowed for copies of %s that are in"
                          + " flight, and that nobody is running")
                      .formatted(unattended))
              : new StopReason(
                  "nothing could proceed for " + Words.duration((now - proceededAt) / 1000)),
          false);
    }
  }

  /** Asked only when a step has found nothing to do. */
  boolean isOver(Observation seen, boolean didCheck) {
    if (aborting()) {
      // One more step puts back what is no longer needed; unreadable settings get more time.

      return stepsSinceAbort > 1
          && (now - abortedAt > Timeouts.SETTLE
              || loans.all().keySet().stream().noneMatch(key -> loans.isUnsettled(key, seen)));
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
        && repaid
        && now - activeAt >= Timeouts.QUIET
        && !mayRecover
        && !maySetMinIsr;
  }

  RunResult result(Progress progress, Forecast forecast, LastCheck check) {
    SortedMap<PartitionId, WaitReason> skipped = new TreeMap<>();
    SortedMap<PartitionId, WaitReason> held = new TreeMap<>();
    for (PartitionRun run : runState.all()) {
      if (run.reason() != null && run.state() != PartitionRun.State.DONE) {
        (run.state() == PartitionRun.State.SKIPPED ? skipped : held).put(run.id(), run.reason());
      }
    }
    runState.degraded().forEach(stall -> held.put(stall.id(), stall.reason()));
    StopReason why = abortedBy != null ? abortedBy : shortfall(progress, check);
    RunResult.Outcome incomplete = failed ? RunResult.Outcome.FAILED : RunResult.Outcome.STOPPED;
    RunResult.Outcome outcome = why == null ? RunResult.Outcome.COMPLETE : incomplete;
    boolean whole = !aborting() && !closing();
    SortedMap<SettingKey, Loan> owed = Loan.owed(loans.all());
    return new RunResult(
        outcome,
        why,
        whole,
        progress,
        skipped,
        held,
        minIsrs.done(),
        minIsrs.unfinished(),
        owed,
        loans.standing(),
        throttleNeeded(progress, forecast),
        check.unelected(),
        check.unplanned(),
        leftInFlight,
        LeftoverSettings.NONE);
  }

  private static @Nullable Long throttleNeeded(Progress progress, Forecast forecast) {
    return progress.stalls().stream()
            .anyMatch(stall -> stall.cause() == Stall.Cause.OUTGROWS_THROTTLE)
        ? forecast.leastThrottle()
        : null;
  }

  /** Why a run that nothing cut short is still not complete; or null. */
  private @Nullable StopReason shortfall(Progress progress, LastCheck check) {
    if (onlyCancels ? runState.degraded().isEmpty() : progress.done() == progress.partitions()) {
      if (!Loan.owed(loans.all()).isEmpty()) {
        return StopReason.SETTINGS_OWED;
      }
      if (!minIsrs.unfinished().isEmpty()) {
        return closing() ? closedBy : StopReason.MIN_ISR_LEFT;
      }
      return options.direction().isForward() && !check.unplanned().isEmpty()
          ? StopReason.UNPLANNED
          : null;
    }
    if (onlyCancels || progress.waiting() == runState.degraded().size()) {
      return progress.skipped() > 0 ? StopReason.SKIPPED : StopReason.DEGRADED;
    }
    return closing()
        ? closedBy
        : new StopReason(
            "stage " + options.direction().untilStage() + " is done", ExitCause.STOPPED);
  }
}
