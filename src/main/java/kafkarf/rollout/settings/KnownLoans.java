package kafkarf.rollout.settings;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.rollout.records.Claim;
import kafkarf.rollout.records.Ledger;
import kafkarf.rollout.records.Loan;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.ThrottleList;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Events;
import kafkarf.rollout.state.Failure;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.Timeouts;
import org.jspecify.annotations.Nullable;

/**
 * What a run knows of a cluster's loans, every plan's included: which of them it answers for, and
 * what each setting really holds, given stale reads and writes that may yet land.
 */
public final class KnownLoans {
  private final Map<SettingKey, Loan> loans = new HashMap<>();

  /** The settings that this run answers for. */
  private final Set<SettingKey> mine = new HashSet<>();

  /**
   * Loans from other runs that have yet to be compared with the cluster, each with whether it is
   * another plan's.
   */
  private final Map<SettingKey, Boolean> inherited = new HashMap<>();

  private final Map<SettingKey, Long> writtenAt = new HashMap<>();

  private final Set<SettingKey> unanswered = new HashSet<>();
  private final Events events;
  private boolean doubtReported;
  private final RecentWrites writes = new RecentWrites();

  /** Settings that have been seen holding our value. */
  private final Set<SettingKey> seenOurs = new HashSet<>();

  /** The rates that somebody else has set in place of ours, or that we have left to them. */
  private final SortedMap<SettingKey, String> standing = new TreeMap<>();

  public KnownLoans(Events events) {
    this.events = events;
  }

  /** A plan's loans, only to read the cluster by. */
  public static KnownLoans recorded(Records records) {
    KnownLoans loans = new KnownLoans(new Events());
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

  /** The ledger to save. Each write is in doubt until it is answered. */
  Ledger ledger(Map<String, Claim> claims, long now) {
    Map<SettingKey, Loan> all = new HashMap<>(loans);
    unanswered.forEach(
        key ->
            all.computeIfPresent(
                key, (k, loan) -> loan.doubtedUntil(now + Timeouts.SENDING + Timeouts.LATE_WRITE)));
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
      tell(
          ("writing off the %s, which is gone. If that id is" + " ever used again, check its rates")
              .formatted(key),
          key,
          null);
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

  void tell(String notice, SettingKey key, @Nullable String value) {
    events.add(Event.Kind.SETTING, notice, about(key, value));
  }

  Event.About about(SettingKey key, @Nullable String value) {
    Loan loan = loans.get(key);
    return new Event.About(key, value, loan == null ? null : loan.prior());
  }

  boolean inDoubt(SettingKey key, long now) {
    Loan loan = loans.get(key);
    return loan != null && loan.inDoubt(now);
  }

  void noteStanding(SettingKey key, @Nullable String value) {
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

  /** What a setting is when no run has borrowed it; null if that cannot be told now. */
  @Nullable SettingValue own(SettingKey key, Observation seen) {
    SettingValue now = current(key, seen);
    SettingValue read = seen.settings().get(key);
    Loan loan = loans.get(key);
    // While a write is unsettled the read may show an earlier hold, which the loan no longer lists.
    return read != null
            && loan != null
            && !loan.yielded()
            && (now == null || now.own() == null || loan.ours().contains(now.own()))
        ? new SettingValue(loan.prior(), read.inherited())
        : now;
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
        tell(
            ("a change of the %s was never answered, and can land"
                    + " up to a minute late; watching for that")
                .formatted(key),
            key,
            seen.setting(key).own());
      }
    } else if (loans.remove(key) != null) {
      writes.distrust(key, seen.now());
    }
    seenOurs.remove(key);
  }

  /**
   * Whether somebody else has set this value. If it is the prior value and ours was never seen, the
   * likelier story is that our write did not land; or, in doubt, that an earlier one has.
   */
  boolean isTheirs(SettingKey key, Loan loan, @Nullable String now, Observation seen) {
    return now != null
        && !loan.ours().contains(now)
        && (!now.equals(loan.prior()) || (seenOurs.contains(key) && !loan.inDoubt(seen.now())));
  }

  void put(SettingKey key, @Nullable Loan loan) {
    loans.compute(key, (k, before) -> loan);
  }

  void sawOurs(SettingKey key) {
    seenOurs.add(key);
  }

  /** Returns whether the setting had been seen holding our value. */
  boolean forgetSeeingOurs(SettingKey key) {
    return seenOurs.remove(key);
  }

  /** Notes a write that is about to be sent. */
  void writing(
      SettingKey key,
      @Nullable String replaced,
      boolean replacedOurs,
      @Nullable String value,
      long now) {
    writes.writing(key, replaced, replacedOurs, value, now);
    unanswered.add(key);
  }

  /** Notes the answer to it. */
  void written(SettingKey key, @Nullable Failure failure, long now) {
    writes.written(key, failure == null, now);
    writtenAt.put(key, now);
    unanswered.remove(key);
    if (failure != null && failure.kind() == Failure.Kind.UNKNOWN) {
      loans.computeIfPresent(key, (k, loan) -> loan.doubtedUntil(now + Timeouts.LATE_WRITE));
    }
  }

  void forgetOldWrites(long now) {
    writes.forgetOld(now);
  }
}
