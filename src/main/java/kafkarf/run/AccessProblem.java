package kafkarf.run;

import java.util.List;
import kafkarf.message.Reason;
import kafkarf.model.settings.SettingKey;

/** What the cluster does not let this user do, or does not tell. */
public sealed interface AccessProblem extends Reason {
  /** Those that need no detail. */
  enum Plain implements AccessProblem {
    MAY_NOT_REASSIGN,
    RATES_UNREADABLE,
    GO_UNTHROTTLED,
    LEAVE_MIN_ISR
  }

  record TopicSettingsUnreadable(List<String> topics) implements AccessProblem {}

  record MayNotAlterTopic(SettingKey key, String message) implements AccessProblem {}

  record MayNotAlterBroker(SettingKey key, String message) implements AccessProblem {}

  record ChangeForbidden(SettingKey key, String message, Plain cure) implements AccessProblem {}

  record RatesHidden(List<Integer> brokers) implements AccessProblem {}

  // Planning goes on without these, and only warns.
  record MovesUnknown(Reason problem) implements AccessProblem {}

  record SettingsUnknown(List<String> topics) implements AccessProblem {}

  record MinIsrDiffers(List<Integer> values) implements AccessProblem {}

  record SizesUnknown(List<Integer> brokers) implements AccessProblem {}
}
