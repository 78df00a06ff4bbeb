package kafkarf.app;

import java.util.List;
import kafkarf.message.Reason;

/** What describe text or a snapshot cannot show about a plan. */
public sealed interface Unseen extends Reason {
  /** Those that need no detail. */
  enum Plain implements Unseen {
    NOW,
    WHICH_CLUSTER,
    RATES,
    LISTS,
    MOVES,
    INHERITANCE
  }

  record MinIsr(List<String> topics) implements Unseen {}

  record Topics(List<String> topics) implements Unseen {}
}
