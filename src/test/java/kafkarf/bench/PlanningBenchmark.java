package kafkarf.bench;

import static java.util.stream.Collectors.joining;
import static kafkarf.bench.Benchmark.header;
import static kafkarf.bench.Benchmark.launch;
import static kafkarf.bench.Benchmark.median;
import static kafkarf.bench.Benchmark.row;
import static kafkarf.bench.Benchmark.seconds;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IntSummaryStatistics;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kafkarf.format.stored.StoredFormat;
import kafkarf.format.stored.StoredSnapshot;
import kafkarf.lab.Clusters;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Jvm;
import kafkarf.lab.TestFiles;
import kafkarf.model.Broker;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import kafkarf.plan.Figures;
import kafkarf.plan.PlanFigures;
import kafkarf.plan.placement.PlacementRules;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.metadata.placement.ClusterDescriber;
import org.apache.kafka.metadata.placement.PlacementSpec;
import org.apache.kafka.metadata.placement.StripedReplicaPlacer;
import org.apache.kafka.metadata.placement.UsableBroker;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/**
 * How good plans are and how long they take, beside Kafka's own placer, which is what the stock
 * --generate uses.
 */
final class PlanningBenchmark {
  private static final List<ClusterShape> SHAPES =
      List.of(
          ClusterShape.mixed("200,000 partitions, 100 brokers", 200_000, 34, 33, 33),
          new ClusterShape(
              "the same, skewed: racks of 50, 30 and 20, 10 brokers empty",
              List.of(50, 30, 20),
              200_000,
              0,
              10,
              1),
          ClusterShape.mixed("2,000,000 partitions, 300 brokers", 2_000_000, 100, 100, 100),
          new ClusterShape(
              "one topic of 100,000 partitions", List.of(34, 33, 33), 100_000, 100_000, 0, 1),
          new ClusterShape("100,000 topics of one", List.of(34, 33, 33), 100_000, 1, 0, 1),
          ClusterShape.mixed("200,000 partitions, 1,000 brokers", 200_000, 334, 333, 333),
          new ClusterShape(
              "200,000 partitions, broker ids up to two billion",
              List.of(34, 33, 33),
              200_000,
              0,
              0,
              20_000_000));

  private static final List<String> MODES =
      List.of(
          "--replication-factor 4",
          "--replication-factor 4 --balance cluster",
          "--replication-factor 2 --lower --balance bytes",
          "--replication-factor 5 --fix-racks --balance bytes",
          "--replication-factor 5 --step",
          "--replace-brokers 1,2,3",
          "--replace-brokers 1,2,3 --replication-factor 4",
          "--balance-leaders",
          "--balance-leaders --replication-factor 4");

  /** The least that a picocli program can do. */
  @Command(version = "0", mixinStandardHelpOptions = true)
  static final class Bare {
    public static void main(String[] args) {
      System.exit(new CommandLine(new Bare()).execute("--version"));
    }
  }

  private PlanningBenchmark() {}

  static void quality() {
    ClusterState cluster = ClusterShape.mixed("", 5000, 4, 4, 4).build();
    header(
        "5,000 partitions on 12 brokers, raised to 3",
        "copies",
        "preferred leaders changed",
        "replicas per broker",
        "worst takeover",
        "its floor",
        "fullest broker over the mean");
    judge("kafka-rf", cluster, ClusterShape.raise(cluster, PlacementRules.Balance.TOPIC).moves());
    judge(
        "kafka-rf --balance bytes",
        cluster,
        ClusterShape.raise(cluster, PlacementRules.Balance.BYTES).moves());
    judge("StripedReplicaPlacer", cluster, striped(cluster));
  }

  static void judge(String name, ClusterState cluster, List<Move> moves) {
    Figures figures = PlanFigures.of(cluster, moves, Broker::up, null);
    IntSummaryStatistics replicas =
        figures.brokers().stream()
            .mapToInt(Figures.BrokerChange::replicasAfter)
            .summaryStatistics();
    var sizes =
        figures.brokers().stream().mapToLong(Figures.BrokerChange::bytesAfter).summaryStatistics();
    long mostLed =
        Collections.max(
            moves.stream()
                .collect(Collectors.groupingBy(move -> move.to().first(), Collectors.counting()))
                .values());
    row(
        name,
        figures.copies(),
        figures.preferredLeadersChanged(),
        new Figures.Range(replicas.getMin(), replicas.getMax()),
        figures.worstTakeover(),
        (mostLed + 7) / 8,
        String.format(Locale.ROOT, "%.3f", (double) sizes.getMax() / sizes.getAverage()));
  }

  static List<Move> striped(ClusterState cluster) {
    List<UsableBroker> usable =
        cluster.brokers().all().stream()
            .map(broker -> new UsableBroker(broker.id(), Optional.of(broker.rack()), false))
            .toList();
    ClusterDescriber describer =
        new ClusterDescriber() {
          @Override
          public Iterator<UsableBroker> usableBrokers() {
            return usable.iterator();
          }

          @Override
          public Uuid defaultDir(int broker) {
            return Uuid.ZERO_UUID;
          }
        };
    StripedReplicaPlacer placer = new StripedReplicaPlacer(new Random(1));
    List<Move> moves = new ArrayList<>();
    for (Topic topic : cluster.topics()) {
      var lists =
          placer
              .place(new PlacementSpec(0, topic.partitions().size(), (short) 3), describer)
              .assignments();
      topic
          .partitions()
          .forEach(
              p -> {
                Replicas list = Replicas.of(lists.get(p.index()).replicas());
                moves.addAll(
                    list.equals(p.replicas())
                        ? List.of()
                        : List.of(new Move(topic.idOf(p), p.replicas(), list)));
              });
    }
    return moves;
  }

