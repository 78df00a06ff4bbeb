package kafkarf.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import kafkarf.format.input.ClusterText;
import kafkarf.format.input.Input;
import kafkarf.lab.Clusters;
import kafkarf.lab.PlanRequests;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Proposal;
import kafkarf.plan.placement.PlacementRules;
import org.junit.jupiter.api.Test;

class PlanningTest {
  @Test
  void eachTopicCanHaveATargetOfItsOwn() {
    String text =
        Clusters.topic("a", "1 2") + Clusters.topic("b", "1,2,3") + Clusters.topic("c", "3");
    Map<String, PlanRequest.Target> own =
        Map.of("a", new PlanRequest.Target(3), "b", new PlanRequest.Target(1));
    Proposal proposal =
        Planning.plan(
            ClusterText.read(Input.of("text", text.getBytes(StandardCharsets.UTF_8))),
            PlanRequests.all(2, own, PlacementRules.DEFAULT));
    assertThat(proposal.plan().moves())
        .map(move -> move.id() + " " + move.to().size())
        .containsExactly("a-0 3", "a-1 3", "b-0 1", "c-0 2");
  }
}
