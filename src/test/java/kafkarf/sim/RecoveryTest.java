package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import kafkarf.app.ChangeRequest;
import kafkarf.app.Cleaning;
import kafkarf.app.PlanStatus;
import kafkarf.app.Recovery;
import kafkarf.lab.Seeded;
import kafkarf.lab.SilentOperator;
import kafkarf.model.ClusterState;
import kafkarf.model.RackRules;
import kafkarf.model.Topic;
import kafkarf.plan.PlanInput;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Planner;
import kafkarf.plan.Selection;
import kafkarf.plan.Staging;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.placement.PlacementRules;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.MinIsrHold;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.StopReason;
import kafkarf.run.MemoryStore;
import kafkarf.run.Signals;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A broker dies for good at any moment of a change, and the operator does what status says. */
@Seeded
class RecoveryTest extends SilentOperator {
  private static final Limits LIMITS = new Limits(1_000_000, 3, 2, 85, MinIsrHold.ALWAYS);

  private SimCluster cluster;

  private MemoryPlan plan(PlanRequest request, Signals signals) {
    cluster.sleep(2 * Scenario.MOST_LAG);
    ClusterState state = cluster.read();
    return new MemoryPlan(
        Planner.plan(PlanInput.of(state), request, null).plan(),
        new MemoryStore(Records.NONE),
        signals);
  }

  private RunResult run(MemoryPlan plan, Direction direction, Set<Guard> allowed) {
    return plan.change(
        ChangeRequest.toTheEnd(direction, last -> LIMITS, allowed, 10_000), cluster, cluster, this);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theAdvisedStepsEndAtTheWantedNumberOfLiveReplicas(boolean back) {
    int recovered = 0;
    for (int seed = 0; seed < 200 / Seeded.FEWER; seed++) {
      Random random = new Random(seed);
      cluster = new SimCluster(seed % 2 == 0, List.of("a", "b", "c", "a", "b"), 300, random);
      Map<String, Integer> before = Map.of("t", 2, "u", 2 + random.nextInt(2));
      for (String name : List.of("t", "u")) {
        cluster.create(
            name,
            Stream.generate(() -> Scenario.anyList(cluster, before.get(name), random))
                .limit(4)
                .toList(),
            () -> random.nextInt(4_000_000));
      }
      int factor = 3 + random.nextInt(2);
      PlanRequest request =
          new PlanRequest(
              Selection.ALL,
              new PlanRequest.Target(factor),
              null,
              false,
              PlacementRules.DEFAULT,
              RackRules.NONE,
              new Staging(random.nextBoolean(), 5, Staging.ANY_SIZE),
              Set.of(),
              null);
      long death = cluster.now() + random.nextInt(25_000);
      MemoryPlan stopping =
          plan(request, () -> cluster.now() > death ? StopReason.INTERRUPTED : null);
      MemoryPlan first = new MemoryPlan(stopping.savedPlan(), stopping.records(), Signals.NONE);
      run(stopping, Direction.FORWARD, Set.of());
      int dead = 1 + random.nextInt(5);
      cluster.stop(dead);
      cluster.sleep(2_000);
      if (back) {
        run(first, Direction.BACK, Set.of());
      }
      PlanStatus status = first.status(cluster);
      Recovery way = back ? status.back() : status.onward();
      if (way == null || (way.cancel() != null && !way.cancel().violations().isEmpty())) {
        continue;
      }
      recovered++;
      assertThat(back || status.next() == PlanStatus.Step.NONE)
          .as("seed %d advises no run that stalls", seed)
          .isTrue();
      if (way.cancel() != null) {
        run(first, Direction.HALT, Set.of());
      }
      assertThat(
              first
                  .perform(new Cleaning(Set.of(dead), Set.of()), cluster, cluster, this)
                  .run()
                  .why())
          .as("seed %d", seed)
          .isNull();
      for (PlanRequest next : way.plans()) {
        assertThat(run(plan(next, Signals.NONE), Direction.FORWARD, next.allowed()).why())
            .as("seed %d", seed)
            .isNull();
      }
      cluster.sleep(2_000);
      for (Topic topic : cluster.topics(first.savedPlan().topics().keySet()).values()) {
        int wanted = back ? before.get(topic.name()) : factor;
        assertThat(topic.partitions())
            .as("seed %d", seed)
            .allMatch(p -> p.replicas().size() == wanted && p.isr().size() == wanted);
        assertThat(topic.settings().throttled()).as("seed %d", seed).isFalse();
      }
    }
    assertThat(recovered).isGreaterThan(150 / Seeded.FEWER);
  }
}
