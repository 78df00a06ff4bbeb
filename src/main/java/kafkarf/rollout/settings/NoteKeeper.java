package kafkarf.rollout.settings;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.rollout.records.Note;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.records.ThrottleList;
import kafkarf.rollout.state.Observation;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a {@link Note} on each topic that a run borrows from. The note is more entries of a list,
 * so it is borrowed and put back as they are. It changes in the same request as the topic's other
 * settings, which Kafka applies whole or not at all. A rate belongs to another request, so it is
 * set only once a note in force covers it, and some note stays until the last rate is back.
 */
final class NoteKeeper {
  private final BorrowedSettings borrowed;
  private final Observation seen;
  private final Predicate<String> refused;
  private final Note.Rates rates;

  /** The notes that the run's topics are known to have before this step. */
  private final NavigableMap<String, Note> inForce = new TreeMap<>();

  /** The topics that have a note, or are to get one, each with the list for it. */
  private final NavigableMap<String, SettingKey> lists = new TreeMap<>();

  private final Set<String> unsettled = new HashSet<>();

  /**
   * Serves for one step.
   *
   * @param wanted each setting that the run has to see to, with what the moves need of it
   * @param refused the topics whose lists the cluster will not let this run change
   */
  NoteKeeper(
      BorrowedSettings borrowed,
      Map<SettingKey, Set<String>> wanted,
      Predicate<String> refused,
      Observation seen) {
    this.borrowed = borrowed;
    this.seen = seen;
    this.refused = refused;
    rates = ratesToNote(wanted);
    Map<String, Boolean> borrowing = new HashMap<>();
    wanted.forEach(
        (key, values) -> {
          if (!key.setting().isRate()) {
            borrowing.merge(key.owner(), !values.isEmpty(), Boolean::logicalOr);
          }
        });
    borrowing.forEach(this::look);
  }

  private void look(String topic, boolean borrows) {
    Map<SettingKey, SettingValue> values = new HashMap<>();
    Setting.OF_TOPICS.forEach(
        setting ->
            values.compute(
                new SettingKey(setting, topic), (key, none) -> borrowed.current(key, seen)));
    if (values.size() < Setting.OF_TOPICS.size()) {
      unsettled.add(topic);
      return;
    }
    Function<SettingKey, @Nullable String> own = key -> requireNonNull(values.get(key)).own();
    Note note = Note.on(topic, own);
    if (note != null) {
      inForce.put(topic, note);
    }
    SettingKey list = ThrottleList.forNote(topic, own);
    if (list != null && (note != null || (borrows && !refused.test(topic)))) {
      lists.put(topic, list);
    }
  }

  /** Those that are recorded, by any plan, and those that are about to be set. */
  private Note.Rates ratesToNote(Map<SettingKey, Set<String>> wanted) {
    Set<String> written = new HashSet<>();
    Set<SettingKey> keys = new HashSet<>();
    borrowed
        .recordedRates()
        .forEach(
            (key, record) -> {
              written.addAll(record.written());
              keys.add(key);
            });
    wanted.forEach(
        (key, values) -> {
          if (key.setting().isRate() && !values.isEmpty() && borrowed.current(key, seen) != null) {
            written.addAll(BorrowedSetting.lowest(values));
            keys.add(key);
          }
        });
    Map<SettingKey, Optional<String>> earlier = new HashMap<>();
    keys.forEach(key -> earlier.put(key, Optional.ofNullable(Note.Rates.plain(originalRate(key)))));
    return new Note.Rates(
        written.stream().map(Note.Rates::plain).filter(Objects::nonNull).collect(toSet()), earlier);
  }

  private @Nullable String originalRate(SettingKey key) {
    SettingValue original = borrowed.original(key, seen);
    SettingRecord record = borrowed.get(key).record();
    if (original != null) {
      return original.own();
    }
    return record == null ? null : record.original();
  }

  /**
   * Whether a topic's settings can change in this step: its note can only be written if all of them
   * are known.
   */
  boolean mayChange(String topic) {
    return !unsettled.contains(topic);
  }

  /**
   * Whether a rate may be given a value: a note covers that, or no topic of the run can have one.
   */
  boolean permitsRate(SettingKey key, String value) {
    String original = originalRate(key);
    return (lists.isEmpty() && unsettled.isEmpty())
        || inForce.values().stream().anyMatch(note -> note.rates().cover(key, value, original));
  }

  /**
   * The lists that hold a note, or are to. They change after the other settings of their topics.
   */
  Collection<SettingKey> lists() {
    return lists.values();
  }

