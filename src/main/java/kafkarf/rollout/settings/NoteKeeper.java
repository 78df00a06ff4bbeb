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
import kafkarf.rollout.records.NotedRates;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.records.ThrottleList;
import kafkarf.rollout.state.Observation;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a {@link Note} up to date on each topic that a run borrows from, so that another machine
 * can put the settings back.
 *
 * <p>A note is extra entries in a throttled-replicas list, so it is borrowed and put back like any
 * other entries. It changes in the same request as the topic's other settings, which Kafka applies
 * whole or not at all. A broker's rate changes in a separate request, so a rate is set only once a
 * note in force covers it, and some note stays until the last rate is back.
 */
final class NoteKeeper {
  private final BorrowedSettings borrowed;
  private final Observation seen;
  private final Predicate<String> refused;
  private final NotedRates rates;

  /** The notes of borrowed settings that the run's topics are known to have before this step. */
  private final NavigableMap<String, Note> inForce = new TreeMap<>();

  /**
   * The topics that have a note of borrowed settings, or are about to get one, each with the
   * throttled-replicas list that stores the note.
   */
  private final NavigableMap<String, SettingKey> lists = new TreeMap<>();

  /** The topics with a setting that was not read, or whose read cannot be trusted yet. */
  private final Set<String> unsettled = new HashSet<>();

  /**
   * Reads the notes of borrowed settings that the run's topics have now. A keeper serves for only
   * one pass of the run's loop.
   *
   * @param wanted each setting that the run has to borrow or put back, with the values that the
   *     moves need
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
    borrowing.forEach(this::readNote);
  }

  private void readNote(String topic, boolean borrows) {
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

  /**
   * The throttle rates that each topic's note of borrowed settings has to record, so that another
   * machine can put them back: the rates that any plan has changed, and the rates that are about to
   * be set.
   */
  private NotedRates ratesToNote(Map<SettingKey, Set<String>> wanted) {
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
    keys.forEach(key -> earlier.put(key, Optional.ofNullable(NotedRates.plain(originalRate(key)))));
    return new NotedRates(
        written.stream().map(NotedRates::plain).filter(Objects::nonNull).collect(toSet()), earlier);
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
   * Whether a run may change a topic's settings in this step. Every such change also rewrites the
   * note that tells other machines the old values, so it waits while any setting of the topic that
   * a run can borrow has no trusted read.
   */
  boolean mayChange(String topic) {
    return !unsettled.contains(topic);
  }

  /**
   * Whether a broker's throttle rate may be set to a value now. It may once a note of borrowed
   * settings in force covers the change, or if no topic of the run can have a note.
   */
  boolean permitsRate(SettingKey key, String value) {
    String original = originalRate(key);
    return (lists.isEmpty() && unsettled.isEmpty())
        || inForce.values().stream().anyMatch(note -> note.rates().cover(key, value, original));
  }

  /**
   * The throttled-replicas lists that store a note of borrowed settings, or are about to. A note
   * describes its topic's other settings, so the changes to these lists are worked out last.
   */
  Collection<SettingKey> lists() {
    return lists.values();
  }

  /**
   * Works out the entries that runs need in each throttled-replicas list that stores a note of
   * borrowed settings: the throttle entries, and the note itself. Call it after the changes to the
   * other settings have been proposed, since the note describes them.
   *
   * @param entries the throttle entries that the moves need in a list
   * @param after each setting's value once this step's changes are made
   * @param keepsHold whether a topic's note has to record that its min ISR may be lowered to a
   *     value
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
            .filter(this::isSafeFromLateWrite)
            .anyMatch(topic -> lists.containsKey(topic) && !needless.contains(topic));
    if (!ratesAreNoted && borrowed.owesRates()) {
      needless.stream()
          .filter(inForce::containsKey)
          .max(Comparator.comparing(this::isSafeFromLateWrite))
          .ifPresent(needless::remove);
    }
    needless.forEach(topic -> wanted.put(requireNonNull(lists.get(topic)), Set.of()));
    return wanted;
  }

  /** Whether a topic's note is safe from being replaced by a late write. */
  private boolean isSafeFromLateWrite(String topic) {
    return !borrowed.mayLoseNote(topic, seen.now());
  }

  /**
   * The throttle entries that fit in the list beside the note of borrowed settings, leaving out any
   * that somebody else has already put there.
   */
  private Set<String> fitting(SettingKey list, Note note, Set<String> entries) {
    Set<String> present = ThrottleList.parse(borrowed.listWithoutOurs(list, seen));
    present.addAll(note.pairs());
    // Reserve ten characters: with fewer entries the note's checksum changes, and can be longer.
    present.add("0".repeat(10));
    return ThrottleList.fitting(present, entries);
  }

  /**
   * Whether the topic has a setting, besides this throttled-replicas list, that is still to be put
   * back after this step. If so, the topic has to keep its note of borrowed settings.
   */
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

  /** The values or list entries, written by runs, that a setting will have after this step. */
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
