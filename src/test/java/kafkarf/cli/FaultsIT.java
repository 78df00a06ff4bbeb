package kafkarf.cli;

import static kafkarf.lab.Topics.broker;
import static kafkarf.lab.Topics.topic;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import kafkarf.lab.ChildProcess;
import kafkarf.lab.CommandResult;
import kafkarf.lab.LocalCluster;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.lab.Traffic;
import kafkarf.lab.Wait;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.junit.jupiter.api.Test;

/** The tool runs as a process of its own here, so that it can be killed. */
class FaultsIT extends OnRealBrokers {
  private static final String MIN_ISR = "min.insync.replicas";

  private CommandResult process(String line, Object... values) {
    try (ChildProcess child = spawn(line, values)) {
      return child.await();
    }
  }

  /** Somebody raises the rates in mid-run, which lets a crawling copy finish. Theirs stand. */
  private void speedUp(int... brokers) {
    for (int id : brokers) {
      topics.set(broker(id), "leader.replication.throttled.rate", "100000000");
      topics.set(broker(id), "follower.replication.throttled.rate", "100000000");
    }
  }

  @Test
  void holdingMinIsrRefusesNoWriteAndLeavesAnOwnAndAnInheritedSettingAsTheyWere() {
    topics.set(broker(""), MIN_ISR, "2");
    try {
      topics.create("own", "1 2", Map.of(MIN_ISR, "2"));
      topics.create("inherits", "3 4");
      topics.fill("own", 3_000_000);
      topics.fill("inherits", 3_000_000);
      var before = topics.settings("own", "inherits");
      Path plan = plan("--all-topics --replication-factor 3");
      try (Traffic own = new Traffic(cluster.bootstrap(), "own");
          Traffic inherits = new Traffic(cluster.bootstrap(), "inherits")) {
        assertThat(process("execute %s --no-hold-min-isr --dry-run", plan).expect(3).err())
            .contains("write-outage", "own-0", "inherits-1", "--hold-min-isr");
        assertThat(process("execute %s --throttle 3MB" + UNATTENDED, plan).expect(0).err())
            .contains("holding min.insync.replicas of inherits at 1", "of own back to 2");
        assertThat(topics.settings("own", "inherits")).isEqualTo(before);
        process("rollback %s --yes", plan).expect(0);
        assertThat(topics.layout("own")).isEqualTo("1 2");
        assertThat(topics.describe("own"))
            .as("no dropped replica is left eligible")
            .allMatch(partition -> partition.elr().isEmpty());
        own.assertNothingLost();
        inherits.assertNothingLost();
        assertThat(own.refused() + inherits.refused()).isZero();
      }
    } finally {
      topics.set(broker(""), MIN_ISR, "1");
    }
  }

  @Test
  void aHoldOutlastsAnOfflinePartitionWhichThenRecovers() {
    topics.create("t", "1 4", Map.of(MIN_ISR, "2"));
    topics.fill("t", IN_FLIGHT, 0);
    try (Traffic traffic = new Traffic(cluster.bootstrap(), "t");
        ChildProcess run =
            spawn("execute %s --hold-min-isr" + CRAWL + UNATTENDED, file("t", "1,2"))) {
      topics.awaitMoving("t");
      cluster.stop(4);
      speedUp(1, 2);
      run.awaitOutput("waiting to change min.insync.replicas of t, because t-1 has no leader");
      assertThat(topics.own(topic("t"))).containsEntry(MIN_ISR, "1");
      cluster.startAll();
      assertThat(run.await().expect(0).out())
          .contains("Still throttled, by rates that somebody else has set: brokers 1, 2.");
      traffic.assertNothingLost();
      assertThat(traffic.refused()).isZero();
    }
    topics.awaitInSync("t");
    assertThat(topics.own(topic("t"))).isEqualTo(Map.of(MIN_ISR, "2"));
    assertThat(topics.own(broker(1))).as("their rates stand").containsValue("100000000");
  }

