package kafkarf.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import kafkarf.kafka.Connection;
import kafkarf.kafka.Connector;
import kafkarf.lab.Intercepted;
import kafkarf.lab.LocalCluster;
import kafkarf.lab.SilentOperator;
import kafkarf.lab.Topics;
import kafkarf.run.Clock;
import kafkarf.run.Cluster;
import kafkarf.sim.MemoryPlan;
import kafkarf.store.PlanFolder;

/**
 * How long a broker has in which to die unnoticed: from just before it is asked whether it is
 * alive, until the controller has confirmed the drop that relies on its answer.
 */
final class DropWindowBenchmark {
  private static final int PARTITIONS = 1000;

  private final List<Double> millis = new ArrayList<>();
  private long askedAt;

  static void run() {
    try (LocalCluster brokers = new LocalCluster(LocalCluster.Spec.current(Map.of()));
        Cluster cluster =
            Connector.connect(new Connection(brokers.bootstrap(), Map.of(), 15_000))) {
      Topics.of(brokers).create("t", "1,2,3 2,3,4 3,4,1 4,1,2 ".repeat(PARTITIONS / 4));
      Path folder = brokers.folder().resolve("plan");
      Benchmark.launch(
          "plan --topic t --replication-factor 1 --bootstrap-server %s --out %s",
          brokers.bootstrap(), folder);
      DropWindowBenchmark benchmark = new DropWindowBenchmark();
      benchmark.lower(cluster, folder);
      List<Double> sorted = benchmark.millis.stream().sorted().toList();
      Benchmark.header(
          "4 real brokers, lowered from 3 to 1", "batches", "median, ms", "longest, ms");
      Benchmark.row(
          "1,000 partitions",
          sorted.size(),
          sorted.get(sorted.size() / 2),
          sorted.get(sorted.size() - 1));
    }
  }

  private void lower(Cluster cluster, Path folder) {
    Cluster asked =
        Intercepted.call(
            cluster,
            "unresponsive",
            (args, real) -> {
              askedAt = System.nanoTime();
              return real.call();
            });
    Cluster timed =
        Intercepted.call(
            asked,
            "reassign",
            (args, real) -> {
              Object answer = real.call();
              millis.add((System.nanoTime() - askedAt) / 1e6);
              return answer;
            });
    MemoryPlan.execute(PlanFolder.load(folder), timed, Clock.SYSTEM, new SilentOperator());
  }
}
