package kafkarf.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import kafkarf.lab.SilentOperator;
import kafkarf.message.Words;
import kafkarf.model.Broker;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.Plan;
import kafkarf.model.Setting;
import kafkarf.model.SettingChange;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import kafkarf.plan.PlanFigures;
import kafkarf.plan.placement.PlacementRules;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Limits;
import kafkarf.rollout.state.RunOptions;
import kafkarf.run.Runner;
import kafkarf.sim.SimCluster;

/** How close a run comes to the bandwidth bound, in simulated time. */
final class SimulatedBenchmark {
  private static final int BATCH = 1000;

  private SimulatedBenchmark() {}

  static void run() {
    ClusterState state = ClusterShape.mixed("", 200_000, 34, 33, 33).build();
    Plan plan = ClusterShape.raise(state, PlacementRules.Balance.TOPIC);
    double bound =
        (double) PlanFigures.of(state, plan, Broker::up, null).busiestBytes()
            / Limits.DEFAULT_THROTTLE;
    Benchmark.header(
        "simulated: 100 brokers, " + Words.number(state.partitionCount()) + " partitions, 50 MB/s",
        "seconds",
        "over the bound");
    Benchmark.row("the busiest broker's bytes over the throttle", (long) bound, 1.0);

    SimCluster cluster = simulate(state);
    RunOptions orders = RunOptions.toTheEnd(Direction.FORWARD, Limits.DEFAULT, Set.of(), 600_000);

    assertThat(
            new Runner(cluster, cluster, plan, orders)
                .run(null, () -> null, new SilentOperator())
                .outcome())
        .isEqualTo(RunResult.Outcome.COMPLETE);
    Benchmark.row("kafka-rf execute", cluster.now() / 1000, (double) cluster.now() / 1000 / bound);

    long batched = inBatches(simulate(state), plan.moves());
    Benchmark.row("fixed batches of 1,000", batched, (double) batched / bound);
  }

  private static SimCluster simulate(ClusterState state) {
    SimCluster cluster =
        new SimCluster(
            true, state.brokers().all().stream().map(Broker::rack).toList(), 0, new Random(1));
    for (Topic topic : state.topics()) {
      Iterator<Partition> next = topic.partitions().iterator();
      cluster.create(
          topic.name(),
          topic.partitions().stream().map(Partition::replicas).toList(),
          () -> next.next().bytes());
    }
    return cluster;
  }

  private static long inBatches(SimCluster cluster, List<Move> moves) {
    for (Setting setting : List.of(Setting.LEADER_RATE, Setting.FOLLOWER_RATE)) {
      cluster.alter(
          cluster.members().brokers().stream()
              .map(
                  broker ->
                      new SettingChange(
                          SettingKey.of(setting, broker.id()),
                          Long.toString(Limits.DEFAULT_THROTTLE)))
              .toList());
    }
    for (Setting setting : List.of(Setting.LEADER_REPLICAS, Setting.FOLLOWER_REPLICAS)) {
      cluster.alter(
          cluster.topicNames().stream()
              .map(name -> new SettingChange(new SettingKey(setting, name), "*"))
              .toList());
    }
    for (int at = 0; at < moves.size(); at += BATCH) {
      cluster.reassign(
          moves.subList(at, Math.min(moves.size(), at + BATCH)).stream()
              .collect(Collectors.toMap(Move::id, Move::to)));
      while (!cluster.reassignments().isEmpty()) {
        cluster.sleep(2_000);
      }
    }
    return cluster.now() / 1000;
  }
}
