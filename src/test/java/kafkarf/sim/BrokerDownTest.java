package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.model.PartitionId;
import kafkarf.model.Setting;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A broker is down before or during a run. */
class BrokerDownTest extends OnSimulator {
  @Test
  void aRollbackReturnsWhatIsSafeAndFinishesOnceTheBrokerIsBack() {
    topics.create("t", "1,4 2,3 1,2");
    Path file = file("t", "1,4,2 2,3,1 1,2,3");
    live("execute %s --yes", file).expect(0);
    topics.create("lowered", "1,4");
    topics.create("copying", "3");
    topics.fill("copying", IN_FLIGHT);
    Path lower = plan("--topic lowered --replication-factor 1");
    live("execute %s --yes", lower).expect(0);
    Path copy = file("copying", "3,4");
    killInFlight("execute %s --yes" + CRAWL, copy);

    cluster.stop(4);
    assertThat(live("rollback %s --yes --max-wait 1s", file).expect(4).out())
        .contains("Waiting t-0: broker 4 is down");
    assertThat(topics.layout("t")).isEqualTo("1,4,2 2,3 1,2");
    assertThat(live("status %s", lower).out()).contains("--topic lowered --replication-factor 2");
    assertThat(live("cancel %s --yes", copy).expect(4).out())
        .contains("cannot be put back yet", "of broker 4");

    startAll();
    live("rollback %s --yes", file).expect(0);
    live("cancel %s --yes", copy).expect(0);
    assertThat(topics.layout("t")).isEqualTo("1,4 2,3 1,2");
    assertThat(topics.settings().values()).allMatch(Map::isEmpty);
  }

  @Test
  void aHoldOutlastsAnOfflinePartitionWhichThenRecovers() {
    topics.create("t", "1 4", Map.of(MIN_ISR, "2"));
    topics.fill("t", IN_FLIGHT, 0);
    long start = cluster.now();
    Runnable outage =
        () -> {
          if (copying() && cluster.down.isEmpty()) {
            cluster.stop(4);
            for (int broker : List.of(1, 2)) {
              topics.set(broker, LEADER_RATE, "100000000");
              topics.set(broker, Setting.FOLLOWER_RATE.key(), "100000000");
            }
          } else if (!cluster.down.isEmpty() && cluster.now() > start + 30_000) {
            assertThat(topics.own("t")).containsEntry(MIN_ISR, "1");
            cluster.start(4);
          }
          assertThat(cluster.accepts(new PartitionId("t", 0)) || cluster.now() < start + 5_000)
              .isTrue();
        };
    assertThat(
            watching(
                    outage,
                    "execute %s --hold-min-isr --allow changed-rates --yes" + CRAWL,
                    file("t", "1,2"))
                .expect(0)
                .all())
        .contains(
            "waiting to change min.insync.replicas of t, because t-1 has no leader",
            "Still throttled, by rates that somebody else has set: brokers 1, 2.");
    assertThat(topics.own("t")).isEqualTo(Map.of(MIN_ISR, "2"));
    assertThat(topics.own(1)).as("their rates stand").containsValue("100000000");
  }

  @Test
  void afterADeathInMidRaiseThePrintedCommandsEndAtThreeLiveReplicas() {
    topics.create("t", "2,3 3,2 4,2 2,3 3,2 1,3");
    topics.fill("t", 0, 0, 0, IN_FLIGHT);
    Path plan = plan("--topic t --replication-factor 3");
    assertThat(Tool.lists(plan.resolve("reassignment.json")).values())
        .filteredOn(list -> list.get(2) == 4)
        .isNotEmpty();
    killWhen(() -> topics.moving().size() == 3, "execute %s --yes" + CRAWL, plan);
    cluster.stop(4);
    live("adjust %s --yes --throttle 20MB", plan);
    String status = live("status %s", plan).expect(4).out();
    assertThat(status).contains("The plan needs broker 4", "The cancel exits 4");
    follow(status, "kafka-rf cancel ", " --yes").expect(4);
    assertThat(live("status %s", plan).expect(4).out()).doesNotContain("Next:", "kafka-rf cancel");
    follow(status, "kafka-rf cleanup ", " --yes").expect(0);
    planAndExecute(status);
    assertOnLiveReplicas(3);
    assertThat(Stream.of("t", 1, 2, 3).map(topics::own)).allMatch(Map::isEmpty);
  }

  @Test
  void aRollbackThatNeedsADeadBrokerHasAWayToTheOldFactor() {
    topics.create("t", "1,4 4,2 2,3");
    Path plan = plan("--topic t --replication-factor 3");
    live("execute %s --yes", plan).expect(0);
    cluster.stop(4);
    live("rollback %s --yes --max-wait 1s", plan).expect(4);
    String status = live("status %s", plan).expect(4).out();
    assertThat(status).contains("A rollback needs broker 4").doesNotContain("Next:");
    planAndExecute(status);
    assertOnLiveReplicas(2);
  }

