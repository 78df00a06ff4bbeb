package kafkarf.cli;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.Slow;
import kafkarf.lab.Topics;
import kafkarf.lab.Traffic;
import kafkarf.lab.Wait;
import org.junit.jupiter.api.Test;

/** Brokers are retired, die and come to lead too much, under a producer. */
class ReplaceIT extends OnRealBrokers {
  private static final Map<String, String> TWO_IN_SYNC = Map.of("min.insync.replicas", "2");

  private void assertOnLiveReplicas(String topic, int factor) {
    Wait.until(
        topic + " is in sync without broker 4",
        () ->
            topics.describe(topic).stream()
                .allMatch(
                    p ->
                        p.replicas().size() == factor
                            && p.isr().size() == factor
                            && p.replicas().stream().noneMatch(b -> b.id() == 4)));
  }

  private void assertNoThrottles(String topic) {
    Wait.until(
        "the throttles are gone",
        () ->
            topics.own(Topics.topic(topic)).keySet().stream()
                .noneMatch(key -> key.contains("throttled")));
    Stream.of(1, 2, 3).forEach(id -> assertThat(topics.own(Topics.broker(id))).isEmpty());
  }

  private static void assertUnharmed(Traffic traffic) {
    traffic.awaitMore();
    traffic.assertNothingLost();
    assertThat(traffic.refused()).isZero();
  }

  @Test
  void aLiveBrokerIsDrainedAndThatIsRolledBack() {
    String layout = "4,2,3 2,4,3 3,2,4 1,2,3";
    topics.create("t", layout, TWO_IN_SYNC);
    topics.fill("t", 2_000_000);
    var before = topics.settings("t");
    try (Traffic traffic = new Traffic(cluster.bootstrap(), "t")) {
      Path plan = plan("--replace-brokers 4");
      live("execute %s --elect-leaders" + UNATTENDED, plan).expect(0);
      assertOnLiveReplicas("t", 3);
      traffic.awaitMore();
      live("rollback %s --elect-leaders --yes", plan).expect(0);
      topics.awaitLayout("t", layout);
      assertUnharmed(traffic);
    }
    assertThat(topics.settings("t")).isEqualTo(before);
  }

  @Test
  @Slow
  void aDeadBrokerIsReplacedAndThatIsRolledBackOnceItReturns() {
    topics.create("t", "4,2,3 2,4,3 3,2,4", TWO_IN_SYNC);
    topics.fill("t", 1_000_000);
    cluster.kill(4);
    try (Traffic traffic = new Traffic(cluster.bootstrap(), "t")) {
      Path plan = plan("--replace-brokers 4");
      live("execute %s" + UNATTENDED, plan).expect(0);
      live("status %s", plan).expect(0);
      assertOnLiveReplicas("t", 3);
      assertNoThrottles("t");

      cluster.startAll();
      live("rollback %s --yes", plan).expect(0);
      topics.awaitLayout("t", "4,2,3 2,4,3 3,2,4");
      assertUnharmed(traffic);
    }
  }

  /** The last resorts of docs/dead-broker.md, with Kafka's own tools. */
  @Test
  @Slow
  void aPartitionThatOnlyTheDeadBrokerCouldLeadIsBroughtBack() {
    topics.create("lost", "4");
    topics.create("half", "4");
    cluster.stop(3);
    topics.reassign("half", 0, "4,1,3");
    Wait.until("broker 1 has caught up", () -> topics.describe("half").get(0).isr().size() == 2);
    cluster.kill(4);
    assertThat(live("plan --replace-brokers 4 --topic lost --out -").expect(4).err())
        .contains("lost-0", "Start broker 4");

    String submit =
        "kafka-reassign-partitions.sh --execute --additional --reassignment-json-file %s";
    stock(submit, file("half", "1,2"));
    topics.awaitLayout("half", "1,2");
    stock(submit, file("lost", "2"));
    stock("kafka-leader-election.sh --election-type unclean --topic lost --partition 0");
    stock(submit, file("lost", "2"));
    topics.awaitLayout("lost", "2");
    Wait.until(
        "both take writes", () -> topics.acceptsWrite("lost", 0) && topics.acceptsWrite("half", 0));
  }

  @Test
  @Slow
  void oneBrokerGrownToThreeEndsWithEvenLeaders() {
    topics.create("t", "1 ".repeat(90).strip());
    try (Traffic traffic = new Traffic(cluster.bootstrap(), "t")) {
      String planned =
          live(
                  "plan --topic t --replication-factor 3 --balance-leaders --max-disk-percent 100"
                      + " --out %s",
                  folder.resolve("plan"))
              .expect(0)
              .out();
      assertThat(follow(planned, "kafka-rf execute ", " --yes --max-per-broker 90").expect(0).all())
          .contains("50 at a time", "Elected the preferred leader of 60 partitions");
      Wait.until(
          "each leads a third",
          () ->
              topics.describe("t").stream()
                  .collect(groupingBy(p -> p.leader().id(), Collectors.counting()))
                  .equals(Map.of(1, 30L, 2, 30L, 3, 30L)));
      assertUnharmed(traffic);
    }
  }
}