  static void speed() {
    Path folder = TestFiles.temporaryFolder();
    try {
      launch("--version");
      Path samples = Path.of(System.getProperty("project.root"), "samples");
      String picocli =
          Arrays.stream(Jvm.OWN_CLASS_PATH.split(File.pathSeparator, -1))
              .filter(entry -> entry.contains("picocli") || entry.endsWith("test-classes"))
              .collect(joining(File.pathSeparator));
      header("start-up", "seconds");
      row("the sample plan", planTime(samples, folder, 7));
      row(
          "a bare picocli --version",
          median(
              7,
              () ->
                  seconds(
                      () ->
                          CommandResult.of(
                                  new ProcessBuilder(
                                      Jvm.JAVA, "-cp", picocli, Bare.class.getName()))
                              .expect(0))));
      header(
          "cluster, raised to 3",
          "plan, s",
          "audit, s",
          "check, s",
          "StripedReplicaPlacer alone, s");
      SHAPES.forEach(shape -> measure(shape, folder));
    } finally {
      TestFiles.delete(folder);
    }
  }

  /** Every mode of planning, on the skewed cluster and on the one of 1,000 brokers. */
  static void modes() {
    Path folder = TestFiles.temporaryFolder();
    try {
      List<Path> snapshots =
          Stream.of(1, 5)
              .map(
                  i ->
                      TestFiles.write(
                          folder.resolve(i + ".json"),
                          StoredFormat.SNAPSHOT.write(StoredSnapshot.of(SHAPES.get(i).atThree()))))
              .toList();
      header(
          "200,000 partitions at three replicas, placed without racks",
          "100 brokers, skewed, s",
          "1,000 brokers, s");
      for (String mode : MODES) {
        row("`" + mode + "`", modeTime(snapshots.get(0), mode), modeTime(snapshots.get(1), mode));
      }
    } finally {
      TestFiles.delete(folder);
    }
  }

  /**
   * A policy of a thousand rules, half by the start of a name and half by its end, beside one
   * factor.
   */
  static void policy() {
    Path folder = TestFiles.temporaryFolder();
    try {
      ClusterState cluster =
          SHAPES
              .get(4)
              .build()
              .mapTopics(
                  t -> {
                    int n = Integer.parseInt(t.name().substring("topic-".length()));
                    return new Topic(
                        "team" + n % 1000 + "-" + t.name() + "-kind" + n % 1000,
                        null,
                        t.partitions(),
                        t.settings());
                  });
      Path describe = TestFiles.write(folder.resolve("describe.txt"), Clusters.describe(cluster));
      Path policy =
          TestFiles.write(
              folder.resolve("policy.yaml"),
              IntStream.range(0, 1000)
                  .mapToObj(
                      i ->
                          "- {topics: ['%s'], replication-factor: 3, min-isr: 2}\n"
                              .formatted(i % 2 == 0 ? "team" + i + "-.*" : ".*-kind" + i))
                  .collect(joining("", "version: 1\nrules:\n", "")));
      header("100,000 topics of one partition, raised to 3", "plan, s");
      Map<String, String> ways = new LinkedHashMap<>();

      ways.put(
          "`--replication-factor 3 --set-min-isr 2`", "--replication-factor 3 --set-min-isr 2");
      ways.put("the same by a policy of 1,000 patterns", "--policy " + policy);
      ways.forEach((name, flags) -> row(name, modeTime(describe, flags)));
    } finally {
      TestFiles.delete(folder);
    }
  }

  static double modeTime(Path input, String mode) {
    String source = input.endsWith("describe.txt") ? "--describe" : "--snapshot";
    Path out = input.resolveSibling("plan");
    return median(
        3,
        () -> {
          TestFiles.delete(out);
          return seconds(
              () -> launch("plan %s %s --all-topics --out %s " + mode, source, input, out));
        });
  }

  private static void measure(ClusterShape shape, Path folder) {
    ClusterState cluster = shape.build();
    Path describe = TestFiles.write(folder.resolve("describe.txt"), Clusters.describe(cluster));
    Path racks =
        TestFiles.write(
            folder.resolve("racks.csv"),
            cluster.brokers().all().stream()
                .map(broker -> broker.id() + "," + broker.rack() + "\n")
                .collect(joining()));
    row(
        shape.name(),
        planTime(folder, folder, 3),
        seconds(() -> launch("audit --fail-on never --describe %s --racks %s", describe, racks)),
        seconds(
            () ->
                launch(
                    "check %s --describe %s --racks %s",
                    folder.resolve("plan/reassignment.json"), describe, racks)),
        seconds(() -> striped(cluster)));
  }

  private static double planTime(Path inputs, Path folder, int runs) {
    return median(
        runs,
        () -> {
          TestFiles.delete(folder.resolve("plan"));
          return seconds(
              () ->
                  launch(
                      "plan --describe %s --racks %s --all-topics --replication-factor 3 --out %s",
                      inputs.resolve("describe.txt"),
                      inputs.resolve("racks.csv"),
                      folder.resolve("plan")));
        });
  }
}
