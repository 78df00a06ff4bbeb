package kafkarf.rollout;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kafkarf.model.Loan;
import kafkarf.model.SettingChange;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import org.jspecify.annotations.Nullable;

/**
 * Borrows settings and puts them back. Each call compares what is wanted with what is there, and
 * notes the loan before it proposes the change, so that the record is always ahead of the cluster.
 * A value that somebody else sets stands; one that they remove is set again.
 */
final class Ledger {
  private final Map<SettingKey, Loan> loans;
  private final Beliefs beliefs = new Beliefs();
  private final Events events;
  private final List<SettingChange> changes = new ArrayList<>();

  /** Loans that end once their last change is confirmed. */
  private final Set<SettingKey> closing = new HashSet<>();

  /** Settings that have been seen holding our value. */
  private final Set<SettingKey> seenOurs = new HashSet<>();

  Ledger(Map<SettingKey, Loan> recorded, Events events, long now) {
    loans = new HashMap<>(recorded);
    this.events = events;
    recorded.keySet().forEach(key -> beliefs.doubt(key, now));
  }

  Map<SettingKey, Loan> loans() {
    return Collections.unmodifiableMap(loans);
  }

  @Nullable SettingValue current(SettingKey key, Look look) {
    return beliefs.current(key, look);
  }

  /** Whether the look shows the setting, but a write to it may still be on its way. */
  boolean isUnsettled(SettingKey key, Look look) {
    return look.settings().containsKey(key) && current(key, look) == null;
  }

  /**
   * Ends a loan without a change of ours. Reads do not even arrive in order, so for a while one may
   * show our value again; without the loan, that would be taken for somebody else's.
   */
  void writeOff(SettingKey key, Look look) {
    if (loans.remove(key) != null) {
      beliefs.doubt(key, look.now());
    }
    seenOurs.remove(key);
  }

  /** Leaves a value that somebody else relies on as it is. */
  void adopt(SettingKey key, String value) {
    loans.put(key, new Loan(value, Set.of()));
    events.add(
        Event.Kind.SETTING,
        "keeping the " + key + ", " + value + ", which another reassignment uses");
  }

  /** Takes a setting back from whoever set it last. */
  void reclaim(SettingKey key, Look look) {
    SettingValue now = current(key, look);
    Loan loan = loans.get(key);
    if (now != null && loan != null && (loan.yielded() || isTheirs(key, loan, now.own()))) {
      writeOff(key, look);
    }
  }

  /**
   * Steers a single value toward the wanted one or, if that is null, back to what it was.
   *
   * @param safe whether the setting may be changed from one value to another now
   * @return the setting once the proposed changes are made, or null if that cannot be told
   */
  @Nullable SettingValue steerValue(
      SettingKey key,
      @Nullable String wanted,
      BiPredicate<SettingValue, SettingValue> safe,
      Look look) {
    SettingValue now = current(key, look);
    Loan loan = now == null ? loans.get(key) : reviewed(key, now.own(), look);
    if (wanted == null
        && (loan == null
            || loan.yielded()
            || (now != null && Objects.equals(now.own(), loan.prior())))) {
      writeOff(key, look);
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
        events.add(Event.Kind.SETTING, "somebody removed the " + key + "; setting it again");
      }
      loans.put(
          key,
          new Loan(prior, Set.copyOf(List.of(wanted, ours ? requireNonNull(now.own()) : wanted))));
    }
    if (differs) {
      propose(
          key,
          now.own(),
          ours && !Objects.equals(now.own(), prior),
          next.own(),
          wanted == null,
          look);
    }
    return next;
  }

  /** The loan, once it has given way to whatever somebody else has set. */
  private @Nullable Loan reviewed(SettingKey key, @Nullable String now, Look look) {
    Loan loan = loans.get(key);
    if (loan != null && isTheirs(key, loan, now)) {
      if (!loan.yielded()) {
        events.add(
            Event.Kind.SETTING, "somebody set the " + key + " to " + now + "; theirs stands");
      }
      loans.put(key, new Loan(now, Set.of()));
    } else if (loan != null && loan.yielded() && now == null) {
      loans.remove(key);
    } else if (loan != null
        && now != null
        && loan.ours().contains(now)
        && now.equals(requireNonNull(look.settings().get(key)).own())) {
      seenOurs.add(key);
    }
    return loans.get(key);
  }

  /**
   * The prior value is somebody's doing only if ours was seen in between; otherwise our write never
   * landed.
   */
  private boolean isTheirs(SettingKey key, Loan loan, @Nullable String now) {
    return now != null
        && !loan.ours().contains(now)
        && (!now.equals(loan.prior()) || seenOurs.contains(key));
  }

  /**
   * Steers a throttled-replicas list toward holding the wanted entries, besides everybody else's.
   *
   * @return its entries once the proposed changes are made, or null if they cannot be told
   */
  @Nullable Set<String> steerList(SettingKey key, Set<String> wanted, Look look) {
    SettingValue now = current(key, look);
    if (now == null) {
      return null;
    }
    Set<String> present = ThrottleList.parse(now.own());
    if (present.contains(ThrottleList.EVERYTHING)) {
      writeOff(key, look);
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
      events.add(
          Event.Kind.SETTING,
          "somebody removed our entries from the " + key + "; setting them again");
    } else if (!leftOver.isEmpty()) {
      seenOurs.add(key);
    }
    if (!differs && ours.isEmpty()) {
      writeOff(key, look);
    } else if (!ours.isEmpty() || !leftOver.isEmpty()) {
      loans.put(
          key,
          new Loan(
              theirs, Stream.concat(ours.stream(), leftOver.stream()).collect(Collectors.toSet())));
    }
    if (differs) {
      propose(key, now.own(), !leftOver.isEmpty(), next, ours.isEmpty(), look);
    }
    return entries;
  }

  /**
   * Ends the loan of a topic that was recreated. A list that has our entries was written in a race
   * with that, and goes.
   */
  void disown(SettingKey key, Look look) {
    SettingValue now = current(key, look);
    Loan loan = loans.get(key);
    if (now == null || loan == null) {
      return;
    }
    boolean ours = !Collections.disjoint(ThrottleList.parse(now.own()), loan.ours());
    if (ours && key.setting().isList()) {
      propose(key, now.own(), true, null, true, look);
      return;
    }
    if (ours) {
      events.add(
          Event.Kind.SETTING,
          "the " + key + ", which was recreated, is " + now.own() + ": check that this is meant");
    }
    writeOff(key, look);
  }

  private void propose(
      SettingKey key,
      @Nullable String replaced,
      boolean replacedOurs,
      @Nullable String value,
      boolean last,
      Look look) {
    changes.add(new SettingChange(key, value));
    beliefs.writing(key, replaced, replacedOurs, value, look.now());
    if (last) {
      seenOurs.remove(key);
      closing.add(key);
    }
  }

  List<SettingChange> proposed() {
    return List.copyOf(changes);
  }

  /** Takes in the answer to the proposed changes. */
  void answered(Set<SettingKey> failed, long now) {
    for (SettingChange change : changes) {
      boolean confirmed = !failed.contains(change.key());
      beliefs.written(change.key(), confirmed, now);
      if (confirmed && closing.contains(change.key())) {
        loans.remove(change.key());
      }
    }
    changes.clear();
    closing.clear();
    beliefs.forgetBefore(now);
  }
}
