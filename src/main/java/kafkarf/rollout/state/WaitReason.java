package kafkarf.rollout.state;

import java.util.List;
import kafkarf.message.Reason;
import kafkarf.model.PartitionId;
import kafkarf.model.settings.SettingKey;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.MinIsrGuard;
import kafkarf.plan.guard.Violation;

/**
 * Why a partition is held, stalled or skipped. None names that partition, so that equal reasons of
 * many partitions make one event.
 */
public sealed interface WaitReason extends Reason {
  /** Those that need no detail. */
  enum Plain implements WaitReason {
    TOPIC_RECREATED,
    SETTINGS_UNREADABLE,
    OTHER_REASSIGNMENT,
    WOULD_LAND_LATE,
    MOVES_COME_FIRST,
    MIN_ISR_NOT_SET_YET,
    MIN_ISR_ON_LOAN
  }

  record Stalled(Stall.Cause cause, int broker) implements WaitReason {}

  record Drifted(Violation.Detail detail) implements WaitReason {}

  record Guarded(Guard guard, Violation.Detail detail) implements WaitReason {}

  record NewReplicaLags(List<Integer> brokers) implements WaitReason {}

  record RestoredReplicaLags(List<Integer> brokers) implements WaitReason {}

  record NeighbourUnderMinIsr(PartitionId neighbour, int broker) implements WaitReason {}

  record DiskTooFull(int broker, int percent) implements WaitReason {}

  record SettingUnavailable(SettingKey key) implements WaitReason {}

  record ThrottleListFull(SettingKey key) implements WaitReason {}

  record HoldBlocked(String topic, MinIsrGuard.Obstacle obstacle, HoldFor holdFor)
      implements WaitReason {}

  record HoldNotInForce(String topic, HoldFor holdFor) implements WaitReason {}

  record MinIsrFirst(String topic, WaitReason why) implements WaitReason {}

  record MinIsrBlocked(MinIsrGuard.Obstacle obstacle) implements WaitReason {}

  /** What needs a hold. */
  enum HoldFor implements Reason {
    COPY,
    DROP
  }

  record DirectoryRefused(int broker, String message) implements WaitReason {}

  record Refused(String message) implements WaitReason {}

  record KeepsRefusing(String message) implements WaitReason {}
}