  @Test
  void killedAtAnyMomentARunResumesAndRollsBack() {
    topics.create("t", "1 2 3 4 1 2", Map.of(MIN_ISR, "2"));
    topics.fill("t", 2_500_000);
    var before = topics.settings("t");
    Path plan = plan("--topic t --replication-factor 3");
    String execute = "execute %s --hold-min-isr --throttle 2MB --max-partitions 2" + UNATTENDED;
    try (Traffic traffic = new Traffic(cluster.bootstrap(), "t")) {
      killWhen(execute, plan, run -> Files.exists(plan.resolve("run.json")));
      killWhen(execute, plan, run -> !topics.moving().isEmpty());
      killWhen(execute, plan, run -> run.output().contains("finished t-"));
      process("rollback %s --yes", plan).expect(0);
      assertThat(topics.layout("t")).isEqualTo("1 2 3 4 1 2");
      assertThat(topics.settings("t")).isEqualTo(before);

      killWhen(execute, plan, run -> run.output().contains("started t-"));
      killWhen("execute %s --throttle 50MB --yes", plan, run -> run.output().contains("back to 2"));
      process("execute %s --yes", plan).expect(0);
      assertThat(topics.lists("t")).isEqualTo(Tool.lists(plan.resolve("reassignment.json")));
      assertThat(topics.settings("t")).isEqualTo(before);
      traffic.assertNothingLost();
      assertThat(traffic.refused()).isZero();
    }
  }

  private void killWhen(String line, Path plan, Predicate<ChildProcess> moment) {
    try (ChildProcess run = spawn(line, plan)) {
      Wait.until("the moment to kill", () -> moment.test(run) || !run.isAlive());
      assertThat(moment.test(run) || run.isAlive()).as(run.output()).isTrue();
    }
  }

  @Test
  void aRunOutlivesItsTargetItsLeaderAndTheController() {
    topics.create("t", "1,2");
    topics.fill("t", IN_FLIGHT);
    Path file = file("t", "1,2,4");
    try (Traffic traffic = new Traffic(cluster.bootstrap(), "t");
        ChildProcess run = spawn("execute %s --timeout 5s" + CRAWL + UNATTENDED, file)) {
      topics.awaitMoving("t");
      cluster.kill(4);
      run.awaitOutput("stalled t-0: broker 4 is down");
      assertThat(live("status %s", file).expect(4).out())
          .contains("Stalled because broker 4 is down", "Start broker 4");
      cluster.stop(1);
      cluster.kill(LocalCluster.CONTROLLER);
      run.awaitOutput("Trying again");
      cluster.startAll();
      speedUp(1, 2, 4);
      run.await().expect(0);
      traffic.awaitMore();
      traffic.assertNothingLost();
    }
    topics.awaitLayout("t", "1,2,4");
    assertThat(topics.own(topic("t"))).isEmpty();
  }

  @Test
  void aRollbackReturnsWhatIsSafeAndFinishesOnceTheBrokerIsBack() {
    topics.create("t", "1,4 2,3 1,2");
    Path file = file("t", "1,4,2 2,3,1 1,2,3");
    process("execute %s" + UNATTENDED, file).expect(0);
    topics.create("lowered", "1,4");
    topics.create("copying", "3");
    topics.fill("copying", IN_FLIGHT);
    Path lower = plan("--topic lowered --replication-factor 1");
    live("execute %s --yes", lower).expect(0);
    Path copy = file("copying", "3,4");
    killWhen("execute %s" + CRAWL + UNATTENDED, copy, run -> topics.isMoving("copying"));

    try (Traffic traffic = new Traffic(cluster.bootstrap(), "t")) {
      cluster.stop(4);
      assertThat(process("rollback %s --yes --max-wait 1s", file).expect(4).out())
          .contains("Waiting t-0: broker 4 is down");
      assertThat(topics.layout("t")).isEqualTo("1,4,2 2,3 1,2");
      assertThat(live("status %s", lower).out()).contains("--topic lowered --replication-factor 2");
      assertThat(live("cancel %s --yes", copy).expect(4).out())
          .contains("cannot be put back yet", "of broker 4");

      cluster.startAll();
      topics.awaitInSync("t");
      process("rollback %s --yes", file).expect(0);
      live("cancel %s --yes", copy).expect(0);
      traffic.assertNothingLost();
    }
    assertThat(topics.layout("t")).isEqualTo("1,4 2,3 1,2");
    assertThat(topics.settings("copying").values()).allMatch(Map::isEmpty);
  }

