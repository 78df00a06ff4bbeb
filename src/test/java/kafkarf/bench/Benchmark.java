package kafkarf.bench;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Tool;
import kafkarf.message.Words;

/** Prints the figures of docs/performance.md. */
public final class Benchmark {
  private Benchmark() {}

  public static void main(String[] args) {
    Map<String, Runnable> parts = new LinkedHashMap<>();
    parts.put(
        "quality",
        () -> {
          PlanningBenchmark.quality();
          RebalanceBenchmark.quality();
        });
    parts.put("planning", PlanningBenchmark::speed);
    parts.put("modes", PlanningBenchmark::modes);
    parts.put("rebalance", RebalanceBenchmark::speed);
    parts.put("shapes", ShapesBenchmark::run);
    parts.put("policy", PlanningBenchmark::policy);
    parts.put("report", ReportBenchmark::run);
    parts.put("status", StatusBenchmark::run);
    parts.put("simulated", SimulatedBenchmark::run);
    parts.put("brokers", BrokerBenchmark::speed);
    parts.put("small", LiveBenchmark::smallJob);
    parts.put("large", LiveBenchmark::largeCluster);
    parts.put("empty", BrokerBenchmark::emptyPartitions);
    parts.put("latency", BrokerBenchmark::latency);
    parts.put("drops", DropWindowBenchmark::run);
    parts.put("records", RecordsBenchmark::run);
    if (!parts.keySet().containsAll(List.of(args))) {
      System.err.println("usage: scripts/benchmark " + parts.keySet());
      System.exit(2);
    }
    System.out.println(
        Runtime.getRuntime().availableProcessors() + " cores, Java " + Runtime.version());
    (args.length == 0 ? parts.keySet() : List.of(args)).forEach(name -> parts.get(name).run());
  }

  static void header(String... titles) {
    System.out.println(
        "\n| " + String.join(" | ", titles) + " |\n" + "|---".repeat(titles.length) + "|");
  }

  static void row(Object... cells) {
    System.out.println(
        Arrays.stream(cells)
            .map(
                cell ->
                    cell instanceof Double value
                        ? String.format(Locale.ROOT, "%.2f", value)
                        : cell instanceof Number n ? Words.number(n.longValue()) : cell.toString())
            .collect(joining(" | ", "| ", " |")));
  }

  static double seconds(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  static double median(int runs, Supplier<Double> measure) {
    return median(Stream.generate(measure).limit(runs).toList());
  }

  static double median(List<Double> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }

  /** Runs the tool through its launcher, as a user would. */
  static void launch(String line, Object... values) {
    CommandResult.of(launcher(line, values)).expect(0);
  }

  static ProcessBuilder launcher(String line, Object... values) {
    List<String> command =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("project.root"), "scripts", "kafka-rf").toString()));
    command.addAll(List.of(Tool.words(line, values)));
    ProcessBuilder process = new ProcessBuilder(command);
    process.environment().put("KAFKA_RF_OPTS", "-Xmx2g");
    return process;
  }
}
