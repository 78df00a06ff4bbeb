package kafkarf.bench;

import static java.util.stream.Collectors.joining;
import static kafkarf.bench.Benchmark.launch;
import static kafkarf.bench.Benchmark.seconds;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import kafkarf.lab.LocalCluster;
import kafkarf.lab.StockTools;
import kafkarf.lab.Tool;
import kafkarf.lab.Topics;
import kafkarf.lab.Wait;
import kafkarf.run.Clock;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.common.TopicPartition;

/**
 * How long a raise takes on real brokers with Kafka's default timings, beside the stock tool. Times
 * include starting the process.
 */
record BrokerBenchmark(LocalCluster cluster, Topics topics) {
  private static final int THROTTLE = 8_000_000;

  static void run() {
    try (LocalCluster cluster = new LocalCluster(LocalCluster.Spec.current(Map.of()))) {
      BrokerBenchmark benchmark = new BrokerBenchmark(cluster, Topics.of(cluster));
      Random random = new Random(1);
      Benchmark.header(
          "4 real brokers, raised from 1 to 3",
          "kafka-rf, s",
          "stock, all at once, s",
          "ratio",
          "fixed batches, s",
          "one unthrottled request, s");
      benchmark.compare(
          "80 partitions of mixed sizes, 8 MB/s",
          LongStream.generate(() -> (long) Math.exp(15.3 + random.nextGaussian()))
              .limit(80)
              .toArray(),
          10);
      benchmark.compare("2,000 empty partitions", new long[2000], 100);
    }
  }

  private void compare(String name, long[] sizes, int batch) {
    String layout =
        IntStream.range(0, sizes.length)
            .mapToObj(p -> Integer.toString(1 + p % 4))
            .collect(joining(" "));
    topics.create("t", layout);
    topics.fill("t", sizes);
    Path plan = cluster.folder().resolve("plan-" + sizes.length);
    launch(
        "plan --topic t --replication-factor 3 --max-disk-percent 100 --bootstrap-server %s --out"
            + " %s",
        cluster.bootstrap(), plan);
    Path file = plan.resolve("reassignment.json");

    // The first copy warms the brokers up, so that no contender pays for that.
    inBatches(file, sizes.length);
    reset(plan);
    double bare = seconds(() -> inBatches(file, sizes.length));
    reset(plan);
    double ours =
        seconds(
            () ->
                launch(
                    "execute %s --yes --max-disk-percent 100 --throttle %s --bootstrap-server %s",
                    plan, THROTTLE, cluster.bootstrap()));
    reset(plan);
    double atOnce =
        seconds(
            () -> {
              StockTools.run(
                  cluster.bootstrap(),
                  "kafka-reassign-partitions.sh --execute --throttle %s --reassignment-json-file"
                      + " %s",
                  THROTTLE,
                  file);
              awaitRest();
            });
    // The stock tool's throttle stays in force for the batches.
    reset(plan);
    double batched = seconds(() -> inBatches(file, batch));
    Benchmark.row(
        name,
        ours,
        atOnce,
        ours / atOnce,
        String.format(Locale.ROOT, "%.2f, of %d", batched, batch),
        bare);
    topics.clear();
  }

  private void inBatches(Path file, int size) {
    Map<String, List<Integer>> lists = Tool.lists(file);
    for (int at = 0; at < lists.size(); at += size) {
      Wait.on(
          cluster
              .admin()
              .alterPartitionReassignments(
                  IntStream.range(at, at + size)
                      .boxed()
                      .collect(
                          Collectors.toMap(
                              p -> new TopicPartition("t", p),
                              p -> Optional.of(new NewPartitionReassignment(lists.get("t-" + p))))))
              .all());
      awaitRest();
    }
  }

  private void awaitRest() {
    Wait.until("nothing moves", () -> topics.moving().isEmpty());
  }

  /**
   * Undoes the raise, and lets the brokers delete the replicas and forget the traffic in their
   * 11-second quota window.
   */
  private void reset(Path plan) {
    launch("rollback %s --yes --bootstrap-server %s", plan, cluster.bootstrap());
    Clock.SYSTEM.sleep(12_000);
  }
}
