package kafkarf.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import kafkarf.lab.CommandResult;
import kafkarf.lab.LocalCluster;
import kafkarf.lab.Slow;
import kafkarf.lab.StockTools;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.lab.Topics;
import kafkarf.lab.Traffic;
import kafkarf.lab.Wait;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The manual's rolling restart, on real brokers under a producer. */
@Slow
@Timeout(value = 8, unit = TimeUnit.MINUTES)
class MaintenanceIT {
  @TempDir Path folder;

  private CommandResult apply(LocalCluster cluster, String flags) {
    Path plan = TestFiles.unchecked(() -> Files.createTempDirectory(folder, "plan"));
    return Tool.run(
            "apply --yes --max-disk-percent 100 --out %s --bootstrap-server "
                + cluster.bootstrap()
                + " "
                + flags,
            plan)
        .expect(0);
  }

  private static long led(Topics topics, int broker) {
    return topics.describe("t").stream().filter(p -> p.leader().id() == broker).count();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyBrokerLeadsNothingWhenItIsRestartedAndThenGetsItsShareBack(boolean automatic) {
    Map<String, String> settings = new HashMap<>(LocalCluster.IMPATIENT);
    settings.put("auto.leader.rebalance.enable", Boolean.toString(automatic));
    settings.put("leader.imbalance.check.interval.seconds", "1");
    try (LocalCluster cluster = new LocalCluster(LocalCluster.Spec.current(settings))) {
      Topics topics = Topics.of(cluster);
      topics.create(
          "t",
          "1,2,3 2,3,4 3,4,2 4,2,3 2,1,3 3,1,2 1,3,2 4,3,2",
          Map.of("min.insync.replicas", "2"));
      try (Traffic traffic = new Traffic(cluster.bootstrap(), "t")) {
        for (int broker : cluster.brokers()) {
          apply(cluster, "--demote-brokers " + broker);
          cluster.awaitAgreement();
          assertThat(led(topics, broker)).as("led by %s once demoted", broker).isZero();
          cluster.stop(broker);
          cluster.startAll();
          topics.awaitInSync("t");
          traffic.awaitMore();
          assertThat(led(topics, broker)).as("led by %s once restarted", broker).isZero();
          apply(cluster, "--balance-leaders");
          cluster.awaitAgreement();
          assertThat(led(topics, broker)).isEqualTo(2);
        }
        assertThat(traffic.assertNothingLost()).isPositive();
        assertThat(traffic.refused()).isZero();
      }

      String cordon =
          apply(cluster, "--replace-brokers 4")
              .out()
              .lines()
              .filter(line -> line.contains("kafka-configs.sh"))
              .findFirst()
              .orElseThrow();
      StockTools.run(
          cluster.bootstrap(),
          "kafka-configs.sh " + cordon.substring(cordon.indexOf("--alter")).replace("'", ""));
      Wait.until(
          "the cordon shows",
          () ->
              Tool.run("audit --bootstrap-server " + cluster.bootstrap())
                  .out()
                  .contains("cordoned"));
      apply(cluster, "--rebalance");
      assertThat(topics.layout("t")).doesNotContain("4");
    }
  }
}
