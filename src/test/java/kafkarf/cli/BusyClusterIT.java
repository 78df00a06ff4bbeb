package kafkarf.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.IntSummaryStatistics;
import java.util.Map;
import kafkarf.lab.ChildProcess;
import kafkarf.lab.CommandResult;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.Slow;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Topics;
import kafkarf.lab.Wait;
import kafkarf.lab.WriteLoad;
import org.junit.jupiter.api.Test;

/** Runs under writes that matter to the throttle. */
@Slow
class BusyClusterIT extends OnRealBrokers {
  private static final String LEADER_LIST = "leader.replication.throttled.replicas";

  private WriteLoad load(long bytesPerSecond) {
    return new WriteLoad(cluster.bootstrap(), "t", bytesPerSecond);
  }

  private boolean inSync(int broker) {
    return topics.describe("t").get(0).isr().stream().anyMatch(node -> node.id() == broker);
  }

  private boolean listed() {
    return topics.own(Topics.topic("t")).containsKey(LEADER_LIST);
  }

  @Test
  void anOldFollowerGetsBackIntoTheIsrWhileTheCopyGoesOnAndStatusSaysWhenItCannot() {
    topics.create("t", "1,2,3", Map.of("min.insync.replicas", "2"));
    topics.fill("t", 30_000_000);
    Path file = file("t", "1,2,3,4");
    try (ChildProcess run = spawn("execute %s" + CRAWL + UNATTENDED, file)) {
      topics.awaitMoving("t");
      // The followers in sync now use up the leader's quota, so it leaves nothing for one that
      // falls behind.
      try (WriteLoad load = load(200_000)) {
        cluster.stop(2);
        Wait.until("the partition is off the leader's list", () -> !listed());
        cluster.startAll();
        Wait.until("the follower is back, and so is the entry", () -> inSync(2) && listed());
        assertThat(topics.isMoving("t")).isTrue();

        run.kill();
        cluster.stop(3);
        cluster.startAll();
        assertThat(live("status %s", file).expect(4).out())
            .contains(
                "throttles an old replica of t-0 that is out of sync", "but none is going on");
        topics.set(Topics.topic("t"), LEADER_LIST, "*");
        String status = live("status %s", file).expect(4).out();
        assertThat(inSync(3)).isFalse();
        follow(status, "kafka-configs.sh", "").expect(0);
        Wait.until("the follower is back", () -> inSync(3));
      }
    }
  }

  @Test
  void partitionsThatOutrunTheThrottleTogetherGoAFewAtATimeUnderRetention() {
    topics.create(
        "t", "1 ".repeat(12), Map.of("retention.bytes", "1000000", "segment.bytes", "1048576"));
    topics.fill("t", 2_000_000);
    Path file = file("t", "1,2 ".repeat(12).strip());
    IntSummaryStatistics inFlight = new IntSummaryStatistics();
    try (WriteLoad load = load(3_000_000);
        ChildProcess run = spawn("execute %s --throttle 2MB --format json" + UNATTENDED, file)) {
      Wait.until(
          "the run ends",
          () -> {
            inFlight.accept(topics.moving().size());
            return !run.isAlive();
          });
      JsonNode forecast = run.await().expect(0).events("preview").get(0).get("forecast");
      assertThat(forecast.get("write_rate").asLong()).isBetween(2_000_000L, 4_000_000L);
    }
    assertThat(inFlight.getMax()).isBetween(1, 3);
  }

  @Test
  void aCompactedPartitionThatCannotCatchUpIsNotStartedAndTheAdvisedThrottleFinishesIt() {
    topics.create("t", "1,2,3", Map.of("cleanup.policy", "compact", "segment.bytes", "3000000"));
    try (WriteLoad load = load(1_500_000)) {
      Path plan = folder.resolve("plan");
      CommandResult planned =
          live(
                  "plan --topic t --replication-factor 4 --throttle 1MB --max-disk-percent 100"
                      + " --out %s",
                  plan)
              .expect(0);
      assertThat(planned.all())
          .contains(
              "never done at 1.0 MB/s",
              "needs a throttle of at least",
              "t-0 cannot catch up at a throttle of 1MB");
      Path faster = folder.resolve("faster");
      follow(planned.out(), "kafka-rf plan", " --out " + faster).expect(0);
      assertThat(TestFiles.read(faster.resolve("RUNBOOK.md")))
          .contains("--throttle ")
          .doesNotContain("--throttle 1MB");
      CommandResult held =
          live("execute %s --throttle 1MB --max-wait 1s" + UNATTENDED, plan).expect(4);
      assertThat(held.all())
          .contains("writes outrun the throttle of broker 1", "No setting is left borrowed")
          .doesNotContain("started t-0");
      follow(held.out(), "kafka-rf execute", " --yes").expect(0);
    }
    topics.awaitLayout("t", "1,2,3,4");
  }
}