  @Test
  void executeAndStatusAgreeThatAPartitionWithADeadReplicaIsNotDone() {
    topics.create("t", "1,4 2,4");
    Path plan = plan("--topic t --replication-factor 3");
    cluster.stop(4);
    assertThat(live("execute %s --max-wait 1s --yes", plan).expect(4).out())
        .contains(
            "replica lists are in place",
            "0 of 2 partitions done",
            "broker 4 is down",
            "No setting is left");
    assertInForce(plan.resolve("reassignment.json"));
    assertThat(live("status %s", plan).expect(4).out())
        .contains("0 of 2 partitions done", "Start broker 4");

    startAll();
    live("execute %s", plan).expect(0);
    live("status %s", plan).expect(0);

    cluster.crash(4);
    assertThat(live("status %s --timeout 3s", plan).expect(4).out())
        .contains("broker 4 is listed as up, but does not answer");
    live("execute %s" + " --timeout 6s --max-wait 1s", plan).expect(4);
  }

  @Test
  void aDeadBrokerIsReplacedAndTheRollbackWaitsForItsReturn() {
    topics.create("t", "4,2,3 2,4,3 3,2,4", Map.of(MIN_ISR, "2"));
    topics.fill("t", 0, 0, IN_FLIGHT);
    cluster.stop(4);
    Path plan = plan("--replace-brokers 4 --stage-partitions 2");
    live("execute %s --until-stage 1 --yes", plan).expect(4);
    killInFlight("execute %s --yes" + CRAWL, plan);

    assertThat(live("rollback %s --yes --max-wait 1s", plan).expect(4).out())
        .contains("t-0, t-1, t-2: broker 4 is down", "No setting is left borrowed");
    assertThat(topics.moving()).isEmpty();
    assertThat(topics.lists("t").get("t-2")).containsExactlyInAnyOrder(2, 3, 4);
    assertThat(topics.lists("t").get("t-1")).containsExactlyInAnyOrder(1, 2, 3);

    live("execute %s --yes --throttle 50MB", plan).expect(0);
    assertOnLiveReplicas(3);
    startAll();
    live("rollback %s --yes", plan).expect(0);
    assertThat(topics.layout("t")).isEqualTo("4,2,3 2,4,3 3,2,4");
  }

  @ParameterizedTest
  @ValueSource(strings = {"execute", "rollback"})
  void dropsStopWhenTheBrokerThatIsLeftWithTheDataCrashes(String command) {
    boolean rollback = command.equals("rollback");
    String one = "4 ".repeat(20).strip();
    String three = "4,1,2 ".repeat(20).strip();
    topics.create("t", rollback ? one : three);
    Path file = file("t", rollback ? three : one);
    if (rollback) {
      live("execute %s --yes", file).expect(0);
    }
    AtomicReference<String> atTheCrash = new AtomicReference<>();
    Runnable crash =
        () -> {
          cluster.crash(4);
          atTheCrash.set(topics.layout("t"));
        };
    assertThat(
            meanwhile(
                    () -> !topics.layout("t").equals(three),
                    crash,
                    command + " %s --yes --max-partitions 2 --max-wait 1s",
                    file)
                .expect(4)
                .all())
        .contains("broker 4")
        .doesNotContain("Rolled back", "Done");
    assertThat(topics.layout("t")).isEqualTo(atTheCrash.get()).contains("4,1,2");

    startAll();
    live(command + " %s --yes", file).expect(0);
    assertThat(topics.layout("t")).isEqualTo(one);
  }

  @Test
  void aCancelKeepsTheNewCopyIfTheOldOneDiesAtThePrompt() {
    topics.create("t", "4");
    cluster.stop(3);
    topics.reassign("t", 0, "4,1,3");
    answering(Tool.answer("y", () -> cluster.crash(4)), "cancel %s", file("t", "4,1,3")).expect(4);
    assertThat(cluster.partition(new PartitionId("t", 0)).leader).isEqualTo(1);
  }

  @Test
  void whatWasBorrowedFromABrokerThatIsGoneForGoodIsWrittenOff() {
    topics.create("t", "1");
    topics.fill("t", IN_FLIGHT);
    Path plan = plan("--topic t --replication-factor 2 --broker-list 1,4");
    killInFlight("execute %s --yes" + CRAWL, plan);
    assertThat(live("cancel %s --dry-run", plan).expect(0).out()).contains("Put back");
    cluster.stop(4);
    String ended = live("cancel %s --yes", plan).expect(4).out();
    Path copy = TestFiles.copy(plan, folder.resolve("copy"));
    Path otherState = newFolder();

    live("cleanup %s --forget-brokers 1 --yes", plan).expect(2);
    follow(ended, "kafka-rf cleanup", " --yes").expect(0);
    live("cancel %s --yes", plan).expect(0);

    live("cancel %s --yes --state-dir %s", copy, otherState).expect(4);
    cluster.unregister(4);
    assertThat(live("cancel %s --yes --state-dir %s", copy, otherState).expect(0).err())
        .contains("writing off");
  }

  private void assertOnLiveReplicas(int factor) {
    assertThat(cluster.partitions())
        .allMatch(
            p -> p.replicas.size() == factor && p.isr.size() == factor && !p.replicas.contains(4));
  }

  /** Follows the plan command in some output, and then the execute that it prints. */
  private void planAndExecute(String output) {
    String planned =
        follow(output, "kafka-rf plan ", " --out " + folder.resolve("next")).expect(0).out();
    follow(planned, "kafka-rf execute ", " --yes").expect(0);
  }
}
