package kafkarf.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kafkarf.kafka.Connection;
import kafkarf.kafka.Connector;
import kafkarf.lab.ChildProcess;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.Slow;
import kafkarf.lab.Tool;
import kafkarf.lab.Wait;
import kafkarf.run.Cluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A broker dies, and for some seconds the metadata goes on showing it as up and in sync. */
@Slow
class DeadBrokerIT extends OnRealBrokers {
  private static final int PARTITIONS = 60;
  private static final String BRIEFLY = " --timeout 6s --max-wait 1s";

  private static String layout(String list) {
    return (list + " ").repeat(PARTITIONS).strip();
  }

  @ParameterizedTest
  @CsvSource({"lowering, crash", "rollback, freeze"})
  void dropsStopWhenTheBrokerThatIsLeftWithTheDataDies(String change, String death) {
    boolean rollback = change.equals("rollback");
    topics.create("t", layout(rollback ? "4" : "4,1,2"));
    Path file = file("t", layout(rollback ? "4,1,2" : "4"));
    if (rollback) {
      live("execute %s" + UNATTENDED, file).expect(0);
    }
    String command = (rollback ? "rollback" : "execute") + " %s --yes";
    try (ChildProcess run = spawn(command + " --max-partitions 2" + BRIEFLY, file)) {
      run.awaitOutput("finished t-");
      if (death.equals("crash")) {
        cluster.crash(4);
      } else {
        cluster.freeze(4);
      }
      long started = run.output().lines().filter(line -> line.contains("started t-")).count();
      assertThat(run.await().expect(4).all())
          .contains("broker 4")
          .doesNotContain("Rolled back", "Done");
      if (death.equals("freeze")) {
        // The test's own client could ask the frozen broker, and wait on it until its deadline.
        cluster.crash(4);
      }
      cluster.awaitGone(4);
      assertThat(topics.describe("t").stream().filter(p -> p.leader() == null))
          .as(
              "offline: those dropped before the death, and one batch that may have been on its"
                  + " way")
          .hasSizeLessThanOrEqualTo(2 * (int) started + 2)
          .hasSizeLessThan(PARTITIONS);
    }
    cluster.startAll();
    topics.awaitInSync("t");
    live(command + " --max-partitions 100", file).expect(0);
    topics.awaitLayout("t", layout("4"));
  }

  /**
   * Each client picks a broker at random for what the controller answers, so some pick this one.
   */
  @Test
  void noClientStaysWithABrokerThatHasFrozen() {
    List<Cluster> clients =
        Stream.generate(
                () -> Connector.connect(new Connection(cluster.bootstrap(), Map.of(), 3_000)))
            .limit(12)
            .toList();
    try {
      clients.forEach(Cluster::reassignments);
      cluster.freeze(4);
      clients.forEach(
          client ->
              Wait.until(
                  "the client has moved on",
                  Duration.ofSeconds(60),
                  () -> client.reassignments().isEmpty()));
    } finally {
      clients.forEach(Cluster::close);
    }
  }

  @Test
  void aCancelKeepsTheNewCopiesWhileTheOldOneIsDead() {
    topics.create("t", "4");
    cluster.stop(3);
    topics.reassign("t", 0, "4,1,3");
    Wait.until("broker 1 has caught up", () -> topics.describe("t").get(0).isr().size() == 2);
    Tool.runConfirming(
            () -> cluster.crash(4),
            Tool.words(
                "cancel %s --timeout 3s --bootstrap-server %s",
                file("t", "4,1,3"), cluster.bootstrap()))
        .expect(4);
    assertThat(topics.describe("t").get(0).leader().id()).isEqualTo(1);
  }
}
