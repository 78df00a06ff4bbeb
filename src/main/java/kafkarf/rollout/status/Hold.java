package kafkarf.rollout.status;

import java.util.ArrayList;
import java.util.List;
import kafkarf.model.Setting;
import kafkarf.model.SettingValue;
import kafkarf.rollout.records.ClusterRecord;
import kafkarf.rollout.records.PlanNeeds;
import kafkarf.rollout.state.Observation;

/**
 * A topic whose min ISR is lowered by a run, for now.
 *
 * @param plan the path of the plan that answers for it
 * @param running whether that has a runner
 */
public record Hold(String topic, int now, int own, String plan, boolean running) {
  public static List<Hold> in(ClusterRecord shared, Observation seen) {
    List<Hold> holds = new ArrayList<>();
    seen.stillBorrowed(shared.settings())
        .forEach(
            (key, record) -> {
              SettingValue now = seen.setting(key);
              if (key.setting() == Setting.MIN_ISR && record.showsIn(now.own())) {
                int own = new SettingValue(record.original(), now.inherited()).minIsr();
                PlanNeeds plan = shared.planThat(needs -> needs.keys().contains(key));
                if (plan != null) {
                  holds.add(new Hold(key.owner(), now.minIsr(), own, plan.name(), plan.running()));
                }
              }
            });
    return holds;
  }
}
