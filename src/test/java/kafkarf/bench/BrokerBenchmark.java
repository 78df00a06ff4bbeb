package kafkarf.bench;

import static java.util.stream.Collectors.joining;
import static kafkarf.bench.Benchmark.launch;
import static kafkarf.bench.Benchmark.seconds;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import kafkarf.lab.LocalCluster;
import kafkarf.lab.StockTools;
import kafkarf.lab.Tool;
import kafkarf.lab.Topics;
import kafkarf.lab.Wait;
import kafkarf.lab.WriteLoad;
import kafkarf.run.Clock;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.common.TopicPartition;

/**
 * How long a raise takes on real brokers with Kafka's default timings, and what producers notice,
 * beside the stock tool. Times include starting the process.
 */
record BrokerBenchmark(LocalCluster cluster, Topics topics) {
  private static final long MB = 1_000_000;

  /** Throttled copies come in bursts: one run can differ from the next by a tenth. */
  private static final int RUNS = Integer.parseInt(System.getenv().getOrDefault("RUNS", "5"));

  private static void onBrokers(Consumer<BrokerBenchmark> work) {
    try (LocalCluster cluster = new LocalCluster(LocalCluster.Spec.current(Map.of()))) {
      work.accept(new BrokerBenchmark(cluster, Topics.of(cluster)));
    }
  }

  private static void header() {
    Benchmark.header(
        "4 real brokers, raised from 1 to 3",
        "kafka-rf, s",
        "stock, all at once, s",
        "ratio",
        "one unthrottled request, s");
  }

  /** The throttle leaves the processors idle, so the mixes run side by side, on a cluster each. */
  static void speed() {
    record Mix(String name, LongStream sizes, long throttle) {}
    Random random = new Random(1);
    List<Mix> mixes =
        List.of(
            new Mix(
                "64 partitions: 30, 2, 2 and 12 MB, and then 4, 2, 6, 3 and 1 twelve times, 2 MB/s",
                Stream.of(("30 2 2 12" + " 4 2 6 3 1".repeat(12)).split(" ", -1))
                    .mapToLong(size -> Long.parseLong(size) * MB),
                2 * MB),
            new Mix(
                "80 partitions of log-normal sizes, 4 MB/s",
                LongStream.generate(() -> (long) Math.exp(15.3 + random.nextGaussian())).limit(80),
                4 * MB),
            new Mix(
                "24 partitions of 30 MB, 4 MB/s",
                LongStream.generate(() -> 30 * MB).limit(24),
                4 * MB));
    header();
    Phaser ready = new Phaser(mixes.size());
    List<CompletableFuture<Void>> running = new ArrayList<>();
    for (Mix mix : mixes) {
      long[] sizes = mix.sizes().toArray();
      long stagger = 10_000L * running.size();
      Runnable awaitTurn =
          () -> {
            ready.arriveAndAwaitAdvance();
            Clock.SYSTEM.sleep(stagger);
          };
      running.add(
          CompletableFuture.runAsync(
                  () -> onBrokers(on -> on.compare(mix.name(), sizes, mix.throttle(), awaitTurn)),
                  work -> new Thread(work).start())
              .whenComplete((done, failure) -> ready.forceTermination()));
    }
    running.forEach(CompletableFuture::join);
  }

  /** Each contender's time runs until its throttles are gone and it has confirmed the result. */
  static void emptyPartitions() {
    Benchmark.header(
        "2,000 empty partitions on 4 real brokers",
        "kafka-rf, s",
        "stock, with --verify, s",
        "ratio");
    onBrokers(
        on -> {
          Path plan = on.prepare("1 2 3 4 ".repeat(500), new long[] {0});
          on.warmUp(plan);
          on.thereAndBack(plan, "50000000");
          on.thereAndBack(plan, "none");
        });
  }

  private void thereAndBack(Path plan, String throttle) {
    String line = " %s --yes --max-disk-percent 100 --bootstrap-server %s --throttle " + throttle;
    double raise = rested(() -> launch("execute" + line, plan, cluster.bootstrap()));
    double back = rested(() -> launch("rollback" + line, plan, cluster.bootstrap()));
    double stockRaise =
        rested(
            () ->
                verified(
                    plan.resolve("reassignment.json"),
                    throttle.equals("none") ? "" : " --throttle " + throttle));
    double stockBack = rested(() -> verified(plan.resolve("rollback.json"), ""));
    Benchmark.row(
        "raised from 1 to 3, throttle " + throttle, raise, stockRaise, raise / stockRaise);
    Benchmark.row("rolled back", back, stockBack, back / stockBack);
  }

  private static double rested(Runnable work) {
    Clock.SYSTEM.sleep(8_000);
    return seconds(work);
  }

