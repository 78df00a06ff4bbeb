package kafkarf.rollout.settings;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import kafkarf.model.Setting;
import kafkarf.model.SettingChange;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.Timeouts;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.records.PlanNeeds;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.records.ThrottleList;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Events;
import kafkarf.rollout.state.Failure;
import kafkarf.rollout.state.Observation;
import org.jspecify.annotations.Nullable;

/**
 * Tracks every {@link BorrowedSetting} of a cluster that a run knows of, which of them this run has
 * to put back, and the writes proposed in the current step.
 */
public final class BorrowedSettings {
  /**
   * Who borrowed a setting that this run has to put back. EARLIER_RUN and OTHER_PLAN become
   * THIS_RUN once the record has been compared with the cluster.
   */
  enum Origin {
    THIS_RUN,
    EARLIER_RUN,
    OTHER_PLAN
  }

  private final Map<SettingKey, BorrowedSetting> settings = new HashMap<>();
  private final Map<SettingKey, Origin> owned = new HashMap<>();
  private final Map<SettingKey, Long> writtenAt = new HashMap<>();
  private final List<SettingChange> changes = new ArrayList<>();
  private final Events events;
  private boolean doubtReported;

  public BorrowedSettings(Events events) {
    this.events = events;
  }

  /**
   * Loads the borrowed settings from a plan's records, for a caller that only interprets reads of
   * the cluster and changes nothing.
   */
  public static BorrowedSettings recorded(Records records) {
    BorrowedSettings all = new BorrowedSettings(new Events());
    records
        .loans()
        .settings()
        .forEach((key, record) -> all.put(all.get(key).changedElsewhere(record, Long.MIN_VALUE)));
    records.loans().ownedBy(records.plan()).keySet().forEach(all::own);
    return all;
  }

  BorrowedSetting get(SettingKey key) {
    BorrowedSetting known = settings.get(key);
    return known != null ? known : BorrowedSetting.untouched(key);
  }

  /** Whether any run has a record of a setting. */
  public boolean isBorrowed(SettingKey key) {
    return get(key).record() != null;
  }

  void put(BorrowedSetting setting) {
    settings.put(setting.key(), setting);
  }

  static BorrowedSetting.Read read(SettingKey key, Observation seen) {
    Topic topic = key.setting().isRate() ? null : seen.topics().get(key.owner());
    return new BorrowedSetting.Read(
        seen.settings().get(key), seen.now(), topic == null ? null : topic.id());
  }

  /**
   * Takes in what other processes have borrowed, written and put back since this one last saved.
   */
  void takeIn(Loans loans, long now) {
    for (SettingKey key :
        Stream.of(settings, loans.settings(), loans.writtenAt())
            .flatMap(map -> map.keySet().stream())
            .collect(toSet())) {
      SettingRecord record = loans.settings().get(key);
      Long at = loans.writtenAt().get(key);
      boolean written = at != null && !at.equals(writtenAt.put(key, at));
      if (written || !Objects.equals(record, get(key).record())) {
        // The clock of whoever saved it may have been ahead.
        SettingRecord theirs =
            record == null
                ? null
                : record.doubtedUntil(Math.min(record.doubtUntil(), now + Timeouts.LATE_WRITE));
        // Reads can be trusted at once after an old write, unless the setting is still recorded:
        // its process may have died in mid-step.
        put(
            get(key)
                .changedElsewhere(theirs, record == null && at != null ? Math.min(at, now) : now));
      }
    }
    owned.keySet().removeIf(key -> get(key).record() == null);
    writtenAt.values().removeIf(at -> Math.abs(now - at) > Timeouts.LATE_WRITE);
    settings
        .values()
        .removeIf(
            s ->
                s.record() == null
                    && s.standing() == null
                    && s.writes().at() + RecentWrites.MEMORY < now);
  }

  /**
   * The cluster's record of borrowed settings, as this run is to save it. Each proposed write is
   * saved as unanswered ("in doubt"), in case the process dies before the answer comes.
   */
  Loans toSave(Map<String, PlanNeeds> plans, long now) {
    Map<SettingKey, SettingRecord> all = records(settings.keySet());
    long doubt = now + Timeouts.SENDING + Timeouts.LATE_WRITE;
    changes.forEach(
        change -> all.computeIfPresent(change.key(), (key, record) -> record.doubtedUntil(doubt)));
    return new Loans(all, plans, writtenAt);
  }

  private Map<SettingKey, SettingRecord> records(Set<SettingKey> keys) {
    Map<SettingKey, SettingRecord> records = new HashMap<>();
    keys.forEach(key -> records.compute(key, (same, none) -> get(key).record()));
    return records;
  }

  /** The records of the borrowed settings that this run has to put back. */
  public Map<SettingKey, SettingRecord> owned() {
    return records(owned.keySet());
  }

