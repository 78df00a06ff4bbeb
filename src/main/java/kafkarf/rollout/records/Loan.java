package kafkarf.rollout.records;

import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import org.jspecify.annotations.Nullable;

/**
 * A setting that has been borrowed.
 *
 * @param prior the override to put back, or null if there was none
 * @param ours the values, or in a list the entries, that runs have written or are about to. If
 *     there are none, somebody else's value stands and there is nothing to put back.
 * @param topicId that of the topic which it was borrowed from, if known
 * @param doubtUntil the time until which a write that was never answered can still land
 */
public record Loan(
    @Nullable String prior, Set<String> ours, @Nullable String topicId, long doubtUntil) {
  public static final long NO_DOUBT = Long.MIN_VALUE;

  public Loan {
    ours = Set.copyOf(ours);
  }

  public Loan(@Nullable String prior, Set<String> ours) {
    this(prior, ours, null, NO_DOUBT);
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

  public boolean inDoubt(long now) {
    return now < doubtUntil;
  }

  public Loan doubtedUntil(long time) {
    return new Loan(prior, ours, topicId, time);
  }

  /** Whether an override is a value of ours, or a list with entries of ours. */
  public boolean showsIn(@Nullable String override) {
    return !Collections.disjoint(ThrottleList.parse(override), ours);
  }

  /** What an override would be once this loan was put back. */
  public @Nullable String takenOutOf(SettingKey key, @Nullable String override) {
    if (!showsIn(override)) {
      return override;
    }
    return key.setting().isList() ? ThrottleList.theirs(override, this) : prior;
  }

  /** Whether it was borrowed from an earlier topic of the same name. */
  public boolean predates(@Nullable Topic topic) {
    return topicId != null && topic != null && topic.id() != null && !topicId.equals(topic.id());
  }

  /**
   * One loan for two that were taken without knowing of each other. The earlier prior value is
   * kept.
   */
  Loan mergedWith(SettingKey key, Loan other) {
    if (yielded() || other.yielded()) {
      return yielded() ? other : this;
    }
    Set<String> both = new HashSet<>(ours);
    both.addAll(other.ours);
    return new Loan(other.takenOutOf(key, prior), both, topicId, doubtUntil);
  }
}
