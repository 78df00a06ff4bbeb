package kafkarf.rollout.state;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.Topic;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.records.Note;
import kafkarf.rollout.records.NotedRates;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.records.ThrottleList;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Note} that a run wrote in a topic's config about what it borrowed, converted to the
 * records that the run would have kept. With these, another machine can put the settings back.
 *
 * @param settings the records of the topic's borrowed settings that still have the values that the
 *     run wrote
 * @param unsure the throttled-replicas lists in which a run's entries cannot be told from somebody
 *     else's
 */
public record NotedTopic(
    String name,
    NotedRates rates,
    Map<SettingKey, SettingRecord> settings,
    Set<SettingKey> unsure) {

  /**
   * Reads the note in a topic's config. Returns null if the topic has no note. A note that only a
   * later release can read gives a result with no settings, and with its list marked as unsure.
   *
   * @param own gives the override of each of the topic's settings
   */
  public static @Nullable NotedTopic of(Topic topic, Function<SettingKey, @Nullable String> own) {
    Note note = Note.on(topic.name(), own);
    Map<SettingKey, SettingRecord> settings = new HashMap<>();
    Set<SettingKey> unsure = new TreeSet<>();
    for (Setting list : Setting.LISTS) {
      SettingKey key = new SettingKey(list, topic.name());
      Set<String> entries = ThrottleList.parse(own.apply(key));
      boolean told = note == null || addList(key, entries, note, topic, settings);
      if (!told || entries.stream().anyMatch(Note::isNewerPair)) {
        unsure.add(key);
      }
    }
    if (note == null) {
      return unsure.isEmpty()
          ? null
          : new NotedTopic(topic.name(), NotedRates.NONE, Map.of(), unsure);
    }
    Note.MinIsr hold = note.minIsr();
    if (hold != null) {
      settings.put(
          new SettingKey(Setting.MIN_ISR, topic.name()),
          record(
              hold.own() ? Integer.toString(hold.before()) : null,
              Set.of(Integer.toString(hold.held())),
              topic));
    }
    if (note.unclean() != null) {
      settings.put(
          new SettingKey(Setting.UNCLEAN_ELECTION, topic.name()),
          record(note.unclean() == Note.UncleanWas.OWN ? "true" : null, Set.of("false"), topic));
    }
    // A value that somebody has changed since the run wrote it is theirs, and is not put back.
    settings.entrySet().removeIf(each -> !each.getValue().showsIn(own.apply(each.getKey())));
    return new NotedTopic(topic.name(), note.rates(), settings, unsure);
  }

  /**
   * Works out which entries of one throttled-replicas list a run has added, and records them in
   * {@code settings} so that they can be taken out again. It goes by the count and checksum that
   * the run left on the topic. Returns false if no entries match those; then only the pairs that
   * store the run's {@link Note} are recorded.
   */
  private static boolean addList(
      SettingKey key,
      Set<String> all,
      Note note,
      Topic topic,
      Map<SettingKey, SettingRecord> settings) {
    Note.Entries noted = note.lists().getOrDefault(key.setting(), Note.Entries.of(List.of(), null));
    List<String> rest = new ArrayList<>(all);
    rest.removeIf(Note::isPair);
    List<String> ours = all.contains(ThrottleList.EVERYTHING) ? List.of() : noted.in(rest);
    Set<String> written = new HashSet<>(ours == null ? List.of() : ours);
    all.stream().filter(Note::isPair).forEach(written::add);
    rest.removeAll(written);
    String original =
        rest.isEmpty() && noted.was() != Note.ListWas.EMPTY ? null : String.join(",", rest);
    settings.put(key, record(original, written, topic));
    return ours != null;
  }

  private static SettingRecord record(@Nullable String original, Set<String> written, Topic topic) {
    return new SettingRecord(original, written, topic.id(), SettingRecord.NO_DOUBT, null);
  }

  /**
   * Whether the local records already contain this very note of borrowed settings, so that it tells
   * nothing new.
   */
  boolean isRecordedIn(Loans loans) {
    for (var each : settings.entrySet()) {
      SettingRecord known = loans.settings().get(each.getKey());
      if (known == null
          || each.getValue().written().stream()
              .anyMatch(entry -> Note.isPair(entry) && !known.written().contains(entry))) {
        return false;
      }
    }
    return !settings.isEmpty() && outdatedIn(loans).isEmpty();
  }

  /**
   * The settings whose local records this note of borrowed settings replaces: records from an
   * earlier topic of the same name, and records that mistook a write by a run on another machine
   * for an operator's override.
   */
  Set<SettingKey> outdatedIn(Loans loans) {
    Set<SettingKey> outdated = new HashSet<>();
    settings.forEach(
        (key, noted) -> {
          SettingRecord known = loans.settings().get(key);
          if (known != null
              && (known.overridden()
                  || (known.topicId() != null
                      && noted.topicId() != null
                      && !known.topicId().equals(noted.topicId())))) {
            outdated.add(key);
          }
        });
    return outdated;
  }

  /**
   * Whether some broker has a throttle rate that this note of borrowed settings accounts for and
   * the local records lack. That happens when a run on another machine sets a rate under a note
   * that was written from here.
   */
  boolean explainsARate(Loans loans, Function<SettingKey, @Nullable SettingValue> trusted) {
    for (var rate : rates.earlier().entrySet()) {
      SettingValue now =
          loans.settings().containsKey(rate.getKey()) ? null : trusted.apply(rate.getKey());
      String value = now == null ? null : now.own();
      if (value != null
          && rates.written().contains(value)
          && !value.equals(rate.getValue().orElse(null))) {
        return true;
      }
    }
    return false;
  }
}
