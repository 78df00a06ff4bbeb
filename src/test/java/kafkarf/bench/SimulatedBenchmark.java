package kafkarf.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import kafkarf.lab.SilentOperator;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Setting;
import kafkarf.model.SettingChange;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import kafkarf.plan.placement.PlacementRules;
import kafkarf.rollout.status.Progress;
import kafkarf.sim.MemoryPlan;
import kafkarf.sim.SimCluster;
import kafkarf.sim.SimLog;

/**
 * How close a run comes to the bandwidth bound, and how good its estimate is, in simulated time.
 */
final class SimulatedBenchmark extends SilentOperator {
  private static final int BATCH = 1000;
  private static final long THROTTLE = Setting.DEFAULT_RATE;

  /**
   * What each broker takes for the partitions that it leads, on average, as a share of the
   * throttle.
   */
  private static final double WRITES = 0.3;

  private final ClusterState state;
  private final Plan plan;
  private final SimCluster cluster;
  private final Map<PartitionId, Long> writes = new HashMap<>();
  private final boolean grows;
  private long estimatedAt;
  private Long estimate;

  static void run() {
    Benchmark.header(
        "simulated, raised to 3 at 50 MB/s",
        "the bound, s",
        "seconds",
        "over the bound",
        "time left at a tenth, over the truth");
    ClusterState large = ClusterShape.mixed("", 50_000, 34, 33, 33).build();
    ClusterState small = ClusterShape.mixed("", 5_000, 4, 4, 4).build();
    new SimulatedBenchmark(small, WRITES, SimLog.Cleanup.RETENTION)
        .execute("5,000 partitions on 12 brokers, writes, retention");
    new SimulatedBenchmark(small, WRITES, SimLog.Cleanup.NONE)
        .execute("the same with no retention, so that logs grow");
    new SimulatedBenchmark(large, WRITES, SimLog.Cleanup.RETENTION)
        .execute("50,000 partitions on 100 brokers, writes, retention");
    new SimulatedBenchmark(large, 0, SimLog.Cleanup.NONE).execute("the same with no writes");
    new SimulatedBenchmark(large, 0, SimLog.Cleanup.NONE)
        .inBatches("the same in fixed batches of 1,000");
  }

  /** A partition is written to in proportion to its size, as under one retention time. */
  private SimulatedBenchmark(ClusterState state, double share, SimLog.Cleanup cleanup) {
    this.state = state;
    plan = ClusterShape.raise(state, PlacementRules.Balance.TOPIC);
    cluster = ClusterShape.simulated(state);
    double perByte =
        share
            * THROTTLE
            * state.brokers().size()
            / state.topics().stream()
                .flatMap(t -> t.partitions().stream())
                .mapToLong(Partition::bytes)
                .sum();
    for (Topic topic : state.topics()) {
      topic.partitions().forEach(p -> writes.put(topic.idOf(p), (long) (perByte * p.bytes())));
    }
    writes.forEach((id, rate) -> cluster.write(id, rate, cleanup));
    grows = cleanup == SimLog.Cleanup.NONE;
    cluster.sleep(60_000);
  }

  /** The longest that one link needs by itself, taking its partitions one at a time. */
  private double bound() {
    Map<Integer, Double> seconds = new HashMap<>();
    for (Move move :
        plan.moves().stream()
            .sorted(Comparator.comparingLong(m -> -state.partition(m.id()).bytes()))
            .toList()) {
      Partition partition = state.partition(move.id());
      long rate = writes.get(move.id());
      BiConsumer<Integer, int[]> add =
          (link, copiesAndFollowers) -> {
            double size =
                partition.bytes() + (grows ? rate * (60 + seconds.getOrDefault(link, 0.0)) : 0);
            seconds.merge(
                link,
                copiesAndFollowers[0] * size / (THROTTLE - rate * copiesAndFollowers[1]),
                Double::sum);
          };
      add.accept(~partition.leader(), new int[] {move.copies(), move.to().size() - 1});
      move.added().stream().forEach(broker -> add.accept(broker, new int[] {1, 1}));
    }
    return Collections.max(seconds.values());
  }

  private void execute(String name) {
    long start = cluster.now();
    assertThat(MemoryPlan.execute(plan, cluster, cluster, this).why()).isNull();
    row(name, start, estimate * 1000.0 / (cluster.now() - estimatedAt));
  }

  @Override
  public void progress(Supplier<Progress> measure, Set<SettingKey> borrowed) {
    Progress progress = estimate == null ? measure.get() : null;
    if (progress != null && progress.bytesDone() * 10 >= progress.bytesTotal()) {
      estimate = progress.secondsLeft();
      estimatedAt = cluster.now();
    }
  }

  private void row(String name, long start, Object estimateOverTruth) {
    long seconds = (cluster.now() - start) / 1000;
    Benchmark.row(name, (long) bound(), seconds, seconds / bound(), estimateOverTruth);
  }

  private void inBatches(String name) {
    long start = cluster.now();
    for (Setting rate : Setting.RATES) {
      cluster.alter(
          state.brokers().all().stream()
              .map(b -> new SettingChange(SettingKey.of(rate, b.id()), Long.toString(THROTTLE)))
              .toList());
    }
    List<Move> moves = plan.moves();
    for (int at = 0; at < moves.size(); at += BATCH) {
      List<Move> batch = moves.subList(at, Math.min(moves.size(), at + BATCH));
      setLists(batch, "*");
      cluster.reassign(batch.stream().collect(Collectors.toMap(Move::id, Move::to)));
      while (!cluster.reassignments().isEmpty()) {
        cluster.sleep(2_000);
      }
      setLists(batch, null);
    }
    row(name, start, "");
  }

  private void setLists(List<Move> batch, String value) {
    for (Setting list : Setting.LISTS) {
      cluster.alter(
          batch.stream()
              .map(move -> new SettingChange(new SettingKey(list, move.id().topic()), value))
              .toList());
    }
  }
}
