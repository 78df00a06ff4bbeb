package kafkarf.lab;

import java.util.Map;
import java.util.Set;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Selection;
import kafkarf.plan.Staging;
import kafkarf.plan.placement.PlacementRules;

/** Requests to plan every topic, with default stages and no guard lifted. */
public final class PlanRequests {
  private PlanRequests() {}

  public static PlanRequest all(
      int factor, Map<String, PlanRequest.Target> topicTargets, PlacementRules rules) {
    return new PlanRequest(
        Selection.ALL,
        new PlanRequest.Target(factor),
        topicTargets,
        true,
        rules,
        false,
        Staging.DEFAULT,
        Set.of(),
        null);
  }
}