  /** The records of the brokers' throttle rates that any run has to put back. */
  Map<SettingKey, SettingRecord> recordedRates() {
    Map<SettingKey, SettingRecord> rates =
        records(settings.keySet().stream().filter(key -> key.setting().isRate()).collect(toSet()));
    rates.values().removeIf(SettingRecord::overridden);
    return rates;
  }

  boolean owesRates() {
    return recordedRates().keySet().stream().anyMatch(owned::containsKey);
  }

  /**
   * A setting's real value. Null if the value is unknown, or another process has just written to
   * the setting.
   */
  @Nullable SettingValue trusted(SettingKey key, Observation seen, Loans loans) {
    boolean byAnother =
        loans.isFreshlyWritten(key, seen.now())
            && !Objects.equals(loans.writtenAt().get(key), writtenAt.get(key));
    return byAnother ? null : current(key, seen);
  }

  /**
   * The current value of a throttled-replicas list, without the entries that runs have written. If
   * no read can be trusted yet, returns the recorded original value, or null.
   */
  @Nullable String listWithoutOurs(SettingKey key, Observation seen) {
    BorrowedSetting list = get(key);
    SettingRecord record = list.record();
    SettingValue now = current(key, seen);
    if (now == null) {
      return record == null ? null : record.original();
    }
    return record == null ? now.own() : ThrottleList.without(now.own(), record);
  }

  void own(SettingKey key) {
    owned.putIfAbsent(key, Origin.THIS_RUN);
  }

  void inherit(SettingKey key, Origin origin) {
    SettingRecord record = get(key).record();
    if (record != null && owned.putIfAbsent(key, origin) == null) {
      put(
          get(key)
              .withStanding(
                  record.overridden() && origin == Origin.EARLIER_RUN ? record.original() : null));
    }
  }

  void leaveToOtherRunner(SettingKey key) {
    owned.remove(key);
  }

  /**
   * Forgets a temporarily changed setting that no longer needs putting back: its broker is
   * unregistered, or the run's value was replaced while no run was watching. The exception is a
   * throttle rate that an earlier run of this plan set and somebody has since changed: its record
   * stays, so that their value stands, as it would in mid-run.
   */
  void dropIfStale(SettingKey key, Observation seen) {
    SettingRecord record = requireNonNull(get(key).record());
    SettingValue now = current(key, seen);
    Origin origin = owned.get(key);
    boolean stale = seen.isUnregistered(key);
    if (stale) {
      tell(
          key,
          "writing off the "
              + key
              + ", which is gone. If that id is ever used again, check its rates",
          null);
    } else if (origin != Origin.THIS_RUN && now != null && !record.inDoubt(seen.now())) {
      owned.put(key, Origin.THIS_RUN);
      stale =
          (origin == Origin.OTHER_PLAN || !key.setting().isRate())
              ? (!record.showsIn(now.own()) || record.predates(seen.topics().get(key.owner())))
              : now.own() == null;
    }
    if (stale) {
      put(BorrowedSetting.untouched(key).changedElsewhere(null, get(key).writes().at()));
    }
  }

  /**
   * Proposes the config write, if any, that takes a setting toward the wanted value, or back to its
   * original if nothing is wanted; {@link BorrowedSetting#next} decides. Returns the value that
   * will be in force, or null if unknown.
   */
  @Nullable SettingValue change(
      SettingKey key,
      Set<String> wanted,
      BiPredicate<SettingValue, SettingValue> safe,
      Observation seen) {
    BorrowedSetting.Step step = get(key).next(wanted, read(key, seen), safe);
    propose(step.next());
    events.add(step.event());
    if (wanted.isEmpty()
        && !doubtReported
        && step.next().state(seen.now()) == BorrowedSetting.State.IN_DOUBT) {
      doubtReported = true;
      tell(
          key,
          "a change of the "
              + key
              + " was never answered, and can land up to a minute late; watching for that",
          seen.setting(key).own());
    }
    return step.inForce();
  }

  /** Stores a setting's new state, and adds its pending write, if any, to this step's changes. */
  void propose(BorrowedSetting setting) {
    put(setting);
    if (setting.pending() != null) {
      changes.add(new SettingChange(setting.key(), setting.pending().value()));
    }
  }

  public List<SettingChange> proposed() {
    return List.copyOf(changes);
  }

  /**
   * Records the cluster's answers to the proposed changes. A change without a failure was
   * confirmed.
   */
  public void answered(Map<SettingKey, Failure> failures, long now) {
    for (SettingChange change : changes) {
      BorrowedSetting setting = get(change.key());
      Failure failure = failures.get(change.key());
      events.add(failure == null ? requireNonNull(setting.pending()).done() : null);
      put(setting.answered(failure, now));
      writtenAt.put(change.key(), now);
    }
    changes.clear();
  }

