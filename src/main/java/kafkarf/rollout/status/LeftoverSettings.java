package kafkarf.rollout.status;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import kafkarf.model.Plan;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.rollout.state.Baseline;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.RunRecord;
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
    plan.topics()
        .forEach(
            (name, stamp) -> {
              SettingKey key = new SettingKey(Setting.MIN_ISR, name);
              SettingValue now = seen.settings().getOrDefault(key, SettingValue.UNSET);
              if (now.own() != null
                  && !borrowed.containsKey(key)
                  && Baseline.minIsr(now) < stamp.minIsr()) {
                lowered.add(new LoweredMinIsr(name, stamp.minIsr(), Baseline.minIsr(now)));
              }
            });
    return new LeftoverSettings(record == null ? throttles(seen) : List.of(), lowered);
  }

  private static List<SettingKey> throttles(Observation seen) {
    return seen.settings().entrySet().stream()
        .filter(each -> each.getValue().own() != null && !each.getValue().own().isBlank())
        .map(Map.Entry::getKey)
        .filter(
            key ->
                key.setting().isRate()
                    || (key.setting().isList() && seen.request().topics().contains(key.owner())))
        .sorted()
        .toList();
  }
}
