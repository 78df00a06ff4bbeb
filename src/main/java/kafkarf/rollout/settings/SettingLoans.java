package kafkarf.rollout.settings;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import kafkarf.model.SettingChange;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.Topic;
import kafkarf.rollout.records.Claim;
import kafkarf.rollout.records.Ledger;
import kafkarf.rollout.records.Loan;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.ThrottleList;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Events;
import kafkarf.rollout.state.Failure;
import kafkarf.rollout.state.Notice;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.Timeouts;
import org.jspecify.annotations.Nullable;

/**
 * Borrows settings and puts them back. A loan is a setting that a run has changed, with the value
 * to restore. Each call compares the wanted value with the real one and proposes a change, noting
 * the loan first: the record is saved before the change is sent, so a crash cannot lose a prior
 * value.
 *
 * <p>If somebody else sets a borrowed setting, their value stands and nothing is restored. If they
 * delete it, it is set again.
 *
 * <p>It knows the loans of every run on the cluster, and answers for some: see {@link SharedLoans}.
 */
public final class SettingLoans {
  private final Map<SettingKey, Loan> loans = new HashMap<>();

  /** The settings that this run answers for. */
  private final Set<SettingKey> mine = new HashSet<>();

  /**
   * Loans from other runs that have yet to be compared with the cluster, each with whether it is
   * another plan's.
   */
  private final Map<SettingKey, Boolean> inherited = new HashMap<>();

  private final Map<SettingKey, Long> writtenAt = new HashMap<>();

  /** The loans whose change is news to the operator, once it is confirmed. */
  private final Set<SettingKey> opening = new HashSet<>();

  private boolean doubtReported;
  private final RecentWrites writes = new RecentWrites();
  private final Events events;
  private final List<SettingChange> changes = new ArrayList<>();

  /** Loans that end once their last change is confirmed. */
  private final Set<SettingKey> closing = new HashSet<>();

  /** Settings that have been seen holding our value. */
  private final Set<SettingKey> seenOurs = new HashSet<>();

  /** The rates that somebody else has set in place of ours, or that we have left to them. */
  private final SortedMap<SettingKey, String> standing = new TreeMap<>();

  public SettingLoans(Events events) {
    this.events = events;
  }

  /** A plan's loans, to read the cluster by. Nothing is proposed through these. */
  public static SettingLoans recorded(Records records) {
    SettingLoans loans = new SettingLoans(new Events());
    loans.loans.putAll(records.ledger().loans());
    loans.mine.addAll(records.ledger().fallingTo(records.plan()).keySet());
    return loans;
  }

  /**
   * Takes in what other processes have borrowed, written and put back since this one last saved.
   */
  void takeIn(Ledger ledger, long now) {
    for (SettingKey key :
        Stream.of(loans, ledger.loans(), ledger.writtenAt())
            .flatMap(map -> map.keySet().stream())
            .collect(toSet())) {
      Loan loan = ledger.loans().get(key);
      Long at = ledger.writtenAt().get(key);
      boolean written =
          at != null && !at.equals(writtenAt.put(key, at)) && now - at < Timeouts.LATE_WRITE;
      if (written || !Objects.equals(loan, loans.get(key))) {
        // A write that is long past needs no wait, unless its process may have died in mid-step.
        writes.distrust(key, loan == null && at != null ? Math.min(at, now) : now);
        seenOurs.remove(key);
        // The clock of whoever saved it may have been ahead.
        loans.compute(
            key,
            (k, before) ->
                loan == null
                    ? null
                    : loan.doubtedUntil(Math.min(loan.doubtUntil(), now + Timeouts.LATE_WRITE)));
      }
    }
    mine.retainAll(loans.keySet());
  }

  /** Answers for a loan from now on. */
  void inherit(SettingKey key, boolean fromOtherPlan) {
    Loan loan = loans.get(key);
    if (loan != null && mine.add(key)) {
      inherited.put(key, fromOtherPlan);
      noteStanding(key, loan.yielded() && !fromOtherPlan ? loan.prior() : null);
    }
  }

