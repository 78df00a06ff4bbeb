package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import kafkarf.lab.CommandResult;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.model.PartitionId;
import kafkarf.model.ReplicaId;
import kafkarf.model.Setting;
import kafkarf.rollout.state.Stall;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Status and cancel with no plan. */
class WholeClusterTest extends OnSimulator {
  private Path plan;

  @BeforeEach
  void planARaise() {
    topics.create("orders", "1 2 3", Map.of(MIN_ISR, "2"));
    topics.fill("orders", IN_FLIGHT);
    plan = plan("--topic orders --rf 3");
  }

  private void startSomebodysMove() {
    topics.create("theirs", "1,2");
    topics.fill("theirs", IN_FLIGHT);
    topics.set("theirs", Setting.FOLLOWER_REPLICAS.key(), "*");
    topics.set(4, Setting.FOLLOWER_RATE.key(), "10000");
    topics.reassign("theirs", 0, "1,2,4");
  }

  @Test
  void anIdleClusterExitsZeroEvenWithAThrottleThatIsSomebodysOwn() {
    assertThat(live("status").expect(0).out())
        .hasLineCount(1)
        .contains("at sim:9092", "nothing is moving, borrowed or unfinished");
    topics.set(2, LEADER_RATE, "1000000");
    String out = live("status").expect(0).out();
    assertThat(out).contains(LEADER_RATE + "=1MB", "broker 2");
    follow(out, "kafka-rf cleanup", " --yes").expect(0);
    assertThat(topics.own(2)).isEmpty();
  }

  @Test
  void aDeadBrokerIsNamedThoughNothingMoves() {
    cluster.stop(2);
    cluster.sleep(20_000);
    String out = live("status").expect(0).out();
    assertThat(out).contains("Replicas are out of sync in 1 partition, with broker 2 down.");
    assertThat(follow(out, "kafka-rf audit", "").out())
        .contains("racks; broker 2 is down", "error offline");
  }

  @Test
  void aKilledRunIsShownWithItsMovesItsSettingsAndACommandThatFinishesIt() {
    killInFlight("execute %s --yes --throttle 500kB", plan);
    Path metrics = folder.resolve("cluster.prom");
    String out = live("status --detailed-exit-codes --metrics-file %s", metrics).expect(7).out();
    assertThat(out)
        .contains(
            "3 partitions are moving",
            " left",
            "orders-0",
            MIN_ISR + "=1",
            "borrowed by " + plan,
            "no kafka-rf is known to be running it");
    assertThat(TestFiles.read(metrics))
        .contains(
            "kafka_rf_unfinished_runs{command=\"status\",cluster=\"" + cluster.id + "\"} 1",
            "state=\"moving\"} 3",
            "kafka_rf_min_isr_held");

    follow(out, "kafka-rf execute", " --yes").expect(0);
    live("status").expect(0);
  }

  @Test
  void somebodysMoveHasItsProgressAndTimeLeftAndIsWatchedUntilItLands() {
    startSomebodysMove();
    JsonNode status = live("status --format json").expect(4).json();
    assertThat(status.at("/reassignments/0/partition").asText()).isEqualTo("theirs-0");
    assertThat(status.at("/reassignments/0/plan").isNull()).isTrue();
    assertThat(status.get("seconds_left").asLong())
        .isCloseTo(IN_FLIGHT / 10_000, Percentage.withPercentage(10));
    assertThat(status.get("settings")).hasSize(2);
    assertThat(status.get("clear_throttles")).as("the move needs them").isEmpty();

    topics.set(4, Setting.FOLLOWER_RATE.key(), "2000000");
    assertThat(live("status --watch").expect(0).out()).contains("1 moving", "nothing is moving");
    assertThat(topics.layout("theirs")).isEqualTo("1,2,4");
  }

  @Test
  void aRunThatStoppedShortIsUnfinishedAndOneThatFinishedStaysSo() {
    live("execute %s --yes --throttle 1MB --max-partitions 1 --stop-after 5s", plan).expect(4);
    String out = live("status").expect(4).out();
    assertThat(out).contains("nothing is moving.", "1 of 3 partitions done");
    follow(out, "kafka-rf execute", " --yes").expect(0);

    topics.reassign("orders", 0, "1");
    live("status").expect(0);
  }

  @Test
  void itStaysOneScreenAndJsonHasTheRest() {
    for (int n = 0; n < 60; n++) {
      topics.create("t" + n, "1 ".repeat(5));
      topics.fill("t" + n, 50 * IN_FLIGHT);
      topics.set("t" + n, Setting.FOLLOWER_REPLICAS.key(), "*");
      for (int p = 0; p < 5; p++) {
        topics.reassign("t" + n, p, "1,2");
      }
    }
    assertThat(live("status").expect(4).out().lines()).hasSizeLessThan(24);
    assertThat(live("status --format json").json().get("reassignments")).hasSize(300);
  }

  @Test
  void cancelAllAbortsOurMovesAndTheirsAndPutsBackOnlyWhatWasBorrowed() {
    startSomebodysMove();
    var before = topics.settings();
    killWhen(
        () -> topics.isMoving("orders"),
        "execute %s --yes --allow other-reassignments" + CRAWL,
        plan);
    assertThat(live("cancel --all --dry-run").expect(0).out())
        .contains("at sim:9092", "4 reassignments", "Put back");
    assertThat(topics.moving()).hasSize(4);

    assertThat(answering(Tool.answer("y", () -> {}), "cancel --all").expect(0).err())
        .containsOnlyOnce("Go ahead?");
    assertThat(topics.layout("orders") + " " + topics.layout("theirs")).isEqualTo("1 2 3 1,2");
    assertThat(topics.settings()).isEqualTo(before);
    live("status").expect(0);
    assertThat(live("cancel --all").expect(0).all()).contains("nothing to change");
  }

