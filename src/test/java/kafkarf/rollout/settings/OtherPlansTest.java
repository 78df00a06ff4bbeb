package kafkarf.rollout.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.records.PlanNeeds;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.state.Events;
import kafkarf.rollout.state.LogOffsets;
import kafkarf.rollout.state.Observation;
import org.junit.jupiter.api.Test;

class OtherPlansTest {
  private static final Brokers BROKERS = new Brokers(List.of());
  private static final Observation NOTHING_MOVING =
      new Observation(
          0,
          new Observation.Request(Set.of(), Set.of(), Set.of(), false, false),
          null,
          BROKERS,
          true,
          Set.of(),
          Map.of(),
          Map.of(),
          Map.of(),
          null,
          LogOffsets.NONE);

  private final Events events = new Events();
  private final OtherPlans others =
      new OtherPlans(
          Records.NONE,
          Plan.of(
              new ClusterState(null, BROKERS, List.of(), Set.of(), Map.of(), Map.of(), Map.of()),
              List.of(),
              List.of(),
              new TreeMap<>()),
          Set.of(),
          id -> false,
          new BorrowedSettings(events),
          events);

  private void stepWhileTheOtherPlan(boolean isRunning) {
    PlanNeeds other =
        new PlanNeeds(
            "other", isRunning, Limits.DEFAULT, Set.of(), Set.of(new PartitionId("t", 0)));
    others.takeIn(new Loans(Map.of(), Map.of("other", other), Map.of()), NOTHING_MOVING, 0);
    others.noteMoves(Set.of(), NOTHING_MOVING);
  }

  @Test
  void aDeadRunsMoveIsOverOnlyByAnObservationFromAfterItsDeath() {
    stepWhileTheOtherPlan(true);
    // It submits its move and dies, between this step's observation and its turn at the lock.
    stepWhileTheOtherPlan(false);
    assertThat(others.unattended()).isEqualTo("other");

    stepWhileTheOtherPlan(false);
    assertThat(others.unattended()).isNull();
  }
}
