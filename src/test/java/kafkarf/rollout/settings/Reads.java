package kafkarf.rollout.settings;

import java.util.List;
import java.util.Map;
import java.util.Set;
import kafkarf.model.Brokers;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.rollout.state.LogOffsets;
import kafkarf.rollout.state.Observation;

/** Observations that show one setting. */
final class Reads {
  private Reads() {}

  static Observation of(long now, SettingKey key, String own) {
    Observation.Request request =
        new Observation.Request(Set.of(), Set.of(), Set.of(), false, false);
    return new Observation(
        now,
        request,
        null,
        new Brokers(List.of()),
        false,
        Set.of(),
        Map.of(),
        Map.of(),
        Map.of(key, new SettingValue(own, null)),
        null,
        LogOffsets.NONE);
  }
}
