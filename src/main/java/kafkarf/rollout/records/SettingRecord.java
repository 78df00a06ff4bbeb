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
 * The stored record of one borrowed setting: the value to put back, and what runs have written in
 * its place.
 *
 * @param original the override to put back, or null if there was none
 * @param written the values, or for a list the entries, that runs have written or are about to
 *     write. Empty if somebody else has overridden the setting, so that there is nothing to put
 *     back.
 * @param topicId the id of the topic that the setting was borrowed from, if known
 * @param doubtUntil the time until which a write that was never answered can still be applied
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

  /**
   * The records that have something to put back, because nobody else has overridden their settings.
   * Sorted by key.
   */
  public static SortedMap<SettingKey, SettingRecord> toPutBack(
      Map<SettingKey, SettingRecord> records) {
    SortedMap<SettingKey, SettingRecord> rest = new TreeMap<>(records);
    rest.values().removeIf(SettingRecord::overridden);
    return rest;
  }

  public boolean overridden() {
    return written.isEmpty();
  }

  /** Whether a write to the setting was never answered, and can still be applied. */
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
   * The value that a run last gave a throttle rate. If the record does not say which was last,
   * returns one of the written values.
   */
  public String lastWritten() {
    return lastConfirmed != null ? lastConfirmed : Collections.min(written);
  }

  /**
   * Whether a setting's override still has something that a run wrote: a written value or, for a
   * list, any written entry.
   */
  public boolean showsIn(@Nullable String override) {
    return !Collections.disjoint(ThrottleList.parse(override), written);
  }

  /**
   * Undoes the runs' writes in a config override: returns the original value or, for a
   * throttled-replicas list, the list without their entries. An override that has nothing a run
   * wrote is returned unchanged.
   */
  public @Nullable String takenOutOf(SettingKey key, @Nullable String override) {
    if (!showsIn(override)) {
      return override;
    }
    return key.setting().isList() ? ThrottleList.without(override, this) : original;
  }

  /**
   * Whether this is the record of a throttled-replicas list in which runs have throttled nothing,
   * and have only stored the {@link Note} that tells other machines what is borrowed.
   */
  public boolean isOnlyANote() {
    return !overridden() && written.stream().allMatch(Note::isPair);
  }

  /**
   * Whether the setting was borrowed from an earlier topic of the same name, which has since been
   * deleted and recreated.
   */
  public boolean predates(@Nullable Topic topic) {
    return topicId != null && topic != null && topic.id() != null && !topicId.equals(topic.id());
  }

  /**
   * Merges two records of one setting, made by runs that did not know of each other. The earlier
   * original is kept: if this record's original is a value that the other run wrote, the other
   * record's original replaces it.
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
