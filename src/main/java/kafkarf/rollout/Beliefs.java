package kafkarf.rollout;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import org.jspecify.annotations.Nullable;

/**
 * What each setting holds right now. A read can lag a write, and a write that timed out may or may
 * not have happened, so the last look alone would mistake our own values for somebody else's.
 */
final class Beliefs {
  /** A value of ours that reads as stale for longer than this is no longer recognised. */
  private static final long MEMORY = 60_000;

  private record Superseded(@Nullable String value, long lifetime, long at) {}

  private static final class Write {
    final List<Superseded> earlier = new ArrayList<>();
    @Nullable String value;
    @Nullable String replaced;
    boolean replacedOurs;
    boolean confirmed;
    long at;
  }

  private final Map<SettingKey, Write> writes = new HashMap<>();

  /**
   * Notes that somebody, perhaps an earlier process that died, may just have written the setting.
   */
  void doubt(SettingKey key, long now) {
    writing(key, null, false, null, now);
  }

  /** The override, inside a value that is null when it cannot be told yet. */
  @Nullable SettingValue current(SettingKey key, Look look) {
    SettingValue seen = look.settings().get(key);
    Write write = writes.get(key);
    if (seen == null || write == null) {
      return seen;
    }
    if (!write.confirmed) {
      return look.now() < write.at + Patience.SETTLE ? null : seen;
    }
    boolean stale =
        write.earlier.stream()
            .anyMatch(
                old ->
                    Objects.equals(old.value(), seen.own())
                        && look.now() < old.at() + old.lifetime());
    if (stale) {
      return new SettingValue(write.value, seen.inherited());
    }
    // So soon after our write, a third value may be somebody's older one just as well as a newer.
    return Objects.equals(seen.own(), write.value) || look.now() >= write.at + Patience.SETTLE
        ? seen
        : null;
  }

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

  void written(SettingKey key, boolean confirmed, long now) {
    Write write = requireNonNull(writes.get(key));
    write.earlier.removeIf(old -> now >= old.at() + old.lifetime());
    // Somebody else could well set their own value again, so that one is taken for stale only
    // briefly.
    write.earlier.add(
        new Superseded(write.replaced, write.replacedOurs ? MEMORY : Patience.SETTLE, now));
    write.confirmed = confirmed;
    write.at = now;
  }

  void forgetBefore(long now) {
    writes.values().removeIf(write -> write.at + MEMORY < now);
  }
}
