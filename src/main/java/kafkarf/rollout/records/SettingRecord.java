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
 * What is recorded of a setting that has been borrowed.
 *
 * @param original the override to put back, or null if there was none
 * @param written the values, or in a list the entries, that runs have written or are about to. If
 *     there are none, somebody else has overridden it, and there is nothing to put back.
 * @param topicId that of the topic which it was borrowed from, if known
 * @param doubtUntil the time until which a write that was never answered can still land
 * @param lastConfirmed for a rate that has several {@code written} values, the latest that the
 *     cluster confirmed
 */
public record SettingRecord(
    @Nullable String original,
    Set<String> written,
    @Nullable String topicId,
    long doubtUntil,
    @Nullable String lastConfirmed) {
  public static final long NO_DOUBT = Long.MIN_VALUE;

  public SettingRecord {
    written = Set.copyOf(written);
    lastConfirmed =
        lastConfirmed != null && written.size() > 1 && written.contains(lastConfirmed)
            ? lastConfirmed
            : null;
  }

  public SettingRecord(@Nullable String original, Set<String> written) {
    this(original, written, null, NO_DOUBT, null);
  }

  /** Those that nobody has overridden, in order. */
  public static SortedMap<SettingKey, SettingRecord> toPutBack(
      Map<SettingKey, SettingRecord> records) {
    SortedMap<SettingKey, SettingRecord> rest = new TreeMap<>(records);
    rest.values().removeIf(SettingRecord::overridden);
    return rest;
  }

  public boolean overridden() {
    return written.isEmpty();
  }

  public boolean inDoubt(long now) {
    return now < doubtUntil;
  }

  public SettingRecord doubtedUntil(long time) {
    return new SettingRecord(original, written, topicId, time, lastConfirmed);
  }

  public SettingRecord confirmedAs(@Nullable String value) {
    return new SettingRecord(original, written, topicId, doubtUntil, value);
  }

  /**
   * The value that a rate was last given. Where that was not recorded, any that was written has to
   * do.
   */
  public String lastWritten() {
    return lastConfirmed != null ? lastConfirmed : Collections.min(written);
  }

  /** Whether an override is a value that was written, or a list with entries that were. */
  public boolean showsIn(@Nullable String override) {
    return !Collections.disjoint(ThrottleList.parse(override), written);
  }

  /** What an override would be once this was put back. */
  public @Nullable String takenOutOf(SettingKey key, @Nullable String override) {
    if (!showsIn(override)) {
      return override;
    }
    return key.setting().isList() ? ThrottleList.without(override, this) : original;
  }

  /** Whether it is a list that has been given a note, and no entry that throttles anything. */
  public boolean isOnlyANote() {
    return !overridden() && written.stream().allMatch(Note::isPair);
  }

  /** Whether it was borrowed from an earlier topic of the same name. */
  public boolean predates(@Nullable Topic topic) {
    return topicId != null && topic != null && topic.id() != null && !topicId.equals(topic.id());
  }

  /**
   * One record for two that were made without knowing of each other. The earlier original is kept.
   */
  public SettingRecord mergedWith(SettingKey key, SettingRecord other) {
    if (overridden() || other.overridden()) {
      return overridden() ? other : this;
    }
    Set<String> both = new HashSet<>(written);
    both.addAll(other.written);
    return new SettingRecord(
        other.takenOutOf(key, original), both, topicId, doubtUntil, lastConfirmed);
  }
}
