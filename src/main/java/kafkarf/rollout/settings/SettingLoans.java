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
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import kafkarf.model.SettingChange;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.Topic;
import kafkarf.rollout.records.Loan;
import kafkarf.rollout.records.ThrottleList;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Events;
import kafkarf.rollout.state.Failure;
import kafkarf.rollout.state.MinIsrStep;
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
  private final KnownLoans known;

  /** The loans whose change is news to the operator, once it is confirmed. */
  private final Set<SettingKey> opening = new HashSet<>();

  private final Events events;
  private final List<SettingChange> changes = new ArrayList<>();

  /** Loans that end once their last change is confirmed. */
  private final Set<SettingKey> closing = new HashSet<>();

  /** The changes of this step that are no loans, and are there to stay. */
  private final Map<SettingKey, MinIsrStep> lasting = new HashMap<>();

  public SettingLoans(KnownLoans known, Events events) {
    this.known = known;
    this.events = events;
  }

  /** Notes a loan. While a write is in doubt, whatever it might set still counts as ours. */
  private void note(SettingKey key, @Nullable String prior, Set<String> ours, Observation seen) {
    Loan before = known.of(key);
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
    known.put(key, new Loan(prior, all, topic == null ? null : topic.id(), doubt));
  }

  /** Leaves a value that somebody else relies on as it is. */
  void leaveToOthers(SettingKey key, String value) {
    known.put(key, new Loan(value, Set.of()));
    known.noteStanding(key, value);
    known.tell(
        "keeping the %s, %s, which another reassignment uses".formatted(key, value), key, value);
  }

  /**
   * Forgets that somebody else's value stands, so that the setting is borrowed again from that
   * value.
   */
  void reclaim(SettingKey key, Observation seen) {
    SettingValue now = known.current(key, seen);
    Loan loan = known.of(key);
    if (now != null
        && loan != null
        && (loan.yielded() || known.isTheirs(key, loan, now.own(), seen))) {
      known.forget(key, seen);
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
    SettingValue now = known.current(key, seen);
    Loan loan = now == null ? known.of(key) : yieldIfChanged(key, now.own(), seen);
    if (wanted == null
        && (loan == null
            || loan.yielded()
            || (now != null && Objects.equals(now.own(), loan.prior())))) {
      known.forget(key, seen);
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
      if (now.own() == null && known.forgetSeeingOurs(key)) {
        known.tell("somebody removed the " + key + "; setting it again", key, wanted);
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
    Loan loan = known.of(key);
    if (loan != null && known.isTheirs(key, loan, now, seen)) {
      // While a write is in doubt the loan goes on, and their value is the one to put back.
      note(key, now, Set.of(), seen);
      if (!loan.inDoubt(seen.now())) {
        known.noteStanding(key, now);
        if (!loan.yielded()) {
          known.tell("somebody set the %s to %s; theirs stands".formatted(key, now), key, now);
        }
      }
    } else if (loan != null
        && loan.yielded()
        && now == null
        && (key.setting().isRate() || !loan.inDoubt(seen.now()))) {
      known.put(key, null);
      known.noteStanding(key, null);
    } else if (loan != null
        && now != null
        && loan.ours().contains(now)
        && now.equals(requireNonNull(seen.settings().get(key)).own())) {
      known.sawOurs(key);
    }
    return known.of(key);
  }

  /**
   * Proposes a throttled-replicas list of the wanted entries and everybody else's.
   *
   * @return its entries once the proposed changes are made, or null if they cannot be told
   */
  @Nullable Set<String> reconcileList(SettingKey key, Set<String> wanted, Observation seen) {
    SettingValue now = known.current(key, seen);
    if (now == null) {
      return null;
    }
    Set<String> present = ThrottleList.parse(now.own());
    if (present.contains(ThrottleList.EVERYTHING)) {
      known.forget(key, seen);
      return wanted;
    }
    Loan loan = known.of(key);
    String theirs = loan == null ? now.own() : ThrottleList.theirs(now.own(), loan);
    Set<String> entries = ThrottleList.parse(theirs);
    Set<String> ours = ThrottleList.fitting(entries, wanted);
    entries.addAll(ours);
    String next = ours.isEmpty() ? theirs : String.join(",", entries);
    boolean differs = ours.isEmpty() ? !Objects.equals(next, now.own()) : !entries.equals(present);
    Set<String> leftOver =
        loan == null ? Set.of() : loan.ours().stream().filter(present::contains).collect(toSet());
    if (differs
        && loan != null
        && leftOver.isEmpty()
        && !ours.isEmpty()
        && known.forgetSeeingOurs(key)) {
      known.tell(
          "somebody removed our entries from the " + key + "; setting them again", key, next);
    } else if (!leftOver.isEmpty()) {
      known.sawOurs(key);
    }
    if (!differs && ours.isEmpty()) {
      known.forget(key, seen);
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
    SettingValue now = known.current(key, seen);
    Loan loan = known.of(key);
    if (now == null || loan == null) {
      return;
    }
    boolean ours = loan.showsIn(now.own());
    if (ours && key.setting().isList()) {
      propose(key, now.own(), true, null, true, seen);
      return;
    }
    if (ours) {
      known.tell(
          "the %s, which was recreated, is %s: check that this is meant".formatted(key, now.own()),
          key,
          now.own());
    }
    known.forget(key, seen);
  }

  /**
   * Proposes a lasting change. Until it is answered it is recorded as a loan with nothing to put
   * back, so that every run knows that it may yet land.
   */
  void setForGood(MinIsrStep step, Observation seen) {
    note(step.key(), step.goal(), Set.of(), seen);
    known.claim(step.key());
    lasting.put(step.key(), step);
    propose(step.key(), step.start(), false, step.goal(), true, seen);
  }

  private void propose(
      SettingKey key,
      @Nullable String replaced,
      boolean replacedOurs,
      @Nullable String value,
      boolean last,
      Observation seen) {
    changes.add(new SettingChange(key, value));
    known.writing(key, replaced, replacedOurs, value, seen.now());
    if (last) {
      known.forgetSeeingOurs(key);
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
      known.written(key, failure, now);
      MinIsrStep step = lasting.remove(key);
      if (failure == null && step != null) {
        events.add(
            Event.Kind.SETTING,
            step.goal() == null
                ? "min.insync.replicas of %s is inherited again, and is %s"
                    .formatted(key.owner(), step.value())
                : "set min.insync.replicas of %s to %s".formatted(key.owner(), step.value()),
            new Event.About(key, step.goal(), step.start()));
        known.put(key, null);
      } else if (failure == null && closing.contains(key)) {
        events.add(Event.Kind.RETURNED, "put back the " + key, known.about(key, change.value()));
        if (!known.inDoubt(key, now)) {
          known.put(key, null);
        }
      } else if (failure == null && opening.remove(key)) {
        events.add(Event.Kind.BORROWED, "borrowed the " + key, known.about(key, change.value()));
      }
    }
    changes.clear();
    closing.clear();
    known.forgetOldWrites(now);
  }
}
