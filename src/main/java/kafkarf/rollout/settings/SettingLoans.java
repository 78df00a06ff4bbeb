package kafkarf.rollout.settings;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kafkarf.model.SettingChange;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.rollout.records.Loan;
import kafkarf.rollout.records.RunRecord;
import kafkarf.rollout.records.ThrottleList;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Events;
import kafkarf.rollout.state.Notice;
import kafkarf.rollout.state.Observation;
import org.jspecify.annotations.Nullable;

/**
 * Borrows settings and puts them back. A loan is a setting that a run has changed, with the value
 * to restore. Each call compares the wanted value with the real one and proposes a change, noting
 * the loan first: the record is saved before the change is sent, so a crash cannot lose a prior
 * value.
 *
 * <p>If somebody else sets a borrowed setting, their value stands and nothing is restored. If they
 * delete it, it is set again.
 */
public final class SettingLoans {
  private final Map<SettingKey, Loan> loans;
  private final RecentWrites writes = new RecentWrites();
  private final Events events;
  private final List<SettingChange> changes = new ArrayList<>();

  /** Loans that end once their last change is confirmed. */
  private final Set<SettingKey> closing = new HashSet<>();

  /** Settings that have been seen holding our value. */
  private final Set<SettingKey> seenOurs = new HashSet<>();

  /** The rates that somebody else has set in place of ours, or that we have left to them. */
  private final SortedMap<SettingKey, String> standing = new TreeMap<>();

  public SettingLoans(Map<SettingKey, Loan> recorded, Events events, long now) {
    loans = new HashMap<>(recorded);
    this.events = events;
    recorded.keySet().forEach(key -> writes.distrust(key, now));
    recorded.forEach((key, loan) -> noteStanding(key, loan.yielded() ? loan.prior() : null));
  }

  /** A record's loans, to read the cluster by. Nothing is proposed through these. */
  public static SettingLoans recorded(@Nullable RunRecord record) {
    return new SettingLoans(
        record == null ? Map.of() : record.loans(), new Events(), Long.MIN_VALUE);
  }

  private void noteStanding(SettingKey key, @Nullable String value) {
    if (key.setting().isRate()) {
      standing.compute(key, (k, before) -> value);
    }
  }

  /** The rates that stay in force after the run, because they are somebody else's. */
  public SortedMap<SettingKey, String> standing() {
    return new TreeMap<>(standing);
  }

  /** The borrowed rates that hold somebody else's value, as far as is known. */
  public Map<SettingKey, String> theirRates(Observation seen) {
    Map<SettingKey, String> rates = new HashMap<>();
    loans.forEach(
        (key, loan) -> {
          SettingValue now = key.setting().isRate() ? current(key, seen) : SettingValue.UNSET;
          String value = now == null ? loan.prior() : now.own();
          if (value != null && (loan.yielded() || (now != null && isTheirs(key, loan, value)))) {
            rates.put(key, value);
          }
        });
    return rates;
  }

  /** Everybody else's entries in a throttled-replicas list, or null if they cannot be told. */
  public @Nullable Set<String> theirEntries(SettingKey key, Observation seen) {
    SettingValue now = current(key, seen);
    Loan loan = loans.get(key);
    if (now == null) {
      return null;
    }
    return ThrottleList.parse(loan == null ? now.own() : ThrottleList.theirs(now.own(), loan));
  }

  public Map<SettingKey, Loan> all() {
    return Collections.unmodifiableMap(loans);
  }

  @Nullable SettingValue current(SettingKey key, Observation seen) {
    return writes.current(key, seen);
  }

  /** Whether the observation shows the setting, but a write to it may still be on its way. */
  public boolean isUnsettled(SettingKey key, Observation seen) {
    return seen.settings().containsKey(key) && current(key, seen) == null;
  }

  /**
   * Ends a loan without writing anything. A lagging broker may show our value once more, and with
   * no loan that would pass for the operator's own, so reads are distrusted for a moment.
   */
  void forget(SettingKey key, Observation seen) {
    if (loans.remove(key) != null) {
      writes.distrust(key, seen.now());
    }
    seenOurs.remove(key);
  }

  /** Leaves a value that somebody else relies on as it is. */
  void leaveToOthers(SettingKey key, String value) {
    loans.put(key, new Loan(value, Set.of()));
    noteStanding(key, value);
    events.add(Event.Kind.SETTING, new Notice.RateKept(key, value));
  }

  /**
   * Forgets that somebody else's value stands, so that the setting is borrowed again from that
   * value.
   */
  void reclaim(SettingKey key, Observation seen) {
    SettingValue now = current(key, seen);
    Loan loan = loans.get(key);
    if (now != null && loan != null && (loan.yielded() || isTheirs(key, loan, now.own()))) {
      forget(key, seen);
    }
  }

