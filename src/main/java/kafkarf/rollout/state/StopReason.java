package kafkarf.rollout.state;

import java.util.List;
import kafkarf.message.Reason;
import kafkarf.model.PartitionId;
import kafkarf.model.settings.SettingKey;

/** Why a run ended before everything was done and put back. */
public sealed interface StopReason extends Reason {
  /** Those that need no detail. */
  enum Plain implements StopReason {
    INTERRUPTED,
    TAKEN_OVER,
    ROLLING_BACK,
    TIME_UP,
    NO_TIME_LEFT,
    PAUSED,
    ADJUSTED,
    SKIPPED,
    DEGRADED,
    UNPLANNED,
    SETTINGS_OWED,
    MIN_ISR_LEFT,
    LEFTOVERS,
    RECORD_DAMAGED
  }

  record StageDone(int stage) implements StopReason {}

  record StaysUndone(List<String> topics) implements StopReason {}

  /** Settings stay borrowed for the copies of a plan that nobody is running. */
  record LeftInFlight(String plan) implements StopReason {}

  record Stuck(long seconds) implements StopReason {}

  record UndoneByOthers(PartitionId id) implements StopReason {}

  /** The cluster cannot be read, or is another one. */
  record ClusterLost(Reason problem) implements StopReason {}

  record CannotChange(SettingKey key, String message) implements StopReason {}

  record CannotCancel(PartitionId id, String message) implements StopReason {}

  record CannotReassign(PartitionId id, String message) implements StopReason {}
}
