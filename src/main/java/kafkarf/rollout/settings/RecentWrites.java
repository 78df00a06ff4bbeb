package kafkarf.rollout.settings;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.Timeouts;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what a run has written to each setting, to see through stale reads. A broker can answer
 * with the value from before a write, and a write that timed out may or may not have been applied.
 * Going by the last read alone, a run would take its own old values for somebody else's change.
 */
final class RecentWrites {
  /** How long a replaced value of ours is recognised as a stale read. */
  private static final long MEMORY = 60_000;

  /** A value that a write has replaced, and until when reading it counts as stale. */
  private record Replaced(@Nullable String value, long staleUntil) {}

  /** The last write to one setting. */
  private static final class Write {
    final List<Replaced> earlier = new ArrayList<>();
    @Nullable String value;
    @Nullable String replaced;
    boolean replacedOurs;
    boolean confirmed;
    long at;
  }

  private final Map<SettingKey, Write> writes = new HashMap<>();

  /** Notes that a write whose value is unknown may be on its way, as from a run that just died. */
  void distrust(SettingKey key, long now) {
    writing(key, null, false, null, now);
  }

  /**
   * What the setting really holds. Null if it was not read, or the read cannot be trusted yet.
   *
   * @param mayLandLate whether an old value of ours can really come back, by a write that timed out
   */
  @Nullable SettingValue current(SettingKey key, Observation seen, boolean mayLandLate) {
    SettingValue read = seen.settings().get(key);
    Write write = writes.get(key);
    if (read == null || write == null) {
      return read;
    }
    boolean settled = seen.now() >= write.at + Timeouts.SETTLE;
    if (!write.confirmed || (mayLandLate && settled)) {
      return settled ? read : null;
    }
    if (write.earlier.stream()
        .anyMatch(
            old -> Objects.equals(old.value(), read.own()) && seen.now() < old.staleUntil())) {
      return new SettingValue(write.value, read.inherited());
    }
    // Just after our write, a value that we do not know could be from before it or from after.
    return settled || Objects.equals(read.own(), write.value) ? read : null;
  }

  /** Notes a write that is about to be sent. */
  void writing(
      SettingKey key,
      @Nullable String replaced,
      boolean replacedOurs,
      @Nullable String value,
      long now) {
    Write write = writes.computeIfAbsent(key, k -> new Write());
    write.value = value;
    write.replaced = replaced;
    write.replacedOurs = replacedOurs;
    write.confirmed = false;
    write.at = now;
  }

  /** Notes the answer to it. */
  void written(SettingKey key, boolean confirmed, long now) {
    Write write = requireNonNull(writes.get(key));
    write.earlier.removeIf(old -> now >= old.staleUntil());
    // Somebody may well set their own value again, so that one counts as stale only briefly.
    write.earlier.add(
        new Replaced(write.replaced, now + (write.replacedOurs ? MEMORY : Timeouts.SETTLE)));
    write.confirmed = confirmed;
    write.at = now;
  }

  void forgetOld(long now) {
    writes.values().removeIf(write -> write.at + MEMORY < now);
  }
}
