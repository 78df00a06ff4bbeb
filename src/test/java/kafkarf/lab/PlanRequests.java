package kafkarf.lab;

import java.util.Set;
import kafkarf.model.RackRules;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Policy;
import kafkarf.plan.Selection;
import kafkarf.plan.Staging;
import kafkarf.plan.placement.PlacementRules;

/** Requests to plan every topic, with default stages and no guard lifted. */
public final class PlanRequests {
  private PlanRequests() {}

  public static PlanRequest all(int factor, PlacementRules rules) {
    return new PlanRequest(
        Selection.ALL,
        new PlanRequest.Target(factor),
        null,
        true,
        rules,
        RackRules.NONE,
        Staging.DEFAULT,
        Set.of(),
        null);
  }

  public static PlanRequest under(Policy policy, PlacementRules rules) {
    return new PlanRequest(
        Selection.ALL,
        PlanRequest.Target.SAME,
        policy,
        true,
        rules,
        RackRules.NONE,
        Staging.DEFAULT,
        Set.of(),
        null);
  }
}
