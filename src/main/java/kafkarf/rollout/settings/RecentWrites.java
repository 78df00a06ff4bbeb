package kafkarf.rollout.settings;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import kafkarf.model.SettingValue;
import kafkarf.model.Timeouts;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the recent writes to one setting, so that stale reads can be recognised. A broker can
 * answer with the value from before a write, and a write that timed out may or may not have been
 * applied. Going by the last read alone, a run would take its own old values for somebody else's
 * change.
 *
 * @param value the value of the last write
 * @param confirmed whether the cluster confirmed the last write
 * @param at the time of the last write
 */
record RecentWrites(@Nullable String value, boolean confirmed, long at, List<Replaced> earlier) {
  static final RecentWrites NONE = new RecentWrites(null, true, Long.MIN_VALUE, List.of());

  /** How long a value that the run wrote, and has replaced, may be a stale read. */
  static final long MEMORY = 60_000;

  /** A value that a write has replaced, and until when a read of it may be stale. */
  record Replaced(@Nullable String value, long staleUntil) {}

  /**
   * Returns a copy that distrusts reads of the setting for a moment after {@code now}. It is for a
   * change that this object has not seen, such as another process's write, which brokers may not
   * show yet.
   */
  RecentWrites unsettledAt(long now) {
    return new RecentWrites(null, false, now, earlier);
  }

  /** Returns a copy that includes a write which has just succeeded or failed. */
  RecentWrites after(BorrowedSetting.Write write, boolean succeeded, long now) {
    // Somebody may well set their own value again, so a replaced value that no run wrote counts as
    // stale only briefly.
    Replaced replaced =
        new Replaced(write.replaced(), now + (write.replacesWritten() ? MEMORY : Timeouts.SETTLE));
    Stream<Replaced> stillStale = earlier.stream().filter(old -> now < old.staleUntil());
    return new RecentWrites(
        write.value(), succeeded, now, Stream.concat(stillStale, Stream.of(replaced)).toList());
  }

  /**
   * Works out the setting's real value from a read that may be stale. Null if the read cannot be
   * trusted yet.
   *
   * @param mayLandLate whether an old value can really come back, by a write that timed out
   */
  @Nullable SettingValue believe(SettingValue read, long now, boolean mayLandLate) {
    boolean settled = now >= at + Timeouts.SETTLE;
    if (!confirmed || (mayLandLate && settled)) {
      return settled ? read : null;
    }
    if (Objects.equals(read.own(), value)) {
      return read;
    }
    if (earlier.stream()
        .anyMatch(old -> Objects.equals(old.value(), read.own()) && now < old.staleUntil())) {
      // Once the brokers should have the write, an old value means either a slow broker, or a run
      // on another machine that has written the same value again.
      return settled ? null : new SettingValue(value, read.inherited());
    }
    // Just after a write, any other value could be from before it or from after.
    return settled ? read : null;
  }
}
