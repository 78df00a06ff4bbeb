package kafkarf.rollout.status;

import java.util.ArrayList;
import java.util.List;
import kafkarf.model.Setting;
import kafkarf.model.SettingValue;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.records.PlanNeeds;
import kafkarf.rollout.state.Observation;
import org.jspecify.annotations.Nullable;

/**
 * A topic whose min ISR a run has temporarily lowered, and has to put back.
 *
 * @param now the lowered min ISR that is in force
 * @param own the min ISR that the topic has without the hold
 * @param plan the path of the plan that is responsible for the hold; null if that is not recorded
 *     here
 * @param running whether some process is known to be running that plan
 */
public record Hold(String topic, int now, int own, @Nullable String plan, boolean running) {

  /**
   * Names who lowered the min ISR, for a message: the plan's path, or a phrase for a run that is
   * not recorded here.
   */
  public String holder() {
    return plan == null ? PlanNeeds.UNRECORDED : plan;
  }

  public static List<Hold> in(Loans loans, Observation seen) {
    List<Hold> holds = new ArrayList<>();
    seen.stillBorrowed(loans.settings())
        .forEach(
            (key, record) -> {
              SettingValue now = seen.setting(key);
              if (key.setting() == Setting.MIN_ISR && record.showsIn(now.own())) {
                int own = new SettingValue(record.original(), now.inherited()).minIsr();
                PlanNeeds plan = loans.planThat(needs -> needs.keys().contains(key));
                String path = plan == null ? null : plan.path();
                holds.add(
                    new Hold(
                        key.owner(),
                        now.minIsr(),
                        own,
                        path,
                        plan != null && path != null && plan.running()));
              }
            });
    return holds;
  }
}
