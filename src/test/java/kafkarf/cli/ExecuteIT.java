package kafkarf.cli;

import static kafkarf.lab.Topics.broker;
import static kafkarf.lab.Topics.topic;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import kafkarf.lab.ChildProcess;
import kafkarf.lab.CommandResult;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.Slow;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.lab.Traffic;
import kafkarf.lab.Wait;
import kafkarf.store.PlanFolder;
import org.junit.jupiter.api.Test;

class ExecuteIT extends OnRealBrokers {
  private static final String RATE = "leader.replication.throttled.rate";

  @Test
  void aStagedRaiseALoweringAndBothRollbacksLoseNothingUnderAProducer() {
    topics.create("orders", "1 2 3 4 1 2");
    topics.fill("orders", 300_000);
    try (Traffic traffic = new Traffic(cluster.bootstrap(), "orders")) {
      Path raise = plan("--topic orders --replication-factor 3 --step --stage-partitions 3");
      assertThat(live("status %s", raise).expect(4).out()).contains("not started");
      assertThat(live("execute %s --until-stage 2" + UNATTENDED, raise).expect(4).out())
          .contains("stage 2 is done", "0 of 6 partitions done, and 6 part of the way");
      assertThat(live("status %s", raise).expect(4).out())
          .contains("6 waiting (6 part of the way)");
      assertThat(topics.lists("orders").values()).allMatch(list -> list.size() == 2);
      live("execute %s" + UNATTENDED, raise).expect(0);
      assertThat(topics.lists("orders")).isEqualTo(Tool.lists(raise.resolve("reassignment.json")));
      live("status %s", raise).expect(0);

      Path lower = plan("--topic orders --replication-factor 2");
      live("execute %s" + UNATTENDED, lower).expect(0);
      assertThat(topics.lists("orders")).isEqualTo(Tool.lists(lower.resolve("reassignment.json")));
      live("rollback %s" + UNATTENDED, lower).expect(0);
      assertThat(topics.lists("orders")).isEqualTo(Tool.lists(raise.resolve("reassignment.json")));
      live("rollback %s" + UNATTENDED, raise).expect(0);
      live("rollback %s", raise).expect(0);
      assertThat(topics.layout("orders")).isEqualTo("1 2 3 4 1 2");
      assertThat(live("status %s", raise).expect(4).out()).contains("rolled back");

      traffic.awaitMore();
      traffic.assertNothingLost();
      assertThat(traffic.refused()).isZero();
    }
  }

  @Test
  void everySettingEndsAsItBeganAndOnlyPartitionsInFlightAreListed() {
    topics.create("listed", "1 2", Map.of("leader.replication.throttled.replicas", "0:1,7:7"));
    topics.create(
        "starred",
        "3",
        Map.of(
            "follower.replication.throttled.replicas",
            "*",
            "leader.replication.throttled.replicas",
            ""));
    topics.fill("listed", IN_FLIGHT, 0);
    topics.set(broker(1), RATE, "77000000");
    topics.set(broker(""), "follower.replication.throttled.rate", "88000000");
    var before = topics.settings("listed", "starred");
    Path plan = plan("--all-topics --replication-factor 2 --broker-list 4");

    try (Traffic traffic = new Traffic(cluster.bootstrap(), "listed");
        ChildProcess run = spawn("execute %s" + CRAWL + UNATTENDED, plan)) {
      topics.awaitMoving("listed");
      assertThat(topics.own(topic("listed")).get("follower.replication.throttled.replicas"))
          .contains("0:4");
      assertThat(topics.own(broker(1))).containsEntry(RATE, "50000");
      assertThat(
              live("execute %s --state-dir %s" + UNATTENDED, plan, folder.resolve("state"))
                  .expect(3)
                  .err())
          .as("the plan folder's lock shuts out a runner that has another state folder")
          .contains("already-running");
      live("adjust %s --throttle 60kB --yes", plan).expect(0);
      cluster.awaitAgreement();
      assertThat(topics.own(broker(1))).containsEntry(RATE, "60000");
      run.interrupt();
      assertThat(run.await().expect(4).out())
          .contains(
              "interrupted",
              "Still borrowed",
              RATE + " (was '77000000') of broker 1",
              "Resume:",
              "Cancel:",
              "Roll back:");
      traffic.assertNothingLost();
    }
    assertThat(topics.isMoving("listed")).isTrue();
    assertThat(live("status %s", plan).expect(4).out()).contains("moving", "Still borrowed");
    live("execute %s --throttle 100MB" + UNATTENDED, plan).expect(0);
    assertThat(topics.settings("listed", "starred")).isEqualTo(before);
  }

