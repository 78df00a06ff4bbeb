package kafkarf.rollout.records;

import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import kafkarf.model.SettingKey;
import org.jspecify.annotations.Nullable;

/**
 * A setting that a run has borrowed.
 *
 * @param prior the override to put back, or null if there was none
 * @param ours the values, or in a list the entries, that the run has written or is about to. If
 *     there are none, somebody else's value stands and there is nothing to put back.
 */
public record Loan(@Nullable String prior, Set<String> ours) {
  public Loan {
    ours = Set.copyOf(ours);
  }

  /** Those of the loans that are still to be put back, in order. */
  public static SortedMap<SettingKey, Loan> owed(Map<SettingKey, Loan> loans) {
    SortedMap<SettingKey, Loan> owed = new TreeMap<>(loans);
    owed.values().removeIf(Loan::yielded);
    return owed;
  }

  public boolean yielded() {
    return ours.isEmpty();
  }
}
