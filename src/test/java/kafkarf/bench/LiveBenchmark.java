package kafkarf.bench;

import static kafkarf.bench.Benchmark.header;
import static kafkarf.bench.Benchmark.launch;
import static kafkarf.bench.Benchmark.launcher;
import static kafkarf.bench.Benchmark.median;
import static kafkarf.bench.Benchmark.row;
import static kafkarf.bench.Benchmark.seconds;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import kafkarf.lab.CommandResult;
import kafkarf.lab.LocalCluster;
import kafkarf.lab.StockTools;
import kafkarf.lab.Topics;
import kafkarf.lab.Wait;
import kafkarf.message.Words;
import kafkarf.run.Clock;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Times everyday commands on real brokers, beside the stock tools. Times include starting the
 * process.
 */
final class LiveBenchmark {
  private static final int RUNS = 7;
  private static final int PARTITIONS =
      Integer.parseInt(System.getenv().getOrDefault("PARTITIONS", "20000"));
  private static final int TOPIC_SIZE = 20;
  private static final Pattern SENT_REQUEST =
      Pattern.compile("Sending [A-Z_]+ request with header");

  private LiveBenchmark() {}

  /** The stock tool is given a ready file, and its copies have landed before it can verify them. */
  static void smallJob() {
    header(
        "six partitions of 1 MB, raised from 1 to 3",
        "apply, s",
        "stock --execute and --verify, s",
        "ratio");
    try (LocalCluster cluster = new LocalCluster(LocalCluster.Spec.current(Map.of()))) {
      Topics topics = Topics.of(cluster);
      topics.create("t", "1 2 3 4 1 2");
      topics.fill("t", 1_000_000);
      String live = " --yes --max-disk-percent 100 --bootstrap-server " + cluster.bootstrap();
      String stock = "kafka-reassign-partitions.sh --reassignment-json-file %s ";
      List<Double> ours = new ArrayList<>();
      List<Double> theirs = new ArrayList<>();
      for (int run = 0; run < RUNS; run++) {
        Path plan = cluster.folder().resolve("plan-" + run);
        Path file = plan.resolve("reassignment.json");
        ours.add(rested(() -> launch("apply --topic t --rf 3 --out %s" + live, plan)));
        launch("rollback %s" + live, plan);
        theirs.add(
            rested(
                () -> {
                  StockTools.runAsShipped(
                      cluster.bootstrap(), stock + "--execute --throttle 50000000", file);
                  Wait.until("nothing moves", () -> topics.moving().isEmpty());
                  StockTools.runAsShipped(cluster.bootstrap(), stock + "--verify", file);
                }));
        launch("rollback %s" + live, plan);
      }
      row("median of " + RUNS, median(ours), median(theirs), median(ours) / median(theirs));
    }
  }

  private static double rested(Runnable work) {
    Clock.SYSTEM.sleep(2_000);
    return seconds(work);
  }

  static void largeCluster() {
    try (LocalCluster cluster = new LocalCluster(LocalCluster.Spec.current(Map.of()))) {
      fill(cluster);
      String live = " --bootstrap-server " + cluster.bootstrap();
      Path out = cluster.folder();
      Map<String, IntFunction<ProcessBuilder>> commands = new LinkedHashMap<>();
      commands.put(
          "kafka-topics.sh --describe",
          run -> StockTools.asShipped(cluster.bootstrap(), "kafka-topics.sh --describe"));
      commands.put(
          "plan",
          run ->
              launcher(
                  "plan --all-topics --rf 3 --max-disk-percent 100 --out %s" + live,
                  out.resolve("plan-" + run)));
      commands.put(
          "plan, with a copy long enough to need the write rates",
          run ->
              launcher(
                  "plan --all-topics --rf 3 --throttle 1MB --max-disk-percent 100 --out %s" + live,
                  out.resolve("measured-" + run)));
      commands.put("audit", run -> launcher("audit --fail-on never" + live));
      commands.put("status", run -> launcher("status" + live));
      commands.put(
          "snapshot", run -> launcher("snapshot --out %s" + live, out.resolve("snapshot-" + run)));
      Map<String, List<Double>> times = new LinkedHashMap<>();
      for (int run = 0; run < RUNS; run++) {
        int number = run;
        commands.forEach(
            (name, command) ->
                times
                    .computeIfAbsent(name, first -> new ArrayList<>())
                    .add(seconds(() -> CommandResult.of(command.apply(number)).expect(0))));
      }
      header(
          Words.number(PARTITIONS) + " partitions on 4 real brokers",
          "seconds",
          "over describe",
          "requests");
      double describe = median(times.values().iterator().next());
      times.forEach(
          (name, all) ->
              row(
                  name,
                  median(all),
                  median(all) / describe,
                  requests(commands.get(name).apply(RUNS))));
    }
  }

  /** Runs a command with the log of Kafka's client on, and counts the requests that it sends. */
  private static long requests(ProcessBuilder command) {
    command
        .environment()
        .put(
            "JAVA_TOOL_OPTIONS",
            "-Dorg.slf4j.simpleLogger.log.org.apache.kafka.clients.NetworkClient=debug");
    return CommandResult.of(command)
        .expect(0)
        .err()
        .lines()
        .filter(SENT_REQUEST.asPredicate())
        .count();
  }

  private static void fill(LocalCluster cluster) {
    for (int first = 0; first < PARTITIONS / TOPIC_SIZE; first += 50) {
      Wait.on(
          cluster
              .admin()
              .createTopics(
                  IntStream.range(first, first + 50)
                      .mapToObj(i -> new NewTopic("topic-" + i, TOPIC_SIZE, (short) 1))
                      .toList())
              .all());
      int expected = (first + 50) * TOPIC_SIZE;
      Wait.until(
          "every log exists",
          Duration.ofMinutes(5),
          () ->
              Wait.on(cluster.admin().describeLogDirs(cluster.brokers()).allDescriptions())
                      .values()
                      .stream()
                      .flatMap(dirs -> dirs.values().stream())
                      .mapToInt(dir -> dir.replicaInfos().size())
                      .sum()
                  >= expected);
    }
    // Only a partition with data has its writes measured.
    try (KafkaProducer<byte[], byte[]> producer =
        Topics.of(cluster).producer(Map.of("batch.size", 2_000, "enable.idempotence", false))) {
      IntStream.range(0, PARTITIONS)
          .mapToObj(
              i ->
                  producer.send(
                      new ProducerRecord<>(
                          "topic-" + i / TOPIC_SIZE, i % TOPIC_SIZE, null, new byte[1_000])))
          .toList()
          .forEach(Wait::on);
    }
  }
}