  @Test
  void cancelAllLeavesAMoveThatIsNotSafeToAbortAndBorrowsNothingForIt() {
    topics.create("t", "1,2", Map.of(MIN_ISR, "2"));
    topics.fill("t", 1_000);
    cluster.stop(2);
    cluster.stop(4);
    topics.reassign("t", 0, "1,2,3,4");
    cluster.sleep(5_000);
    var before = topics.settings();

    live("cancel --all --dry-run").expect(4);
    CommandResult result = live("cancel --all --yes").expect(4);
    assertThat(result.all()).contains("Not finished", "--allow below-min-isr");
    assertThat(topics.isMoving("t")).isTrue();
    assertThat(topics.settings()).isEqualTo(before);
    live("cancel --all --yes --allow below-min-isr");
    assertThat(topics.layout("t")).isEqualTo("1,2");
  }

  @Test
  void whatARunBorrowedIsPutBackEvenIfItsPlanIsGone() {
    var before = topics.settings();
    killInFlight("execute %s --yes --throttle 5MB", plan);
    TestFiles.delete(plan);
    assertThat(live("status").expect(4).out())
        .contains("cannot be read from here", "status --watch");
    String landed = live("status --watch").expect(4).out();

    follow(landed, "kafka-rf cleanup", " --yes").expect(0);
    assertThat(topics.settings()).isEqualTo(before);
    live("status").expect(0);
  }

  @Test
  void theOperatorsOtherPlanIsNamed() {
    topics.create("t", "4");
    Path other = plan("--topic t --rf 2");
    killInFlight("execute %s --yes" + CRAWL, plan);
    assertThat(live("execute %s --yes", other).expect(3).err())
        .contains("by the plan " + plan)
        .doesNotContain("somebody");
  }

  @Test
  void cancelAllLiftsNoThrottleBeforeTheMovesThatShareItAreAborted() {
    killInFlight("execute %s --yes" + CRAWL, plan);
    topics.create("theirs", "1", Map.of(Setting.LEADER_REPLICAS.key(), "*"));
    topics.fill("theirs", IN_FLIGHT);
    topics.reassign("theirs", 0, "1,4");
    watching(
            () ->
                assertThat(!topics.isMoving("theirs") || topics.own(1).containsKey(LEADER_RATE))
                    .isTrue(),
            "cancel --all --yes")
        .expect(0);
    assertThat(topics.layout("theirs")).isEqualTo("1");
  }

  @Test
  void cancelAllGoesOnWithADamagedRecordOfTheLoans() {
    var before = topics.settings();
    killInFlight("execute %s --yes" + CRAWL, plan);
    TestFiles.write(stateOfCluster().resolve("loans.json"), "{");
    assertThat(live("status").expect(2).err()).contains("loans.json");
    CommandResult cancelled = live("cancel --all --yes --format json").expect(0);
    assertThat(cancelled.err()).contains("loans.json: it is damaged");
    assertThat(cancelled.events("end"))
        .map(end -> end.get("result").asText())
        .containsExactly("complete");
    assertThat(topics.layout("orders")).isEqualTo("1 2 3");
    assertThat(topics.settings()).isEqualTo(before);
  }

  @Test
  void aCancelTakesEitherAPlanOrAll() {
    assertThat(live("cancel %s --all --yes", plan).expect(2).err())
        .contains("either a plan or --all");
    follow(live("cancel --yes").expect(2).err(), "kafka-rf status", "").expect(0);
  }

  /** The stock rollback file does this on Kafka 4.4, if it is run in mid-copy. */
  private void submitTheOriginalListInMidCopy() {
    topics.create("stuck", "1");
    topics.fill("stuck", IN_FLIGHT);
    cluster.wireSpeed = 50_000;
    topics.reassign("stuck", 0, "1,2");
    topics.reassign("stuck", 0, "1");
  }

  @Test
  void aMoveThatBothAddsAndRemovesABrokerIsStuckAndTheAdviceCancelsIt() {
    submitTheOriginalListInMidCopy();

    assertThat(
            live("status --format json --detailed-exit-codes")
                .expect(6)
                .json()
                .at("/reassignments/0/stall")
                .asText())
        .isEqualTo(Stall.Cause.ADDED_AND_REMOVED.on(2).text());

    assertThat(follow(live("status").out(), "kafka-rf cancel", " --yes").expect(0).err())
        .contains("stuck-0");
    assertThat(topics.moving()).isEmpty();
    assertThat(topics.layout("stuck")).isEqualTo("1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "1,2"})
  void theAdviceForEitherFileOfSuchAMoveEndsIt(String list) {
    submitTheOriginalListInMidCopy();
    Path file = file("stuck", list);

    follow(live("status %s", file).expect(4).out(), "kafka-rf cancel", " --yes").expect(0);

    assertThat(topics.moving()).isEmpty();
  }

  @Test
  void aMoveBetweenTheDisksOfABrokerIsShownWithItsThrottle() {
    topics.create("inside", "2");
    cluster.disks.paths = List.of("/a", "/b");
    cluster.disks.arriving.put(new ReplicaId(new PartitionId("inside", 0), 2), "/b");
    cluster.disks.rates.put(2, "1000000");

    JsonNode status = live("status --format json").expect(4).json();

    assertThat(status.get("disk_moves").toString())
        .contains("\"inside-0\"", "\"broker\":2", "\"to\":\"/b\"");
    assertThat(status.at("/disk_move_rates/2").asText()).isEqualTo("1000000");
    assertThat(live("status").out())
        .contains("inside-0", "/b", "replica.alter.log.dirs.io.max.bytes.per.second");
    assertThat(live("cancel --all --yes").expect(0).out()).contains("inside-0");
  }
}