  @Test
  void anotherClusterAndARecreatedTopicCannotBeAllowed() {
    topics.create("t", "1");
    Path snapshot = folder.resolve("cluster.json");
    String id =
        live("snapshot --format json --out %s", snapshot)
            .expect(0)
            .json()
            .get("cluster_id")
            .asText();
    TestFiles.write(snapshot, TestFiles.read(snapshot).replace(id, "AnotherClusterAltogeth"));
    Path elsewhere = folder.resolve("elsewhere");
    Tool.run("plan --snapshot %s --topic t --replication-factor 2 --out %s", snapshot, elsewhere)
        .expect(0);
    for (String command : List.of("execute", "rollback", "cancel")) {
      assertThat(live(command + " %s --yes --allow drift", elsewhere).expect(3).err())
          .contains("wrong-cluster", "cannot be lifted");
    }

    Path plan = plan("--topic t --replication-factor 2");
    topics.clear();
    topics.create("t", "1");
    assertThat(process("execute %s --yes --allow drift", plan).expect(3).err())
        .contains("topic-recreated");
    assertThat(plan.resolve("run.json")).doesNotExist();
    assertThat(live("rollback %s --yes", plan).expect(4).out())
        .contains("Skipped t-0: the topic has been recreated");
    assertThat(topics.layout("t")).isEqualTo("1");
  }

  @Test
  void driftAndOtherReassignmentsAreRefusedAndOnceAllowedAreLeftAlone() {
    topics.create("t", "1 2");
    topics.create("theirs", "1");
    topics.fill("theirs", IN_FLIGHT);
    Path plan = plan("--topic t --replication-factor 2 --broker-list 3");
    topics.reassign("t", 1, "4");
    topics.awaitLayout("t", "1 4");
    topics.set(topic("theirs"), "leader.replication.throttled.replicas", "0:1");
    // Slow, but above the writes, or our copy would be held.
    topics.set(broker(1), "leader.replication.throttled.rate", "50000");
    topics.reassign("theirs", 0, "1,2");
    var before = topics.settings("t", "theirs");

    assertThat(process("execute %s --yes", plan).expect(3).err())
        .contains("drift guard", "t-1 is on [4]", "other-reassignments guard", "theirs-0");
    try (Traffic traffic = new Traffic(cluster.bootstrap(), "t")) {
      CommandResult allowed =
          process(
                  "execute %s --yes --max-disk-percent 100 --allow drift --allow"
                      + " other-reassignments",
                  plan)
              .expect(4);
      assertThat(allowed.all()).contains("Skipped t-1", "which another reassignment uses");
      traffic.assertNothingLost();
    }
    assertThat(topics.layout("t")).isEqualTo("1,3 4");
    assertThat(topics.isMoving("theirs")).isTrue();
    assertThat(topics.settings("t", "theirs")).isEqualTo(before);
  }

  @Test
  void aRemovedThrottleIsSetAgainAndACancelFromElsewhereStopsTheRun() {
    topics.create("t", "1");
    topics.fill("t", IN_FLIGHT);
    try (ChildProcess run = spawn("execute %s" + CRAWL + UNATTENDED, file("t", "1,2"))) {
      run.awaitOutput("1 moving");
      Wait.on(
          topics
              .admin()
              .incrementalAlterConfigs(
                  Map.of(
                      broker(2),
                      List.of(
                          new AlterConfigOp(
                              new ConfigEntry("follower.replication.throttled.rate", null),
                              AlterConfigOp.OpType.DELETE))))
              .all());
      run.awaitOutput("somebody removed the follower.replication.throttled.rate of broker 2");
      Wait.until("it is set again", () -> topics.own(broker(2)).size() == 2);
      topics.reassign("t", 0, "");
      assertThat(run.await().expect(4).out()).contains("somebody else has cancelled");
    }
    assertThat(topics.settings("t").values()).allMatch(Map::isEmpty);
  }
}
