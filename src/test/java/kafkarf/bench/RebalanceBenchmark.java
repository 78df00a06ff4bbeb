package kafkarf.bench;

import static java.util.stream.Collectors.joining;
import static kafkarf.bench.Benchmark.header;
import static kafkarf.bench.Benchmark.row;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import kafkarf.lab.Clusters;
import kafkarf.lab.PlanRequests;
import kafkarf.lab.TestFiles;
import kafkarf.message.Words;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import kafkarf.plan.Figures;
import kafkarf.plan.Scope;
import kafkarf.plan.placement.LeaderRules;
import kafkarf.plan.placement.Placement;
import kafkarf.plan.placement.PlacementRules;
import kafkarf.plan.placement.TopicTargets;

/** How few copies a rebalance takes, and how long it and sites take to plan. */
final class RebalanceBenchmark {
  private RebalanceBenchmark() {}

  /** At three replicas, well spread, with the last brokers newly added. */
  private static ClusterState grown(int partitions, int added, Integer... racks) {
    ClusterState cluster = new ClusterShape("", List.of(racks), partitions, 0, added, 1).build();
    Set<Integer> old =
        Set.copyOf(
            cluster.brokers().ids(broker -> broker.id() <= cluster.brokers().size() - added));
    PlacementRules rules =
        new PlacementRules(
            PlacementRules.Balance.TOPIC,
            PlacementRules.Movable.NONE,
            old,
            Set.of(),
            85,
            Set.of(),
            LeaderRules.NONE);
    return cluster.after(
        Placement.of(cluster, Scope.of(cluster, PlanRequests.all(3, rules)).targets(), rules)
            .moves());
  }

  static void quality() {
    ClusterState cluster = grown(5000, 3, 5, 5, 5);
    header(
        "5,000 partitions on 12 brokers, and 3 new ones",
        "copies",
        "preferred leaders changed",
        "replicas per broker",
        "topics that are uneven");
    List<TopicTargets> everyPartition = cluster.topics().stream().map(TopicTargets::new).toList();
    everyPartition.forEach(
        each ->
            each.topic().partitions().forEach(p -> each.add(p, p.replicas().size(), p.replicas())));
    for (PlacementRules.Balance balance :
        List.of(PlacementRules.Balance.TOPIC, PlacementRules.Balance.CLUSTER)) {
      PlacementRules rules = PlacementRules.DEFAULT.with(balance, PlacementRules.Movable.ALL);
      judge(
          "kafka-rf --rebalance --balance " + Words.name(balance),
          cluster,
          Placement.of(cluster, everyPartition, rules).moves());
    }
    judge("a greedy mover", cluster, greedy(cluster));
    judge("StripedReplicaPlacer", cluster, PlanningBenchmark.striped(cluster));
  }

  private static void judge(String name, ClusterState cluster, List<Move> moves) {
    ClusterState after = cluster.after(moves);
    long uneven =
        after.topics().stream()
            .map(
                topic ->
                    Arrays.stream(
                            new ClusterState(null, after.brokers(), List.of(topic), Set.of())
                                .replicasPerBroker())
                        .summaryStatistics())
            .filter(held -> held.getMax() - held.getMin() > 1)
            .count();
    row(
        name,
        moves.stream().mapToLong(Move::copies).sum(),
        moves.stream().filter(Move::changesPreferredLeader).count(),
        Figures.Range.of(Arrays.stream(after.replicasPerBroker()).summaryStatistics()),
        uneven);
  }

  /**
   * Goes through the replicas once, and gives each one on a broker above the mean to the emptiest
   * of its rack.
   */
  private static List<Move> greedy(ClusterState cluster) {
    Brokers brokers = cluster.brokers();
    int[] held = cluster.replicasPerBroker();
    double mean = Arrays.stream(held).average().orElseThrow();
    List<Move> moves = new ArrayList<>();
    for (Topic topic : cluster.topics()) {
      for (Partition partition : topic.partitions()) {
        int[] list = partition.replicas().stream().map(brokers::indexOf).toArray();
        for (int i = 0; i < list.length; i++) {
          int rack = brokers.racks().rackAt(list[i]);
          int emptiest =
              IntStream.range(0, held.length)
                  .filter(b -> brokers.racks().rackAt(b) == rack)
                  .boxed()
                  .min(Comparator.comparingInt(b -> held[b]))
                  .orElseThrow();
          if (held[list[i]] > mean && held[emptiest] < mean) {
            held[list[i]]--;
            held[emptiest]++;
            list[i] = emptiest;
          }
        }
        Replicas to = Replicas.of(Arrays.stream(list).map(brokers::idAt).toArray());
        moves.addAll(
            to.equals(partition.replicas())
                ? List.of()
                : List.of(new Move(topic.idOf(partition), partition.replicas(), to)));
      }
    }
    return moves;
  }

  static void speed() {
    Path folder = TestFiles.temporaryFolder();
    try {
      Benchmark.launch("--version");
      header(
          "partitions on 100 brokers",
          "a raise to 3, in 3 sites of 2 racks, s",
          "a rebalance onto 10 new brokers, s");
      for (int partitions : List.of(20_000, 60_000, 200_000)) {
        ClusterState flat = ClusterShape.mixed("", partitions, 34, 33, 33).build();
        ClusterState sites =
            flat.withBrokers(
                flat.brokers()
                    .map(broker -> broker.withRack(broker.rack() + "/" + broker.id() % 2)));
        row(
            partitions,
            time(folder, sites, "--rf 3"),
            time(folder, grown(partitions, 10, 34, 33, 33), "--rebalance"));
      }
    } finally {
      TestFiles.delete(folder);
    }
  }

  private static double time(Path folder, ClusterState cluster, String change) {
    String racks =
        cluster.brokers().all().stream()
            .map(broker -> broker.id() + ":" + broker.rack())
            .collect(joining(","));
    return PlanningBenchmark.modeTime(
        TestFiles.write(folder.resolve("describe.txt"), Clusters.describe(cluster)),
        change + " --racks " + racks);
  }
}
