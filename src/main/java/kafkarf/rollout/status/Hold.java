package kafkarf.rollout.status;

import java.util.ArrayList;
import java.util.Comparator;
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
  public static List<Hold> in(ClusterRecord ledger, Observation seen) {
    List<Hold> holds = new ArrayList<>();
    seen.stillBorrowed(ledger.settings())
        .forEach(
            (key, loan) -> {
              SettingValue now = seen.setting(key);
              if (key.setting() == Setting.MIN_ISR && loan.showsIn(now.own())) {
                int own = new SettingValue(loan.original(), now.inherited()).minIsr();
                ledger.plans().values().stream()
                    .filter(claim -> claim.keys().contains(key))
                    .max(Comparator.comparing(PlanNeeds::running))
                    .ifPresent(
                        claim ->
                            holds.add(
                                new Hold(
                                    key.owner(),
                                    now.minIsr(),
                                    own,
                                    claim.name(),
                                    claim.running())));
              }
            });
    return holds;
  }
}
