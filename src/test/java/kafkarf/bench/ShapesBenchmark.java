package kafkarf.bench;

import static kafkarf.bench.Benchmark.header;
import static kafkarf.bench.Benchmark.row;
import static kafkarf.bench.Benchmark.seconds;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import kafkarf.audit.Audit;
import kafkarf.audit.AuditScope;
import kafkarf.audit.FileReview;
import kafkarf.lab.PlanRequests;
import kafkarf.model.Assignment;
import kafkarf.model.Broker;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.RackRules;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;
import kafkarf.plan.PlanInput;
import kafkarf.plan.Planner;
import kafkarf.plan.Selection;
import kafkarf.plan.placement.LeaderRules;
import kafkarf.plan.placement.PlacementRules;
import kafkarf.plan.placement.PlacementRules.Balance;
import kafkarf.plan.placement.PlacementRules.Movable;

/**
 * Draws clusters of random shapes, and looks for work whose time grows faster than its input. Each
 * shape is timed small, with four times the partitions, and with four times the brokers as well.
 */
final class ShapesBenchmark {
  private static final int PARTITIONS = 10_000;
  private static final int GROWTH = 4;

  /** Sorting and the caches alone make a larger input somewhat slower for each partition. */
  private static final double TOLERATED = 2 * GROWTH;

  /** Below this, a ratio is mostly noise. */
  private static final double LEAST_SECONDS = 0.5;

  /**
   * A cluster, at any scale.
   *
   * @param racks 0 for a rack to each broker
   * @param topicSize 0 for a heavy-tailed mix
   */
  private record Shape(
      int brokers, int racks, int sites, boolean unequal, double empty, int topicSize, long seed) {
    static Shape random(long seed) {
      Random random = new Random(seed * 7919);
      return new Shape(
          List.of(12, 30, 60, 150).get(random.nextInt(4)),
          List.of(0, 2, 3, 6).get(random.nextInt(4)),
          List.of(0, 0, 2, 3).get(random.nextInt(4)),
          random.nextBoolean(),
          List.of(0.0, 0.1, 0.5, 0.9).get(random.nextInt(4)),
          List.of(0, 0, 1, 500, Integer.MAX_VALUE).get(random.nextInt(5)),
          seed);
    }

    ClusterState build(int brokerCount, int partitions) {
      Random random = new Random(seed);
      List<Broker> all = new ArrayList<>();
      for (int id = 1; id <= brokerCount; id++) {
        int rack = racks == 0 ? id : spread(id, racks);
        all.add(
            Broker.of(
                id,
                (sites == 0 ? "" : "/site-" + spread(rack, sites) + "/") + "rack-" + rack,
                true));
      }
      int hosts = Math.max(4, (int) (brokerCount * (1 - empty)));
      List<Topic> topics = new ArrayList<>();
      for (int left = partitions; left > 0; ) {
        int size =
            Math.min(
                left,
                topicSize > 0 ? topicSize : 1 + (int) Math.exp(1.2 + 1.3 * random.nextGaussian()));
        double bytes = Math.exp(18 + 1.8 * random.nextGaussian());
        List<Partition> list = new ArrayList<>();
        for (int p = 0; p < size; p++) {
          Replicas replicas = Replicas.of(random.ints(1, hosts + 1).distinct().limit(3).toArray());
          list.add(
              Partition.of(p, replicas.first(), replicas, replicas)
                  .withBytes((long) (bytes * random.nextDouble(0.7, 1.3))));
        }
        topics.add(
            new Topic(
                "topic-" + (1_000_000 + topics.size()),
                null,
                list,
                TopicSettings.UNKNOWN.withMinIsr(1)));
        left -= size;
      }
      return new ClusterState(null, new Brokers(all), topics, Set.of());
    }

    /** In an unequal cluster, the first of the groups gets a double share. */
    private int spread(int member, int groups) {
      return member % (unequal ? groups + 1 : groups) % groups;
    }
  }

  private ShapesBenchmark() {}

