package kafkarf.bench;

import static kafkarf.bench.Benchmark.launch;
import static kafkarf.bench.Benchmark.median;
import static kafkarf.bench.Benchmark.seconds;

import java.nio.file.Path;
import kafkarf.lab.TestFiles;
import kafkarf.message.Words;
import kafkarf.sim.SimCluster;
import kafkarf.sim.SimTool;

/** The time and size of the HTML report of a large change, which the simulator has run. */
final class ReportBenchmark {
  private ReportBenchmark() {}

  static void run() {
    Path folder = TestFiles.temporaryFolder();
    try {
      SimCluster cluster =
          ClusterShape.simulated(ClusterShape.mixed("", 50_000, 100, 100, 100).build());
      cluster.sleep(60_000);
      SimTool tool = new SimTool(cluster);
      Path plan = folder.resolve("plan");
      String state = " --state-dir " + folder.resolve("state");
      String live = state + " --bootstrap-server sim:9092";
      tool.run("kafka-rf plan --all-topics --replication-factor 3 --out " + plan + live).expect(0);
      Benchmark.header("50,000 partitions on 300 brokers", "report, s", "page");
      measure("before the run", plan, state);
      tool.run("kafka-rf execute " + plan + " --yes --throttle 500MB" + live).expect(0);
      measure("after it, from a journal of " + size(plan.resolve("journal.jsonl")), plan, state);
      Path after = TestFiles.write(folder.resolve("after.txt"), tool.describe());
      measure("the same, verified by describe text", plan, state + " --describe " + after);
    } finally {
      TestFiles.delete(folder);
    }
  }

  private static void measure(String name, Path plan, String flags) {
    Path page = plan.resolveSibling("report.html");
    double seconds =
        median(3, () -> seconds(() -> launch("report %s --out %s" + flags, plan, page)));
    Benchmark.row(name, seconds, size(page));
  }

  private static String size(Path file) {
    return Words.bytes(file.toFile().length());
  }
}
