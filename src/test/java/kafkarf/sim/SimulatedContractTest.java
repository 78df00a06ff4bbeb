package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import kafkarf.lab.LocalCluster;
import kafkarf.lab.TestFiles;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.run.Cluster;
import org.junit.jupiter.api.Nested;

class SimulatedContractTest {
  abstract static class Simulated extends ClusterContract {
    private final SimCluster cluster =
        new SimCluster(modern(), LocalCluster.FOUR_IN_THREE_RACKS, 0, new Random(1));

    @Override
    protected Cluster cluster() {
      return cluster;
    }

    @Override
    protected void create(Replicas list, long size) {
      cluster.create("t", List.of(list), () -> size);
    }

    @Override
    protected void stop(int broker) {
      cluster.stop(broker);
    }

    @Override
    protected void crash(int broker) {
      cluster.crash(broker);
    }

    @Override
    protected void startAll() {
      cluster.racks.keySet().forEach(cluster::start);
    }

    @Override
    protected void write(long bytesPerSecond) {
      cluster.write(new PartitionId("t", 0), bytesPerSecond, SimLog.Cleanup.NONE);
    }

    @Override
    protected boolean acceptsWrite() {
      return cluster.accepts(new PartitionId("t", 0));
    }

    @Override
    protected void await(String what, Callable<Boolean> condition) {
      for (long start = cluster.now(); !TestFiles.unchecked(condition); cluster.sleep(100)) {
        assertThat(cluster.now() - start).as(what).isLessThan(60_000);
      }
    }
  }

  @Nested
  class AsKafka44 extends Simulated {
    @Override
    protected boolean modern() {
      return true;
    }
  }

  @Nested
  class AsKafka39 extends Simulated {
    @Override
    protected boolean modern() {
      return false;
    }
  }
}