  /** Leaves a loan to another runner. */
  void handOver(SettingKey key) {
    mine.remove(key);
  }

  /** The ledger to save. Each proposed change is in doubt until it is answered. */
  Ledger ledger(Map<String, Claim> claims, long now) {
    Map<SettingKey, Loan> all = new HashMap<>(loans);
    changes.forEach(
        change ->
            all.computeIfPresent(
                change.key(), (key, loan) -> loan.doubtedUntil(now + Timeouts.LATE_WRITE)));
    Map<SettingKey, Long> lately = new HashMap<>(writtenAt);
    lately.values().removeIf(at -> Math.abs(now - at) > Timeouts.LATE_WRITE);
    return new Ledger(all, claims, lately);
  }

  /**
   * Ends a loan that is old news: its broker is unregistered, or the setting lost our value while
   * no run was looking. A value that somebody set under this same plan stands, as it would in
   * mid-run.
   */
  void dropIfOldNews(SettingKey key, Observation seen) {
    Loan loan = loans.get(key);
    SettingValue now = current(key, seen);
    if (loan != null && seen.isUnregistered(key)) {
      tell(new Notice.WrittenOff(key), key, null);
      loans.remove(key);
    } else if (loan != null
        && now != null
        && !loan.inDoubt(seen.now())
        && inherited.containsKey(key)) {
      boolean otherPlans = requireNonNull(inherited.remove(key));
      boolean gone =
          !loan.showsIn(now.own()) || (otherPlans && loan.predates(seen.topics().get(key.owner())));
      if (gone && (otherPlans || now.own() == null)) {
        loans.remove(key);
        noteStanding(key, null);
      }
    }
  }

  /** Notes a loan. While a write is in doubt, whatever it might set still counts as ours. */
  private void note(SettingKey key, @Nullable String prior, Set<String> ours, Observation seen) {
    Loan before = loans.get(key);
    Topic topic = key.setting().isRate() ? null : seen.topics().get(key.owner());
    Set<String> all = new HashSet<>(ours);
    long doubt = Loan.NO_DOUBT;
    if (before != null && before.inDoubt(seen.now())) {
      all.addAll(before.ours());
      doubt = before.doubtUntil();
    }
    if (!ours.isEmpty()
        && (before == null || !(key.setting().isList() || before.ours().containsAll(ours)))) {
      opening.add(key);
    }
    loans.put(key, new Loan(prior, all, topic == null ? null : topic.id(), doubt));
  }

  private void tell(Notice notice, SettingKey key, @Nullable String value) {
    events.add(Event.Kind.SETTING, notice, about(key, value));
  }

  private Event.About about(SettingKey key, @Nullable String value) {
    Loan loan = loans.get(key);
    return new Event.About(key, value, loan == null ? null : loan.prior());
  }

  private boolean inDoubt(SettingKey key, long now) {
    Loan loan = loans.get(key);
    return loan != null && loan.inDoubt(now);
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
    all()
        .forEach(
            (key, loan) -> {
              SettingValue now = key.setting().isRate() ? current(key, seen) : SettingValue.UNSET;
              String value = now == null ? loan.prior() : now.own();
              if (value != null
                  && (loan.yielded() || (now != null && isTheirs(key, loan, value, seen)))) {
                rates.put(key, value);
              }
            });
    return rates;
  }

  /** Everybody else's entries in a throttled-replicas list, or null if they cannot be told. */
  public @Nullable Set<String> theirEntries(SettingKey key, Observation seen) {
    SettingValue now = current(key, seen);
    Loan loan = mine.contains(key) ? loans.get(key) : null;
    if (now == null) {
      return null;
    }
    return ThrottleList.parse(loan == null ? now.own() : ThrottleList.theirs(now.own(), loan));
  }

  /** The loans that this run answers for. */
  public Map<SettingKey, Loan> all() {
    Map<SettingKey, Loan> all = new HashMap<>(loans);
    all.keySet().retainAll(mine);
    return all;
  }

  /** Any run's loan of a setting. */
  @Nullable Loan of(SettingKey key) {
    return loans.get(key);
  }

