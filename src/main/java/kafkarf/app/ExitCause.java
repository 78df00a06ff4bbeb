package kafkarf.app;

import kafkarf.rollout.RunResult;
import kafkarf.rollout.state.StopReason;
import org.jspecify.annotations.Nullable;

/** Why a plan is not finished, as far as a scheduler cares. The names appear in JSON output. */
public enum ExitCause {
  /** Not started, or on its way. */
  UNFINISHED,
  /** As the operator asked. */
  STOPPED,
  /** It needs the cluster to recover, or somebody to act. */
  STUCK,
  /** Its runner was ended, and another can go on at once. */
  INTERRUPTED,
  ROLLED_BACK;

  /** Null unless the run has stopped short. */
  public static @Nullable ExitCause of(RunResult result) {
    StopReason why = result.why();
    if (result.outcome() != RunResult.Outcome.STOPPED) {
      return null;
    }
    if (why instanceof StopReason.Plain plain) {
      return switch (plain) {
        case INTERRUPTED -> INTERRUPTED;
        case ROLLING_BACK -> ROLLED_BACK;
        case TAKEN_OVER, TIME_UP, NO_TIME_LEFT, PAUSED, ADJUSTED -> STOPPED;
        case SKIPPED, DEGRADED, UNPLANNED, SETTINGS_OWED, MIN_ISR_LEFT, LEFTOVERS, RECORD_DAMAGED ->
            STUCK;
      };
    }
    if (why instanceof StopReason.StaysUndone) {
      return ROLLED_BACK;
    }
    return why instanceof StopReason.StageDone ? STOPPED : STUCK;
  }
}
