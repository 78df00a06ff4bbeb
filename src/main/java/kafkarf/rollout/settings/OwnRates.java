package kafkarf.rollout.settings;

import java.util.HashMap;
import java.util.Map;
import kafkarf.model.SettingKey;
import kafkarf.model.Timeouts;
import kafkarf.rollout.state.Observation;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a throttle rate that no record explains may be taken for the broker's own, and so
 * become the value to put back later. Such a rate could belong to a run on another machine, whose
 * note is on a topic that this run does not poll. It could also be a stale read from a run that has
 * just ended. So the rate has to last longer than a read can lag, and then show in an observation
 * of the whole cluster.
 */
final class OwnRates {
  private record Sighting(String value, long since, boolean confirmed) {}

  private final Map<SettingKey, Sighting> sightings = new HashMap<>();

  /**
   * The earliest time at which observing the whole cluster could confirm that a throttle rate is
   * the broker's own setting, and so let a waiting move start.
   */
  private long confirmableAt = Long.MAX_VALUE;

  void observe(Observation seen) {
    confirmableAt = Long.MAX_VALUE;
    seen.settings()
        .forEach(
            (key, value) -> {
              if (key.setting().isRate()) {
                sightings.compute(key, (same, before) -> after(before, value.own(), seen));
              }
            });
  }

  private static @Nullable Sighting after(
      @Nullable Sighting before, @Nullable String value, Observation seen) {
    if (value == null) {
      return null;
    }
    if (before == null || !before.value().equals(value)) {
      return new Sighting(value, seen.now(), false);
    }
    boolean confirms = seen.request().whole() && seen.now() - before.since() >= Timeouts.LAG;
    return confirms ? new Sighting(value, before.since(), true) : before;
  }

  /**
   * Whether a throttle rate is known to be the broker's own setting, and not one that some run has
   * set. If the value has been seen but not confirmed, this also schedules an observation of the
   * whole cluster.
   */
  boolean confirm(SettingKey key, String value) {
    Sighting sighting = sightings.get(key);
    if (sighting == null || !sighting.value().equals(value)) {
      return false;
    }
    if (!sighting.confirmed()) {
      confirmableAt = Math.min(confirmableAt, sighting.since() + Timeouts.LAG);
    }
    return sighting.confirmed();
  }

  boolean needWholeLook(long now) {
    return now >= confirmableAt;
  }
}