  private static Map<String, Consumer<ClusterState>> work() {
    PlacementRules plain = PlacementRules.DEFAULT;
    Map<String, Consumer<ClusterState>> work = new LinkedHashMap<>();
    work.put("a raise", planning(4, plain));
    work.put("a raise, --balance cluster", planning(4, plain.with(Balance.CLUSTER, Movable.NONE)));
    work.put("a raise, --balance bytes", planning(4, plain.with(Balance.BYTES, Movable.NONE)));
    work.put("a lowering", planning(2, plain));
    work.put("--fix-racks", planning(0, plain.with(Balance.TOPIC, Movable.FOR_RACKS)));
    work.put("--replace-brokers", planning(0, plain.alsoReplacing(List.of(1, 2))));
    work.put("--balance-leaders", planning(0, plain.balancingLeaders(true)));
    work.put(
        "--demote-brokers",
        planning(0, plain.with(new LeaderRules(false, Set.of(1, 2), Set.of()))));
    work.put("--rebalance", planning(0, plain.rebalancing()));
    work.put(
        "--rebalance --balance cluster", planning(0, plain.with(Balance.CLUSTER, Movable.ALL)));
    work.put("--rebalance --balance bytes", planning(0, plain.with(Balance.BYTES, Movable.ALL)));
    work.put("audit", ShapesBenchmark::audit);
    work.put("check", ShapesBenchmark::check);
    work.keySet().removeIf(name -> !name.matches(System.getenv().getOrDefault("WORK", ".*")));
    return work;
  }

  private static Consumer<ClusterState> planning(int factor, PlacementRules rules) {
    return cluster ->
        Planner.plan(PlanInput.of(cluster), PlanRequests.all(factor, rules).lowering(true), null);
  }

  private static void audit(ClusterState cluster) {
    AuditScope everything =
        new AuditScope(Selection.ALL, null, new Audit.Options(false, 0), Set.of());
    Audit.of(PlanInput.of(cluster), cluster.topics(), List.of(), everything).mender().fix();
  }

  /** Of a file that gives each partition the next broker that it lacks. */
  private static void check(ClusterState cluster) {
    Map<PartitionId, Replicas> lists = new LinkedHashMap<>();
    for (Topic topic : cluster.topics()) {
      for (Partition p : topic.partitions()) {
        int added =
            IntStream.iterate(p.leader(), id -> id % cluster.brokers().size() + 1)
                .filter(id -> !p.replicas().contains(id))
                .findFirst()
                .orElseThrow();
        lists.put(topic.idOf(p), p.replicas().plus(Replicas.of(added)));
      }
    }
    Assignment file = new Assignment(lists, Set.of(), List.of(), false, Map.of(), false);
    FileReview.of(PlanInput.of(cluster), file, PlacementRules.DEFAULT, RackRules.NONE, Set.of());
  }

  static void run() {
    int first = Integer.parseInt(System.getenv().getOrDefault("FIRST", "0"));
    int shapes = Integer.parseInt(System.getenv().getOrDefault("SHAPES", "24"));
    ClusterState warmUp = Shape.random(1).build(30, PARTITIONS);
    work().values().forEach(each -> IntStream.range(0, 3).forEach(round -> each.accept(warmUp)));
    header(
        "grows faster than its input",
        "shape",
        "small, s",
        "more partitions, s",
        "more brokers too, s");
    int timed = 0;
    int outgrown = 0;
    for (int seed = first; seed < first + shapes; seed++) {
      Shape shape = Shape.random(seed);
      ClusterState small = shape.build(shape.brokers(), PARTITIONS);
      ClusterState longer = shape.build(shape.brokers(), GROWTH * PARTITIONS);
      ClusterState wider = shape.build(GROWTH * shape.brokers(), GROWTH * PARTITIONS);
      for (var each : work().entrySet()) {
        double base = seconds(() -> each.getValue().accept(small));
        double more = seconds(() -> each.getValue().accept(longer));
        double most = seconds(() -> each.getValue().accept(wider));
        timed++;
        if (Math.max(more, most) > Math.max(LEAST_SECONDS, TOLERATED * base)) {
          outgrown++;
          row(each.getKey(), shape, base, more, most);
        }
      }
    }
    System.out.println("\n" + outgrown + " of " + timed + " grow faster than their input.");
  }
}
