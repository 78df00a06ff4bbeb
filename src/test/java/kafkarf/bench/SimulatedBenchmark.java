package kafkarf.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import kafkarf.model.Broker;
import kafkarf.model.ClusterState;
import kafkarf.model.Limits;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.Plan;
import kafkarf.model.RunRecord;
import kafkarf.model.Setting;
import kafkarf.model.SettingChange;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import kafkarf.model.Words;
import kafkarf.plan.Rules;
import kafkarf.plan.Tally;
import kafkarf.rollout.Ending;
import kafkarf.rollout.Event;
import kafkarf.rollout.Orders;
import kafkarf.rollout.Progress;
import kafkarf.run.RunStore;
import kafkarf.run.Runner;
import kafkarf.sim.SimCluster;

/** How close a run comes to the bandwidth bound, in simulated time. */
final class SimulatedBenchmark implements Runner.Watcher, RunStore {
  private static final int BATCH = 1000;

  private SimulatedBenchmark() {}

  static void run() {
    ClusterState state = Shape.mixed("", 200_000, 34, 33, 33).build();
    Plan plan = Shape.raise(state, Rules.Balance.TOPIC);
    double bound =
        (double) Tally.of(state, plan, Broker::up, null).busiestBytes() / Limits.DEFAULT_THROTTLE;
    Benchmark.header(
        "simulated: 100 brokers, " + Words.number(state.partitionCount()) + " partitions, 50 MB/s",
        "seconds",
        "over the bound");
    Benchmark.row("the busiest broker's bytes over the throttle", (long) bound, 1.0);

    SimCluster cluster = simulate(state);
    Orders orders = Orders.toTheEnd(Orders.Goal.EXECUTE, Limits.DEFAULT, Set.of(), 600_000, false);

    SimulatedBenchmark sink = new SimulatedBenchmark();
    assertThat(new Runner(cluster, cluster, plan, orders).run(sink, sink).result())
        .isEqualTo(Ending.Result.COMPLETE);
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

  @Override
  public void event(Event event) {}

  @Override
  public void progress(Supplier<Progress> progress) {}

  @Override
  public String stopRequest() {
    return null;
  }

  @Override
  public RunRecord load() {
    return null;
  }

  @Override
  public void save(RunRecord record) {}
}