  @Test
  @Slow
  void theThrottleLimitsTheCopyAndTheLimitsItsBreadth() {
    topics.create("big", "1 1 1 1 2 2 2 2");
    topics.fill("big", 3_000_000);
    Path plan = plan("--topic big --replication-factor 2 --broker-list 3,4");
    Set<Integer> inFlight = new TreeSet<>();
    Set<Long> perBroker = new TreeSet<>();
    long start = System.nanoTime();
    try (ChildProcess run =
        spawn(
            "execute %s --throttle 1500kB --max-partitions 3 --max-per-broker 2 --format json"
                + UNATTENDED,
            plan)) {
      Wait.until(
          "the run ends",
          () -> {
            var moving = topics.moving().values();
            inFlight.add(moving.size());
            perBroker.addAll(
                moving.stream()
                    .flatMap(move -> move.replicas().stream())
                    .collect(Collectors.groupingBy(id -> id, Collectors.counting()))
                    .values());
            return !run.isAlive();
          });
      CommandResult outcome = run.await().expect(0);
      assertThat(outcome.events("progress"))
          .anyMatch(
              event ->
                  event.get("bytes_done").asLong() > 0
                      && event.get("bytes_total").asLong() > 24_000_000);
      assertThat(outcome.events("end").get(0).get("done").asInt()).isEqualTo(8);
    }
    assertThat(inFlight).contains(3).allMatch(n -> n <= 3);
    assertThat(perBroker).contains(2L).allMatch(n -> n <= 2);
    // Each broker sends 12 MB. This is a floor that the throttle enforces, not a measure of speed.
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofSeconds(6));
  }

  @Test
  void aPlanRunByTheStockToolIsRolledBackAndItsThrottlesAreCleanedUp() {
    topics.create("t", "1 2");
    topics.create("small", "3");
    topics.fill("t", IN_FLIGHT);
    var before = topics.settings("t", "small");
    Path plan = plan("--all-topics --replication-factor 3");
    stock(
        "kafka-reassign-partitions.sh --execute --throttle 1000 --reassignment-json-file %s",
        plan.resolve("reassignment.json"));
    topics.awaitMoving("t");
    live("status %s", plan).expect(4);

    JsonNode end = live("rollback %s --yes --format json", plan).expect(4).events("end").get(0);
    assertThat(end.get("clear_throttles").toString())
        .contains(
            "--entity-type topics --entity-name t --delete-config",
            "--entity-type brokers --entity-name 1");
    assertThat(topics.lists("t", "small")).isEqualTo(Tool.lists(plan.resolve("rollback.json")));
    follow(live("status %s", plan).expect(4).out(), "kafka-rf cleanup", " --yes").expect(0);
    assertThat(topics.settings("t", "small")).isEqualTo(before);
    live("rollback %s --yes", plan).expect(0);
  }

  @Test
  void aClusterAndItsSnapshotGiveTheSamePlan() {
    topics.create("a", "1 2 3 4 1", Map.of("min.insync.replicas", "2"));
    topics.fill("a", 100_000);
    Path snapshot = folder.resolve("cluster.json");
    live("snapshot --out %s", snapshot).expect(0);
    JsonNode saved = CommandResult.parse(TestFiles.read(snapshot));
    assertThat(saved.at("/brokers/3/rack").asText()).isEqualTo("a");
    assertThat(saved.at("/brokers/0/disk/total_bytes").asLong()).isPositive();
    assertThat(saved.at("/topics/0/min_isr").asInt()).isEqualTo(2);
    assertThat(saved.at("/partitions/0/bytes").asLong()).isGreaterThan(100_000);

    Path fromCluster = plan("--all-topics --replication-factor 3");
    Tool.run(
            "plan --snapshot %s --all-topics --replication-factor 3 --max-disk-percent 100 --out"
                + " %s",
            snapshot, folder.resolve("offline"))
        .expect(0);
    assertThat(PlanFolder.manifest(folder.resolve("offline")).id())
        .isEqualTo(PlanFolder.manifest(fromCluster).id());
  }
}