  /** Answers for a setting that this run needs, whoever has borrowed it. */
  void claim(SettingKey key) {
    mine.add(key);
  }

  @Nullable SettingValue current(SettingKey key, Observation seen) {
    Loan loan = loans.get(key);
    return writes.current(key, seen, loan != null && loan.doubtUntil() != Loan.NO_DOUBT);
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
    if (inDoubt(key, seen.now())) {
      if (!doubtReported) {
        doubtReported = true;
        tell(new Notice.WriteInDoubt(key), key, seen.setting(key).own());
      }
    } else if (loans.remove(key) != null) {
      writes.distrust(key, seen.now());
    }
    seenOurs.remove(key);
  }

  /** Leaves a value that somebody else relies on as it is. */
  void leaveToOthers(SettingKey key, String value) {
    loans.put(key, new Loan(value, Set.of()));
    noteStanding(key, value);
    tell(new Notice.RateKept(key, value), key, value);
  }

  /**
   * Forgets that somebody else's value stands, so that the setting is borrowed again from that
   * value.
   */
  void reclaim(SettingKey key, Observation seen) {
    SettingValue now = current(key, seen);
    Loan loan = loans.get(key);
    if (now != null && loan != null && (loan.yielded() || isTheirs(key, loan, now.own(), seen))) {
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
        tell(new Notice.SettingRemoved(key), key, wanted);
      }
      note(
          key, prior, Set.copyOf(List.of(wanted, ours ? requireNonNull(now.own()) : wanted)), seen);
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
    if (loan != null && isTheirs(key, loan, now, seen)) {
      // While a write is in doubt the loan goes on, and their value is the one to put back.
      note(key, now, Set.of(), seen);
      if (!loan.inDoubt(seen.now())) {
        noteStanding(key, now);
        if (!loan.yielded()) {
          tell(new Notice.SettingTakenOver(key, now), key, now);
        }
      }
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
   * likelier story is that our write did not land; or, in doubt, that an earlier one has.
   */
  private boolean isTheirs(SettingKey key, Loan loan, @Nullable String now, Observation seen) {
    return now != null
        && !loan.ours().contains(now)
        && (!now.equals(loan.prior()) || (seenOurs.contains(key) && !loan.inDoubt(seen.now())));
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
        loan == null ? Set.of() : loan.ours().stream().filter(present::contains).collect(toSet());
    if (differs && loan != null && leftOver.isEmpty() && !ours.isEmpty() && seenOurs.remove(key)) {
      tell(new Notice.EntriesRemoved(key), key, next);
    } else if (!leftOver.isEmpty()) {
      seenOurs.add(key);
    }
    if (!differs && ours.isEmpty()) {
      forget(key, seen);
    } else if (!ours.isEmpty() || !leftOver.isEmpty()) {
      note(key, theirs, Stream.concat(ours.stream(), leftOver.stream()).collect(toSet()), seen);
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
    boolean ours = loan.showsIn(now.own());
    if (ours && key.setting().isList()) {
      propose(key, now.own(), true, null, true, seen);
      return;
    }
    if (ours) {
      tell(new Notice.SettingOfRecreatedTopic(key, now.own()), key, now.own());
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
  public void answered(Map<SettingKey, Failure> failures, long now) {
    for (SettingChange change : changes) {
      SettingKey key = change.key();
      Failure failure = failures.get(key);
      writes.written(key, failure == null, now);
      writtenAt.put(key, now);
      if (failure != null && failure.kind() == Failure.Kind.UNKNOWN) {
        loans.computeIfPresent(key, (k, loan) -> loan.doubtedUntil(now + Timeouts.LATE_WRITE));
      } else if (failure == null && closing.contains(key)) {
        events.add(Event.Kind.RETURNED, new Notice.Returned(key), about(key, change.value()));
        loans.computeIfPresent(key, (k, loan) -> loan.inDoubt(now) ? loan : null);
      } else if (failure == null && opening.remove(key)) {
        events.add(Event.Kind.BORROWED, new Notice.Borrowed(key), about(key, change.value()));
      }
    }
    changes.clear();
    closing.clear();
    writes.forgetOld(now);
  }
}
