package kafkarf.rollout.status;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import kafkarf.model.Plan;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.rollout.records.RunRecord;
import kafkarf.rollout.state.Observation;
import org.jspecify.annotations.Nullable;

/**
 * Settings that look borrowed, and that no run record accounts for. The stock tools or a lost run
 * may have left them, but so may an operator on purpose, so they are named and never changed.
 *
 * @param throttles those on the plan's topics and brokers, if the plan has no record
 */
public record LeftoverSettings(List<SettingKey> throttles, List<LoweredMinIsr> minIsr) {
  public static final LeftoverSettings NONE = new LeftoverSettings(List.of(), List.of());

  /** A topic whose own min ISR is lower than it was when the plan was made. */
  public record LoweredMinIsr(String topic, int planned, int now) {}

  public static LeftoverSettings of(Plan plan, @Nullable RunRecord record, Observation seen) {
    Map<SettingKey, ?> borrowed = record == null ? Map.of() : record.borrowed();
    List<LoweredMinIsr> lowered = new ArrayList<>();
    for (var planned : new TreeMap<>(plan.minIsrsAboveOne()).entrySet()) {
      SettingKey key = new SettingKey(Setting.MIN_ISR, planned.getKey());
      SettingValue now = seen.setting(key);
      if (now.own() != null && !borrowed.containsKey(key) && now.minIsr() < planned.getValue()) {
        lowered.add(new LoweredMinIsr(key.owner(), planned.getValue(), now.minIsr()));
      }
    }
    return new LeftoverSettings(
        record == null ? throttles(plan.watchedTopics(), seen) : List.of(), lowered);
  }

  private static List<SettingKey> throttles(Set<String> topics, Observation seen) {
    return seen.settings().keySet().stream()
        .filter(key -> !Objects.toString(seen.setting(key).own(), "").isBlank())
        .filter(k -> k.setting().isRate() || (k.setting().isList() && topics.contains(k.owner())))
        .sorted()
        .toList();
  }
}
