package kafkarf.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.Traffic;
import org.junit.jupiter.api.Test;

/** Moves that copy one replica and drop another, on real brokers under a producer. */
class RebalanceIT extends OnRealBrokers {
  @Test
  void aRebalanceIsKilledResumedAndRolledBackAndNoWriteIsLostOrRefused() {
    String layout = "1,2,3 2,3,1";
    topics.create("t", layout, Map.of("min.insync.replicas", "2"));
    topics.fill("t", IN_FLIGHT);
    var before = topics.settings("t");
    Path plan = folder.resolve("plan");
    String apply = "apply --rebalance --out %s" + UNATTENDED;
    try (Traffic traffic = new Traffic(cluster.bootstrap(), "t")) {
      killInFlight(apply + " --throttle 500kB", plan);
      assertThat(topics.describe("t")).allMatch(partition -> partition.isr().size() >= 3);

      assertThat(live(apply + " --throttle 50MB", plan).expect(0).err())
          .contains("Resuming")
          .doesNotContain("five minutes");
      topics.awaitFile(plan.resolve("reassignment.json"));
      assertThat(topics.layout("t")).containsOnlyOnce("4").containsOnlyOnce("1");

      live("rollback %s" + UNATTENDED, plan).expect(0);
      topics.awaitLayout("t", layout);
      assertThat(traffic.assertNothingLost()).isPositive();
      assertThat(traffic.refused()).isZero();
    }
    assertThat(topics.settings("t")).isEqualTo(before);
  }
}
