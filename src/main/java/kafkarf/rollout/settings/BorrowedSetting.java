package kafkarf.rollout.settings;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.Timeouts;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.records.ThrottleList;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Failure;
import org.jspecify.annotations.Nullable;

/**
 * Tracks one setting of one topic or broker, from before a run borrows (changes) it until the run
 * has put it back.
 *
 * <pre>
 * NONE -> WRITING -> BORROWED -> RETURNING -> NONE
 *            |          |            |
 *            |          +-> OVERRIDDEN: somebody else's value stands
 *            +-> IN_DOUBT <----------+   a write got no answer, and may still land
 * </pre>
 *
 * <p>{@link #next} records the original before it proposes a write, and the record is saved before
 * the write is sent, so no crash can lose the original. A value that somebody deletes is set again.
 * A throttled-replicas list is never overridden: everybody's entries are merged.
 *
 * @param record what is saved about the setting; null unless the setting is borrowed
 * @param readBack whether a read has shown the value that was written
 * @param pending the write that is about to be sent
 * @param standing the value that somebody else has set, and that stays in force
 */
record BorrowedSetting(
    SettingKey key,
    @Nullable SettingRecord record,
    boolean readBack,
    RecentWrites writes,
    @Nullable Write pending,
    @Nullable String standing) {
  enum State {
    NONE,
    WRITING,
    BORROWED,
    RETURNING,
    OVERRIDDEN,
    IN_DOUBT
  }

  /**
   * One write that sets or deletes a topic's or broker's config override. A null value means no
   * override.
   *
   * @param replaced the override before this write
   * @param replacesWritten whether {@code replaced} includes a value or list entry that a run wrote
   * @param last whether this write restores the original, so that nothing is left to put back once
   *     it is confirmed
   * @param done the event to report once this write is confirmed, if any
   */
  record Write(
      @Nullable String value,
      @Nullable String replaced,
      boolean replacesWritten,
      boolean last,
      @Nullable Event done) {}

  /**
   * One read of a setting from the cluster, with the time of the read and the id of the setting's
   * topic, if known. The value is null if the setting was not read.
   */
  record Read(@Nullable SettingValue value, long now, @Nullable String topicId) {}

  /**
   * The result of moving a setting toward its wanted value with {@link #next}: the setting's new
   * state, and an event to report, if any.
   *
   * @param inForce the setting's value once the proposed write, if any, is made; null if unknown
   */
  record Step(BorrowedSetting next, @Nullable SettingValue inForce, @Nullable Event event) {}

  static BorrowedSetting untouched(SettingKey key) {
    return new BorrowedSetting(key, null, false, RecentWrites.NONE, null, null);
  }

  State state(long now) {
    if (record == null) {
      return State.NONE;
    }
    if (record.inDoubt(now)) {
      return State.IN_DOUBT;
    }
    if (record.overridden()) {
      return State.OVERRIDDEN;
    }
    if (pending != null && pending.last()) {
      return State.RETURNING;
    }
    return readBack ? State.BORROWED : State.WRITING;
  }

  /**
   * Whether the run may still have to restore the setting's original value, after the write that is
   * about to be sent.
   */
  boolean staysBorrowed(long now) {
    return record != null && !record.overridden() && state(now) != State.RETURNING;
  }

  /**
   * Takes the setting one step toward the wanted value or, if nothing is wanted, back to its
   * original.
   *
   * @param wanted for a list, the entries to add; for another setting, the values that moves need,
   *     of which the lowest is used
   * @param safe whether the setting may change from the first value to the second now
   */
  Step next(Set<String> wanted, Read read, BiPredicate<SettingValue, SettingValue> safe) {
    SettingValue found = believed(read);
    BorrowedSetting seen = found == null ? this : afterSeeing(found.own(), read);
    SettingRecord known = seen.record;
    if (found != null && (known == null || !known.overridden())) {
      return seen.toward(wanted, found, read, safe);
    }
    boolean isNews =
        record != null && !record.overridden() && seen.state(read.now()) == State.OVERRIDDEN;
    String text = "somebody set the %s to %s; theirs stands".formatted(key, seen.standing);
    boolean over = wanted.isEmpty() && (known == null || known.overridden());
    return new Step(
        over ? seen.ended(read.now()) : seen,
        found,
        isNews ? seen.event(Event.Kind.SETTING, text, seen.standing) : null);
  }

  private BorrowedSetting afterSeeing(@Nullable String found, Read read) {
    boolean inDoubt = state(read.now()) == State.IN_DOUBT;
    if (record == null) {
      return this;
    }
    if (isSomebodyElses(found, read.now())) {
      // While an unanswered write may still land, the setting stays borrowed, and the other
      // person's value becomes the one to put back.
      return recording(found, Set.of(), read).withStanding(inDoubt ? standing : found);
    }
    if (record.overridden() && found == null && (key.setting().isRate() || !inDoubt)) {
      return with(null, false, writes, null).withStanding(null);
    }
    boolean shows = record.showsIn(found) && record.showsIn(requireNonNull(read.value()).own());
    return with(record, readBack || shows, writes, null);
  }

  /**
   * Whether the setting's value on the cluster, {@code found}, was set by somebody other than a
   * run. Never true of a throttled-replicas list, whose entries are merged. Finding the original
   * value counts only after the run's own value has been read back: before that, it is likelier
   * that the run's write did not land.
   */
  boolean isSomebodyElses(@Nullable String found, long now) {
    return record != null
        && found != null
        && !key.setting().isList()
        && !record.showsIn(found)
        && (!found.equals(record.original()) || state(now) == State.BORROWED);
  }

  private Step toward(
      Set<String> wanted,
      SettingValue found,
      Read read,
      BiPredicate<SettingValue, SettingValue> safe) {
    boolean list = key.setting().isList();
    String now = found.own();
    String original = now;
    if (record != null) {
      original = list ? ThrottleList.without(now, record) : record.original();
    }
    Set<String> ours =
        list ? ThrottleList.fitting(ThrottleList.parse(original), wanted) : lowest(wanted);
    Set<String> merged = ThrottleList.parse(list ? original : null);
    merged.addAll(ours);
    SettingValue next =
        new SettingValue(ours.isEmpty() ? original : String.join(",", merged), found.inherited());
    boolean differs =
        ours.isEmpty() ? !next.equals(found) : !merged.equals(ThrottleList.parse(now));
    if (differs && !safe.test(found, next)) {
      return new Step(this, found, null);
    }
    if (!differs && ours.isEmpty()) {
      return new Step(ended(read.now()), found, null);
    }
    Set<String> showing = ThrottleList.parse(now);
    showing.retainAll(record == null ? Set.of() : record.written());
    Set<String> written = Stream.concat(ours.stream(), showing.stream()).collect(toSet());
    BorrowedSetting recorded = written.isEmpty() ? this : recording(original, written, read);
    if (!differs) {
      return new Step(recorded, next, null);
    }
    Event done = null;
    if (ours.isEmpty()) {
      done = recorded.event(Event.Kind.RETURNED, "put back the " + key, original);
    } else if (!list || showing.isEmpty()) {
      done = recorded.event(Event.Kind.BORROWED, "borrowed the " + key, next.own());
    }
    boolean removed = readBack && showing.isEmpty() && !ours.isEmpty();
    String text =
        (list
                ? "somebody removed our entries from the %s; setting them again"
                : "somebody removed the %s; setting it again")
            .formatted(key);
    Write write =
        new Write(
            next.own(),
            now,
            !showing.isEmpty() && !Objects.equals(now, original),
            ours.isEmpty(),
            done);
    return new Step(
        recorded.writing(write),
        next,
        removed ? event(Event.Kind.SETTING, text, next.own()) : null);
  }

  /**
   * The lowest of some numbers given as text, as a set of one; empty if there are none. Length is
   * compared first, so that "9" is lower than "10".
   */
  static Set<String> lowest(Set<String> values) {
    return values.stream()
        .sorted(Comparator.comparing(String::length).thenComparing(Comparator.naturalOrder()))
        .limit(1)
        .collect(toSet());
  }

  /**
   * Returns a copy whose {@link SettingRecord} has the given original value, to be put back later,
   * and the given values as those that a run wrote. While an unanswered write may still land, the
   * values recorded earlier also count as written.
   */
  BorrowedSetting recording(@Nullable String original, Set<String> written, Read read) {
    Set<String> all = new HashSet<>(written);
    long doubt = SettingRecord.NO_DOUBT;
    if (record != null && record.inDoubt(read.now())) {
      all.addAll(record.written());
      doubt = record.doubtUntil();
    }
    String confirmed = record == null || record.overridden() ? null : record.lastWritten();
    return with(
        new SettingRecord(
            original, all, read.topicId(), doubt, key.setting().isRate() ? confirmed : null),
        readBack,
        writes,
        pending);
  }

  BorrowedSetting writing(Write write) {
    return with(record, readBack && write.replacesWritten() && !write.last(), writes, write);
  }

  /**
   * Returns the state after the cluster has answered the pending write. A null failure means that
   * the write was confirmed.
   */
  BorrowedSetting answered(@Nullable Failure failure, long now) {
    Write write = requireNonNull(pending);
    SettingRecord next = record;
    if (failure == null && write.last() && state(now) != State.IN_DOUBT) {
      next = null;
    } else if (record != null && failure != null && failure.kind() == Failure.Kind.UNKNOWN) {
      next = record.doubtedUntil(now + Timeouts.LATE_WRITE);
    } else if (record != null && failure == null && key.setting().isRate()) {
      next = record.confirmedAs(write.value());
    }
    return with(next, readBack, writes.after(write, failure == null, now), null);
  }

  /**
   * Forgets the setting's original value without writing it back, unless an unanswered write may
   * still land. Reads of the setting are then distrusted for a moment: a lagging broker may show
   * the run's value once more, and that would pass for the operator's own.
   */
  BorrowedSetting ended(long now) {
    return record == null || record.inDoubt(now)
        ? with(record, false, writes, pending)
        : with(null, false, writes.unsettledAt(now), null);
  }

  /**
   * Returns this setting's state after another process has written to the setting, or changed what
   * is saved about it to {@code theirs}. Reads of the setting are distrusted for a moment after
   * {@code at}, since they may not show that write yet.
   */
  BorrowedSetting changedElsewhere(@Nullable SettingRecord theirs, long at) {
    return with(theirs, false, writes.unsettledAt(at), null);
  }

  /**
   * The setting's real value, allowing for stale reads. Null if the setting was not read, or the
   * read cannot be trusted yet.
   */
  @Nullable SettingValue believed(Read read) {
    boolean mayLandLate = record != null && record.doubtUntil() != SettingRecord.NO_DOUBT;
    return read.value() == null || pending != null
        ? null
        : writes.believe(read.value(), read.now(), mayLandLate);
  }

  Event event(Event.Kind kind, String text, @Nullable String value) {
    return new Event(
        kind,
        List.of(),
        text,
        new Event.About(key, value, record == null ? null : record.original()));
  }

  BorrowedSetting withStanding(@Nullable String value) {
    return new BorrowedSetting(key, record, readBack, writes, pending, value);
  }

  private BorrowedSetting with(
      @Nullable SettingRecord saved, boolean shown, RecentWrites recent, @Nullable Write write) {
    return new BorrowedSetting(key, saved, shown, recent, write, standing);
  }
}