  private void verified(Path file, String flags) {
    String tool = "kafka-reassign-partitions.sh --reassignment-json-file %s ";
    StockTools.runAsShipped(cluster.bootstrap(), tool + "--execute" + flags, file);
    awaitRest();
    StockTools.runAsShipped(cluster.bootstrap(), tool + "--verify", file);
  }

  static void latency() {
    Benchmark.header(
        "p99 of acks=all writes at 1 MB/s, during a raise from 2 to 3 at 4 MB/s",
        "before, ms",
        "during, ms",
        "the raise, s");
    onBrokers(
        on -> {
          Path plan = on.prepare("1,2 2,3 3,4 4,1 ".repeat(6), new long[] {20 * MB});
          on.warmUp(plan);
          try (WriteLoad load = WriteLoad.unbatched(on.cluster.bootstrap(), "t", MB)) {
            on.underLoad("kafka-rf", load, () -> on.execute(plan, 4 * MB));
            on.reset(plan);
            on.underLoad("the stock tool", load, () -> on.executeStock(plan, 4 * MB));
          }
        });
  }

  private void underLoad(String name, WriteLoad load, Runnable raise) {
    Clock.SYSTEM.sleep(10_000);
    load.takeP99();
    Clock.SYSTEM.sleep(20_000);
    double before = load.takeP99();
    double took = seconds(raise);
    Benchmark.row(name, before, load.takeP99(), took);
  }

  private Path prepare(String layout, long[] sizes) {
    topics.create("t", layout);
    topics.fill("t", sizes);
    Path plan = cluster.folder().resolve("plan-" + sizes.length);
    launch(
        "plan --topic t --replication-factor 3 --max-disk-percent 100 --bootstrap-server %s --out"
            + " %s",
        cluster.bootstrap(), plan);
    return plan;
  }

  /** An unthrottled copy, so that no contender pays for the brokers' first. Returns its seconds. */
  private double warmUp(Path plan) {
    Map<TopicPartition, Optional<NewPartitionReassignment>> request = new HashMap<>();
    Tool.lists(plan.resolve("reassignment.json"))
        .forEach(
            (id, list) ->
                request.put(
                    new TopicPartition("t", Integer.parseInt(id.substring(2))),
                    Optional.of(new NewPartitionReassignment(list))));
    double took =
        seconds(
            () -> {
              Wait.on(cluster.admin().alterPartitionReassignments(request).all());
              awaitRest();
            });
    reset(plan);
    return took;
  }

  private void compare(String name, long[] sizes, long throttle, Runnable awaitTurn) {
    Path plan =
        prepare(
            IntStream.range(0, sizes.length)
                .mapToObj(p -> Integer.toString(1 + p % 4))
                .collect(joining(" ")),
            sizes);
    double bare;
    synchronized (BrokerBenchmark.class) {
      bare = warmUp(plan);
    }
    awaitTurn.run();
    List<Double> ours = new ArrayList<>();
    List<Double> stock = new ArrayList<>();
    for (int run = 0; run < RUNS; run++) {
      ours.add(seconds(() -> execute(plan, throttle)));
      reset(plan);
      stock.add(seconds(() -> executeStock(plan, throttle)));
      // The rollback leaves alone the throttles that the stock tool set.
      StockTools.runAsShipped(
          cluster.bootstrap(),
          "kafka-reassign-partitions.sh --verify --reassignment-json-file %s",
          plan.resolve("reassignment.json"));
      reset(plan);
    }
    Benchmark.row(
        name,
        medianAndRange(ours),
        medianAndRange(stock),
        Benchmark.median(ours) / Benchmark.median(stock),
        bare);
    topics.clear();
  }

  private static String medianAndRange(List<Double> seconds) {
    return String.format(
        Locale.ROOT,
        "%.1f (%.0f-%.0f)",
        Benchmark.median(seconds),
        Collections.min(seconds),
        Collections.max(seconds));
  }

  private void execute(Path plan, long throttle) {
    launch(
        "execute %s --yes --max-disk-percent 100 --throttle %s --bootstrap-server %s",
        plan, throttle, cluster.bootstrap());
  }

  /**
   * Until nothing moves. Removing the throttles, which kafka-rf's time includes, would take a
   * second command.
   */
  private void executeStock(Path plan, long throttle) {
    StockTools.runAsShipped(
        cluster.bootstrap(),
        "kafka-reassign-partitions.sh --execute --throttle %s --reassignment-json-file %s",
        throttle,
        plan.resolve("reassignment.json"));
    awaitRest();
  }

  private void awaitRest() {
    Wait.until("nothing moves", Duration.ofMinutes(10), () -> topics.moving().isEmpty());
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