  /**
   * What each of those lists is to have, once the other settings have been seen to.
   *
   * @param entries what the moves need of a list
   * @param after each setting's value once this step's changes are made
   * @param keepsHold whether a topic that may be held at a value has to remember so
   */
  Map<SettingKey, Set<String>> withNotes(
      Function<SettingKey, Set<String>> entries,
      Map<SettingKey, SettingValue> after,
      BiPredicate<String, Integer> keepsHold) {
    Map<SettingKey, Set<String>> wanted = new LinkedHashMap<>();
    Set<String> needless = new TreeSet<>();
    lists.forEach(
        (topic, list) -> {
          Note note = noteOn(list, entries.apply(list), after, keepsHold);
          Set<String> fitting = fitting(list, note, entries.apply(list));
          Set<String> all = new LinkedHashSet<>(noteOn(list, fitting, after, keepsHold).pairs());
          all.addAll(fitting);
          wanted.put(list, all);
          if (entries.apply(list).isEmpty() && note.lowestHold() == null && !borrowsBesides(list)) {
            needless.add(topic);
          }
        });
    boolean ratesAreNoted =
        inForce.keySet().stream()
            .anyMatch(topic -> lists.containsKey(topic) && !needless.contains(topic));
    if (!ratesAreNoted && borrowed.owesRates()) {
      needless.stream().filter(inForce::containsKey).findFirst().ifPresent(needless::remove);
    }
    needless.forEach(topic -> wanted.put(requireNonNull(lists.get(topic)), Set.of()));
    return wanted;
  }

  /**
   * Those of the entries that the list has room for beside the note, and does not have from
   * somebody else.
   */
  private Set<String> fitting(SettingKey list, Note note, Set<String> entries) {
    Set<String> present = ThrottleList.parse(borrowed.listWithoutOurs(list, seen));
    present.addAll(note.pairs());
    // With fewer entries the note's checksum changes, and can be longer.
    present.add("0".repeat(10));
    return ThrottleList.fitting(present, entries);
  }

  /** Whether another setting of the list's topic is still borrowed after this step. */
  private boolean borrowsBesides(SettingKey list) {
    return Setting.OF_TOPICS.stream()
        .filter(setting -> setting != list.setting())
        .anyMatch(
            setting ->
                borrowed.get(new SettingKey(setting, list.owner())).staysBorrowed(seen.now()));
  }

  private Note noteOn(
      SettingKey list,
      Set<String> entries,
      Map<SettingKey, SettingValue> after,
      BiPredicate<String, Integer> keepsHold) {
    String topic = list.owner();
    Map<Setting, Note.Entries> added = new EnumMap<>(Setting.class);
    for (Setting side : Setting.LISTS) {
      SettingKey key = new SettingKey(side, topic);
      Set<String> ours = key.equals(list) ? entries : oursIn(key, after);
      if (key.equals(list) || !ours.isEmpty()) {
        added.put(side, Note.Entries.of(ours, borrowed.listWithoutOurs(key, seen)));
      }
    }
    Note.MinIsr hold = holdOn(new SettingKey(Setting.MIN_ISR, topic), after);
    Note before = inForce.get(topic);
    Integer lowestHold =
        Stream.of(hold == null ? null : hold.held(), before == null ? null : before.lowestHold())
            .filter(Objects::nonNull)
            .min(Comparator.naturalOrder())
            .filter(value -> keepsHold.test(topic, value))
            .orElse(null);
    return new Note(
        hold, lowestHold, uncleanOn(UncleanElections.keyOf(topic), after), added, rates);
  }

  /** What a setting will hold of the values that runs have written. */
  private Set<String> oursIn(SettingKey key, Map<SettingKey, SettingValue> after) {
    SettingRecord record = borrowed.get(key).record();
    SettingValue value = after.containsKey(key) ? after.get(key) : borrowed.current(key, seen);
    Set<String> ours = ThrottleList.parse(value == null ? null : value.own());
    ours.retainAll(record == null ? Set.of() : record.written());
    return ours;
  }

  private Note.@Nullable MinIsr holdOn(SettingKey key, Map<SettingKey, SettingValue> after) {
    Set<String> held = oursIn(key, after);
    if (held.isEmpty()) {
      return null;
    }
    String original = requireNonNull(borrowed.get(key).record()).original();
    return new Note.MinIsr(
        Integer.parseInt(held.iterator().next()),
        new SettingValue(original, seen.setting(key).inherited()).minIsr(),
        original != null);
  }

  private Note.@Nullable UncleanWas uncleanOn(SettingKey key, Map<SettingKey, SettingValue> after) {
    if (oursIn(key, after).isEmpty()) {
      return null;
    }
    return requireNonNull(borrowed.get(key).record()).original() == null
        ? Note.UncleanWas.INHERITED
        : Note.UncleanWas.OWN;
  }
}
