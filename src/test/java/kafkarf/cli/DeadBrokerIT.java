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
import kafkarf.lab.Topics;
import kafkarf.lab.Wait;
import kafkarf.model.Broker;
import kafkarf.model.Setting;
import kafkarf.run.Cluster;
import org.junit.jupiter.api.Test;

/** What clients see of a broker that has frozen, or is gone for good. */
@Slow
class DeadBrokerIT extends OnRealBrokers {
  private static final int PARTITIONS = 60;

  @Test
  void dropsStopWhenTheBrokerThatIsLeftWithTheDataFreezes() {
    topics.create("t", "4,1,2 ".repeat(PARTITIONS));
    Path file = file("t", "4 ".repeat(PARTITIONS).strip());
    try (ChildProcess run =
        spawn("execute %s --yes --max-partitions 2 --timeout 6s --max-wait 1s", file)) {
      run.awaitOutput("finished t-");
      cluster.freeze(4);
      long started = run.output().lines().filter(line -> line.contains("started t-")).count();
      assertThat(run.await().expect(4).all()).contains("broker 4").doesNotContain("Done");
      // The test's own client could ask the frozen broker, and wait on it until its deadline.
      cluster.kill(4);
      assertThat(topics.describe("t").stream().filter(p -> p.leader() == null))
          .as(
              "offline: those dropped before the death, and one batch that may have been on its"
                  + " way")
          .hasSizeLessThanOrEqualTo(2 * (int) started + 2)
          .hasSizeLessThan(PARTITIONS);
    }
  }

  /**
   * Each client picks a broker at random for what the controller answers, so some pick this one.
   */
  @Test
  void noClientStaysWithABrokerThatHasFrozen() {
    List<Cluster> clients = Stream.generate(this::connect).limit(12).toList();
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
  void anUnregisteredBrokerIsNoLongerListedAndOneThatGetsItsIdGetsItsRatesToo() {
    topics.set(Topics.broker(4), Setting.LEADER_RATE.key(), "50000");
    cluster.stop(4);
    Wait.on(cluster.admin().unregisterBroker(4).all());
    cluster.awaitAgreement();
    try (Cluster client = connect()) {
      assertThat(client.members().listsFenced()).isTrue();
      assertThat(client.members().brokers()).map(Broker::id).containsExactlyInAnyOrder(1, 2, 3);
    }
    cluster.startAll();
    assertThat(topics.own(Topics.broker(4))).containsEntry(Setting.LEADER_RATE.key(), "50000");
  }

  private Cluster connect() {
    return Connector.connect(new Connection(cluster.bootstrap(), Map.of(), 3_000));
  }
}