  /**
   * Proposes setting the wanted value or, if that is null, the prior one.
   *
   * @param safe whether the setting may be changed from one value to another now
   * @return the setting once the proposed changes are made, or null if that cannot be told
   */
  @Nullable SettingValue reconcileValue(
      SettingKey key,
      @Nullable String wanted,
      BiPredicate<SettingValue, SettingValue> safe,
      Observation seen) {
    SettingValue now = current(key, seen);
    Loan loan = now == null ? loans.get(key) : yieldIfChanged(key, now.own(), seen);
    if (wanted == null
        && (loan == null
            || loan.yielded()
            || (now != null && Objects.equals(now.own(), loan.prior())))) {
      forget(key, seen);
      return now;
    }
    if (now == null || (loan != null && loan.yielded())) {
      return now;
    }
    String prior = loan == null ? now.own() : loan.prior();
    SettingValue next = new SettingValue(wanted == null ? prior : wanted, now.inherited());
    boolean differs = !next.equals(now);
    if (differs && !safe.test(now, next)) {
      return now;
    }
    boolean ours = loan != null && now.own() != null && loan.ours().contains(now.own());
    if (wanted != null) {
      if (now.own() == null && seenOurs.remove(key)) {
        events.add(Event.Kind.SETTING, new Notice.SettingRemoved(key));
      }
      loans.put(
          key,
          new Loan(prior, Set.copyOf(List.of(wanted, ours ? requireNonNull(now.own()) : wanted))));
    }
    if (differs) {
      boolean replacesOurs = ours && !Objects.equals(now.own(), prior);
      propose(key, now.own(), replacesOurs, next.own(), wanted == null, seen);
    }
    return next;
  }

  /**
   * Gives the loan up if somebody else has set the value since, and returns the loan as it then is.
   */
  private @Nullable Loan yieldIfChanged(SettingKey key, @Nullable String now, Observation seen) {
    Loan loan = loans.get(key);
    if (loan != null && isTheirs(key, loan, now)) {
      if (!loan.yielded()) {
        events.add(Event.Kind.SETTING, new Notice.SettingTakenOver(key, now));
      }
      loans.put(key, new Loan(now, Set.of()));
      noteStanding(key, now);
    } else if (loan != null && loan.yielded() && now == null) {
      loans.remove(key);
      noteStanding(key, null);
    } else if (loan != null
        && now != null
        && loan.ours().contains(now)
        && now.equals(requireNonNull(seen.settings().get(key)).own())) {
      seenOurs.add(key);
    }
    return loans.get(key);
  }

  /**
   * Whether somebody else has set this value. If it is the prior value and ours was never seen, the
   * likelier story is that our write did not land.
   */
  private boolean isTheirs(SettingKey key, Loan loan, @Nullable String now) {
    return now != null
        && !loan.ours().contains(now)
        && (!now.equals(loan.prior()) || seenOurs.contains(key));
  }

  /**
   * Proposes a throttled-replicas list of the wanted entries and everybody else's.
   *
   * @return its entries once the proposed changes are made, or null if they cannot be told
   */
  @Nullable Set<String> reconcileList(SettingKey key, Set<String> wanted, Observation seen) {
    SettingValue now = current(key, seen);
    if (now == null) {
      return null;
    }
    Set<String> present = ThrottleList.parse(now.own());
    if (present.contains(ThrottleList.EVERYTHING)) {
      forget(key, seen);
      return wanted;
    }
    Loan loan = loans.get(key);
    String theirs = loan == null ? now.own() : ThrottleList.theirs(now.own(), loan);
    Set<String> entries = ThrottleList.parse(theirs);
    Set<String> ours = ThrottleList.fitting(entries, wanted);
    entries.addAll(ours);
    String next = ours.isEmpty() ? theirs : String.join(",", entries);
    boolean differs = ours.isEmpty() ? !Objects.equals(next, now.own()) : !entries.equals(present);
    Set<String> leftOver =
        loan == null
            ? Set.of()
            : loan.ours().stream().filter(present::contains).collect(Collectors.toSet());
    if (differs && loan != null && leftOver.isEmpty() && !ours.isEmpty() && seenOurs.remove(key)) {
      events.add(Event.Kind.SETTING, new Notice.EntriesRemoved(key));
    } else if (!leftOver.isEmpty()) {
      seenOurs.add(key);
    }
    if (!differs && ours.isEmpty()) {
      forget(key, seen);
    } else if (!ours.isEmpty() || !leftOver.isEmpty()) {
      loans.put(
          key,
          new Loan(
              theirs, Stream.concat(ours.stream(), leftOver.stream()).collect(Collectors.toSet())));
    }
    if (differs) {
      propose(key, now.own(), !leftOver.isEmpty(), next, ours.isEmpty(), seen);
    }
    return entries;
  }

  /**
   * Ends the loan of a topic that was deleted and created again. If the new topic's list has our
   * entries, our write landed just after its creation, so the list is deleted.
   */
  void releaseRecreated(SettingKey key, Observation seen) {
    SettingValue now = current(key, seen);
    Loan loan = loans.get(key);
    if (now == null || loan == null) {
      return;
    }
    boolean ours = !Collections.disjoint(ThrottleList.parse(now.own()), loan.ours());
    if (ours && key.setting().isList()) {
      propose(key, now.own(), true, null, true, seen);
      return;
    }
    if (ours) {
      events.add(Event.Kind.SETTING, new Notice.SettingOfRecreatedTopic(key, now.own()));
    }
    forget(key, seen);
  }

  private void propose(
      SettingKey key,
      @Nullable String replaced,
      boolean replacedOurs,
      @Nullable String value,
      boolean last,
      Observation seen) {
    changes.add(new SettingChange(key, value));
    writes.writing(key, replaced, replacedOurs, value, seen.now());
    if (last) {
      seenOurs.remove(key);
      closing.add(key);
    }
  }

  public List<SettingChange> proposed() {
    return List.copyOf(changes);
  }

  /** Takes in the answer to the proposed changes. */
  public void answered(Set<SettingKey> failed, long now) {
    for (SettingChange change : changes) {
      boolean confirmed = !failed.contains(change.key());
      writes.written(change.key(), confirmed, now);
      if (confirmed && closing.contains(change.key())) {
        loans.remove(change.key());
      }
    }
    changes.clear();
    closing.clear();
    writes.forgetOld(now);
  }
}
