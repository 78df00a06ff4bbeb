package kafkarf.bench;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import kafkarf.lab.TestFiles;
import kafkarf.model.ClusterState;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.plan.placement.PlacementRules;
import kafkarf.sim.SimCluster;
import kafkarf.sim.SimTool;

/** The time and length of a status with no plan, on a large simulated cluster. */
final class StatusBenchmark {
  private StatusBenchmark() {}

  static void run() {
    Path folder = TestFiles.temporaryFolder();
    try {
      ClusterState state = ClusterShape.mixed("", 200_000, 100, 100, 100).build();
      SimCluster cluster = ClusterShape.simulated(state);
      cluster.sleep(60_000);
      Benchmark.header("200,000 partitions on 300 brokers", "status, s", "lines");
      measure("at rest", cluster, folder, 0);

      Map<PartitionId, Replicas> targets = new HashMap<>();
      ClusterShape.raise(state, PlacementRules.Balance.TOPIC)
          .moves()
          .forEach(move -> targets.put(move.id(), move.to()));
      cluster.reassign(targets, Set.of());
      measure("every partition moving", cluster, folder, 4);
    } finally {
      TestFiles.delete(folder);
    }
  }

  private static void measure(String name, SimCluster cluster, Path state, int exit) {
    String line = "kafka-rf status --bootstrap-server sim:9092 --state-dir " + state;
    SimTool tool = new SimTool(cluster);
    long lines = tool.runFrozen(line).expect(exit).out().lines().count();
    Benchmark.row(
        name, Benchmark.median(3, () -> Benchmark.seconds(() -> tool.runFrozen(line))), lines);
  }
}