  void tell(SettingKey key, String text, @Nullable String value) {
    events.add(get(key).event(Event.Kind.SETTING, text, value));
  }

  /**
   * A setting's real value, allowing for stale reads. Null if the setting was not read, or the read
   * cannot be trusted yet.
   */
  @Nullable SettingValue current(SettingKey key, Observation seen) {
    return settings.containsKey(key)
        ? get(key).believed(read(key, seen))
        : seen.settings().get(key);
  }

  /** Whether the observation shows the setting, but a write to it may still be on its way. */
  public boolean isUnsettled(SettingKey key, Observation seen) {
    return seen.settings().containsKey(key) && current(key, seen) == null;
  }

  /**
   * Whether a setting cannot be changed until a read can be trusted. A topic's setting waits for
   * reads of all that topic's settings, because one note of borrowed settings records them all.
   */
  public boolean awaitsRead(SettingKey key, Observation seen) {
    return key.setting().isRate()
        ? isUnsettled(key, seen)
        : Setting.OF_TOPICS.stream()
            .anyMatch(setting -> isUnsettled(new SettingKey(setting, key.owner()), seen));
  }

  /**
   * Whether a write to one of a topic's throttled-replicas lists was never answered, and can still
   * land. It would put its own note of borrowed settings in place of any that is written meanwhile.
   */
  boolean mayLoseNote(String topic, long now) {
    return Setting.LISTS.stream()
        .anyMatch(
            list -> get(new SettingKey(list, topic)).state(now) == BorrowedSetting.State.IN_DOUBT);
  }

  /**
   * Whether the brokers have caught up with our writes: of the settings that runs have changed,
   * none that the observation includes still shows a stale value.
   */
  public boolean isUpToDate(Observation seen) {
    return settings.keySet().stream()
        .allMatch(key -> Objects.equals(current(key, seen), seen.settings().get(key)));
  }

  /**
   * The value that a setting would have if no run had borrowed it. Null if that cannot be told now.
   */
  @Nullable SettingValue original(SettingKey key, Observation seen) {
    SettingValue now = current(key, seen);
    SettingValue read = seen.settings().get(key);
    SettingRecord record = get(key).record();
    // While a write is unsettled the read may show an earlier hold, which the record no longer
    // lists.
    return read != null
            && record != null
            && !record.overridden()
            && (now == null || now.own() == null || record.showsIn(now.own()))
        ? new SettingValue(record.original(), read.inherited())
        : now;
  }

  /**
   * A topic's settings as they are when no run has borrowed them. Just after one is put back, a
   * read may still show the borrowed value.
   */
  public TopicSettings unborrowed(String topic, Observation seen) {
    return TopicSettings.of(
        setting -> {
          SettingKey key = new SettingKey(setting, topic);
          return requireNonNullElse(original(key, seen), seen.setting(key)).effective();
        });
  }

  /**
   * The brokers' throttle rates that somebody else has set, and that stay in force after the run.
   */
  public SortedMap<SettingKey, String> standingRates() {
    SortedMap<SettingKey, String> rates = new TreeMap<>();
    settings.values().stream()
        .filter(s -> s.key().setting().isRate())
        .forEach(s -> rates.compute(s.key(), (key, none) -> s.standing()));
    return rates;
  }

  /** Whether a borrowed setting shows somebody else's value. */
  boolean isOverridden(SettingKey key, Observation seen) {
    SettingRecord record = get(key).record();
    SettingValue now = current(key, seen);
    return record != null
        && now != null
        && now.own() != null
        && (record.overridden() || get(key).isSomebodyElses(now.own(), seen.now()));
  }

  /**
   * The borrowed throttle rates that somebody else has set to another value, as far as is known,
   * each with that value.
   */
  public Map<SettingKey, String> overriddenRates(Observation seen) {
    Map<SettingKey, String> rates = new HashMap<>();
    for (var each : owned().entrySet()) {
      SettingKey key = each.getKey();
      SettingValue now = key.setting().isRate() ? current(key, seen) : SettingValue.UNSET;
      String value = now == null ? each.getValue().original() : now.own();
      if (value != null
          && (each.getValue().overridden()
              || (now != null && get(key).isSomebodyElses(value, seen.now())))) {
        rates.put(key, value);
      }
    }
    return rates;
  }

  /**
   * The entries of a throttled-replicas list, apart from those that this run has to take out again.
   * Null if the list was not read, or the read cannot be trusted yet.
   */
  public @Nullable Set<String> otherEntries(SettingKey key, Observation seen) {
    SettingValue now = current(key, seen);
    SettingRecord record = owned.containsKey(key) ? get(key).record() : null;
    return now == null
        ? null
        : ThrottleList.parse(record == null ? now.own() : ThrottleList.without(now.own(), record));
  }
}
