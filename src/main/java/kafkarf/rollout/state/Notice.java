package kafkarf.rollout.state;

import kafkarf.message.Reason;
import kafkarf.model.PartitionId;
import kafkarf.model.settings.SettingKey;
import kafkarf.plan.guard.MinIsrGuard;
import org.jspecify.annotations.Nullable;

/** What a run tells the operator as it goes, apart from why a partition waits. */
public sealed interface Notice extends Reason {
  /** Those that need no detail. */
  enum Plain implements Notice {
    CANARY_DONE,
    TIME_UP_FINISHING,
    TIME_UP_CANCELLING,
    PAUSING,
    NOTHING_MORE_FITS,
    MAKING_WAY,
    CLEARING_ELR,
    ELR_NOT_CLEARED
  }

  record Adjusted(long throttle, int maxPartitions, int maxPerBroker, int maxDiskPercent)
      implements Notice {}

  record LandedElsewhere(int broker, String path, String chosen) implements Notice {}

  record InStage(int stage) implements Notice {}

  record RoundDone(int round) implements Notice {}

  record Retrying(Reason problem) implements Notice {}

  record Holding(String topic, int value) implements Notice {}

  record PuttingBack(String topic, int value) implements Notice {}

  record MinIsrSet(String topic, int value) implements Notice {}

  record MinIsrInherited(String topic, int value) implements Notice {}

  record MinIsrWaits(String topic, MinIsrGuard.Obstacle obstacle) implements Notice {}

  record UncleanOff(String topic) implements Notice {}

  record UncleanStaysOff(PartitionId partition, int broker) implements Notice {}

  record RateKept(SettingKey key, String value) implements Notice {}

  record SettingRemoved(SettingKey key) implements Notice {}

  record EntriesRemoved(SettingKey key) implements Notice {}

  record SettingTakenOver(SettingKey key, @Nullable String value) implements Notice {}

  record SettingOfRecreatedTopic(SettingKey key, @Nullable String value) implements Notice {}

  record Borrowed(SettingKey key) implements Notice {}

  record Returned(SettingKey key) implements Notice {}

  record WriteInDoubt(SettingKey key) implements Notice {}

  record WrittenOff(SettingKey key) implements Notice {}

  record TakingOverLoans(String plan, int settings) implements Notice {}
}
