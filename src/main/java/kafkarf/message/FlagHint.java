package kafkarf.message;

import java.util.List;

/** What a reader or an adapter has to say that names one of our flags. */
public sealed interface FlagHint extends Reason {
  /** Those that need no detail. */
  enum Plain implements FlagHint {
    PASS_TO_SNAPSHOT,
    PASS_TO_POLICY,
    TAKE_SNAPSHOT_AGAIN,
    RACK_FORMS,
    PASS_TO_DESCRIBE,
    CHECK_CREDENTIALS,
    CHECK_REACHABLE,
    SEE_CLIENT_LOG,
    TURN_ON_TLS,
    GIVE_BROKER_ADDRESS,
    CHECK_ADDRESS,
    CHECK_ADDRESS_AND_BROKERS,
    CHECK_CLIENT_SETTINGS,
    CHOOSE_WRITABLE_FOLDER,
    CHOOSE_EMPTY_FOLDER,
    CHOOSE_OTHER_FOLDER,
    CHOOSE_OTHER_NAME,
    KEEP_OTHER_PLAN
  }

  record BadAddress(String shown) implements FlagHint {}

  record BadInlineRacks(String detail) implements FlagHint {}

  record ExecuteEditedFile(String file) implements FlagHint {}

  record RunbookKept(String folder, List<String> topics) implements FlagHint {}
}
