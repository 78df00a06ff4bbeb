package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Intercepted;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.rollout.state.Failure;
import org.junit.jupiter.api.Test;

/** What execute, rollback and status say is true, and the commands that they advise work. */
class VerdictsTest extends OnSimulator {
  /** Runs the first command of this kind in some output, as it was printed. */
  private CommandResult follow(CommandResult advice, String command, String moreFlags) {
    Matcher printed = Pattern.compile("kafka-rf " + command + " .*").matcher(advice.all());
    assertThat(printed.find()).as("advice to %s in%n%s", command, advice.all()).isTrue();
    return new SimTool(cluster).run(printed.group() + " " + moreFlags);
  }

  @Test
  void cancelAtStopNeedsATimeToStopAt() {
    topics.create("t", "1");
    assertThat(
            live("execute %s --yes --until-stage 1 --cancel-at-stop", file("t", "1,2"))
                .expect(2)
                .err())
        .contains("--stop-after");
    assertThat(topics.layout("t")).isEqualTo("1");
  }

  @Test
  void aRollbackToAsManyReplicasAsMinIsrWarnsThatOneRestartStopsWrites() {
    topics.create("t", "1,2");
    Path plan = plan("--topic t --replication-factor 3");
    live("execute %s --yes", plan).expect(0);
    assertThat(live("rollback %s --dry-run", plan).expect(0).err()).doesNotContain("one restart");
    topics.set("t", MIN_ISR, "2");
    assertThat(live("rollback %s --yes", plan).expect(0).err())
        .contains("one restart stops acks=all writes: t.");
  }

  @Test
  void partitionsAddedAfterPlanningAreNamedWithACommandThatRaisesThem() {
    topics.create("t", "1 2");
    Path plan = plan("--topic t --replication-factor 3 --exclude-brokers 4");
    topics.extend("t", "3");
    CommandResult run = live("execute %s --yes", plan).expect(4);
    assertThat(run.out()).contains("t-2 (1 replica)").doesNotContain("Resume:");
    assertThat(live("status %s", plan).expect(4).out())
        .contains("t-2 (1 replica)")
        .doesNotContain("Next:");

    Path rest = folder.resolve("rest");
    follow(run, "plan", "--out " + rest).expect(0);
    live("execute %s --yes", rest).expect(0);
    assertThat(topics.lists("t").get("t-2")).containsExactlyInAnyOrder(1, 2, 3);
    live("status %s", plan).expect(0);

    topics.extend("t", "1,2,3");
    assertThat(live("rollback %s --yes", plan).expect(0).out()).contains("t-3 (3 replicas)");
  }

  @Test
  void aFileIsNotDoneWhileAPartitionThatItsFirstRunFoundInPlaceHasMoved() {
    topics.create("t", "1 2");
    Path file = file("t", "1,3 2");
    live("execute %s --yes", file).expect(0);
    topics.reassign("t", 1, "4");
    awaitLayout("t", "1,3 4");
    assertThat(live("execute %s --yes", file).expect(4).out())
        .contains("t-1", "copy the file to a new name");
    live("status %s", file).expect(4);
    live("execute %s --yes", TestFiles.write(folder.resolve("again.json"), TestFiles.read(file)))
        .expect(0);
    live("status %s", file).expect(0);
  }

  @Test
  void statusNamesWhatHoldsARollbackBackAndItsCommandGoesPastIt() {
    topics.create("t", "1 2");
    topics.reassign("t", 1, "2,3");
    awaitLayout("t", "1 2,3");
    topics.fill("t", 100_000);
    Path file = file("t", "1,2,3 2");
    live("execute %s --yes", file).expect(0);
    topics.set("t", MIN_ISR, "2");
    live("rollback %s --yes --hold-min-isr --max-wait 1s", file).expect(4);

    CommandResult status = live("status %s", file).expect(4);
    assertThat(status.out())
        .contains("50%", "Blocked by below-min-isr: t-0")
        .doesNotContain("100%", "Next:");
    follow(status, "rollback", "--yes").expect(0);
    assertThat(topics.layout("t")).isEqualTo("1 2,3");
  }

  @Test
  void afterOneTopicIsRecreatedTheAdvisedCommandsFinishTheOthersAndRaiseIt() {
    topics.create("kept", "1");
    topics.create("recreated", "2");
    Path plan = plan("--all-topics --replication-factor 2");
    topics.delete("recreated");
    topics.create("recreated", "2");
    live("execute %s --yes", plan).expect(3);

    follow(live("status %s", plan).expect(4), "execute", "--yes").expect(4);
    assertThat(topics.lists("kept").get("kept-0")).hasSize(2);
    assertThat(topics.layout("recreated")).isEqualTo("2");

    CommandResult status = live("status %s", plan).expect(4);
    assertThat(status.out()).doesNotContain("Next:");
    follow(follow(status, "plan", "--out " + folder.resolve("again")).expect(0), "execute", "--yes")
        .expect(0);
    assertThat(topics.lists("recreated").get("recreated-0")).hasSize(2);
  }

  private Path raiseInFlight(String planFlags) {
    topics.create("t", "1 2");
    topics.fill("t", IN_FLIGHT, 0);
    Path plan = plan("--topic t --replication-factor 3 " + planFlags);
    killWhen(
        () -> {
          if (copying()) {
            assertThat(live("execute %s --yes", plan.resolve("rollback.json")).expect(3).err())
                .contains("already-running");
          }
          return copying();
        },
        "execute %s --yes" + CRAWL,
        plan);
    return plan;
  }

  @Test
  void aRollbackFileIsRefusedDuringTheRaiseAndPointsToTheRollbackThatWorks() {
    Path plan = raiseInFlight("");
    CommandResult refused = live("execute %s --yes", plan.resolve("rollback.json")).expect(3);
    assertThat(plan.resolve("rollback.json.plan")).doesNotExist();
    follow(refused, "rollback", "--yes").expect(0);
    assertThat(topics.layout("t")).isEqualTo("1 2");
    assertThat(topics.settings().values()).allMatch(Map::isEmpty);
  }

  @Test
  void withADamagedManifestTheAdvisedCancelLetsTheRollbackFileRun() {
    Path plan = raiseInFlight("--step");
    TestFiles.write(plan.resolve("plan.json"), "{");
    Path file = plan.resolve("rollback.json");
    follow(live("execute %s --yes", file).expect(3), "cancel", "--yes").expect(0);
    live("execute %s --yes", file).expect(0);
    awaitLayout("t", "1 2");
  }

  @Test
  void aFileThatOnceHadNothingToChangeIsPlannedAfresh() {
    topics.create("t", "1");
    Path file = file("t", "1");
    live("execute %s", file).expect(0);
    live("rollback %s", file).expect(0);
    topics.reassign("t", 0, "1,2");
    awaitLayout("t", "1,2");
    live("status %s", file).expect(4);
    live("execute %s --yes", file).expect(0);
    assertThat(topics.layout("t")).isEqualTo("1");
  }

  @Test
  void aPlansRollbackFileRunsByItselfAndPointsToItsFolder() {
    topics.create("t", "1", Map.of("min.insync.replicas", "2"));
    Path plan = plan("--topic t --replication-factor 3");
    live("execute %s --hold-min-isr --yes", plan).expect(0);
    Path file = plan.resolve("rollback.json");
    assertThat(live("rollback %s --yes", plan.resolve("stages/001.rollback.json")).expect(2).err())
        .contains("Pass the folder " + plan + " to rollback");
    assertThat(live("execute %s --yes", plan.resolve("RUNBOOK.md")).expect(2).err())
        .contains("Pass its plan folder, " + plan + ".");
    assertThat(live("execute %s --yes", file).expect(3).err())
        .contains("as a change of its own", "below-min-isr");

    live("execute %s --allow below-min-isr --hold-min-isr --yes", file).expect(0);
    assertThat(topics.layout("t")).isEqualTo("1");
    assertThat(topics.own("t")).containsEntry("min.insync.replicas", "2");
  }

  @Test
  void aHandWrittenFileMayMoveAndReorderReplicas() {
    topics.create("t", "1,2 2,3 3,4");
    topics.fill("t", 0, 100_000_000, 0);
    Path file = file("t", "2,1 4,2 3,4");

    assertThat(live("execute %s --dry-run --stop-after 3", file).expect(0).out())
        .contains("t-1 [2,3] -> [4,2]", "after 3s, letting");
    assertThat(live("execute %s", file).expect(2).err()).contains("--yes");
    answering(Tool.answer("n", () -> {}), "execute %s", file).expect(4);
    assertThat(Path.of(file + ".plan")).doesNotExist();
    assertThat(topics.layout("t")).isEqualTo("1,2 2,3 3,4");

    CommandResult asked = answering(Tool.answer("y", () -> {}), "execute %s", file).expect(0);
    assertThat(asked.out()).contains("--elect-leaders");
    assertThat(asked.err()).contains("\u2591", "\u001b[");
    assertThat(topics.layout("t")).isEqualTo("2,1 4,2 3,4");
    live("execute %s --elect-leaders", file).expect(2);
    assertThat(live("execute %s --elect-leaders --yes", file).expect(0).err())
        .contains("1 of the 3 partitions", "a rollback will not undo that");
    assertThat(cluster.partitions().get(0).leader).isEqualTo(2);

    live("rollback %s --yes", file).expect(0);
    assertThat(topics.layout("t")).isEqualTo("1,2 2,3 3,4");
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
    topics.delete("t");
    topics.create("t", "1");
    assertThat(live("execute %s --yes --allow drift", plan).expect(3).err())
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
    awaitLayout("t", "1 4");
    topics.set("theirs", "leader.replication.throttled.replicas", "0:1");
    // Slow, but above the writes, or our copy would be held.
    topics.set(1, "leader.replication.throttled.rate", "50000");
    topics.reassign("theirs", 0, "1,2");
    var before = topics.settings();

    assertThat(live("execute %s --yes", plan).expect(3).err())
        .contains("drift guard", "t-1 is on [4]", "other-reassignments guard", "theirs-0");
    CommandResult allowed =
        live("execute %s --yes --allow drift --allow" + " other-reassignments", plan).expect(4);
    assertThat(allowed.all()).contains("Skipped t-1", "which another reassignment uses");
    assertThat(topics.layout("t")).isEqualTo("1,3 4");
    assertThat(topics.isMoving("theirs")).isTrue();
    assertThat(topics.settings()).isEqualTo(before);
  }

  @Test
  void aRemovedThrottleIsSetAgainAndACancelFromElsewhereStopsTheRun() {
    topics.create("t", "1");
    topics.fill("t", IN_FLIGHT);
    String rate = Setting.FOLLOWER_RATE.key();
    long settled = cluster.now() + 30_000;
    AtomicBoolean removed = new AtomicBoolean();
    Runnable meddle =
        () -> {
          if (cluster.now() > settled && copying() && topics.own(2).containsKey(rate)) {
            if (removed.getAndSet(true)) {
              topics.reassign("t", 0, "");
            } else {
              topics.set(2, rate, null);
            }
          }
        };
    assertThat(watching(meddle, "execute %s --yes" + CRAWL, file("t", "1,2")).expect(4).all())
        .contains("somebody removed the " + rate + " of broker 2", "somebody else has cancelled");
    assertThat(topics.settings().values()).allMatch(Map::isEmpty);
  }

  @Test
  void aTopicsOwnMinIsrIsOffAResourceThatHasNone() {
    topics.create("t", "1,2,3", Map.of(MIN_ISR, "2"));
    Path resource =
        TestFiles.write(
            folder.resolve("t.yaml"),
            "{kind: KafkaTopic, metadata: {name: t}, spec: {replicas: 3}}");
    assertThat(live("audit --policy %s", resource).expect(1).out())
        .contains("error off-policy", "operator will delete it");
    topics.set("t", MIN_ISR, null);
    live("audit --policy %s --fail-on warning", resource).expect(0);
  }

  @Test
  void aSettingOfAnOlderReleaseIsNotBlamedOnAPolicy() {
    topics.create("t", "1");
    Failure stale =
        new Failure(Failure.Kind.DENIED, "Unknown topic config name: message.format.version.");
    Intercepted rejecting =
        (args, real) -> Map.of(new SettingKey(Setting.LEADER_REPLICAS, "t"), stale);
    assertThat(
            answeredBy("validate", rejecting, "apply --topic t --rf 2 --dry-run").expect(1).err())
        .contains("still has message.format.version")
        .doesNotContain("policy");
  }

  @Test
  void aStageOrAPartitionThatDoesNotExistIsBadInput() {
    topics.create("t", "1");
    assertThat(
            live("execute %s --yes --until-stage 2", plan("--topic t --replication-factor 2"))
                .expect(2)
                .err())
        .contains("there is no stage 2", "The plan has 1 stage");
    assertThat(live("execute %s --yes", file("t", "1,2 1,2")).expect(2).err())
        .contains("names t-1, which the cluster does not have");
    assertThat(topics.layout("t")).isEqualTo("1");
  }

  @Test
  void aRefusalInJsonNamesEachCaseAndItsGuard() {
    topics.create("t", "1,2 2,3", Map.of(MIN_ISR, "2"));
    JsonNode error =
        live("plan --topic t --replication-factor 1 --out - --format json")
            .expect(3)
            .json()
            .get("error");
    assertThat(error.get("exit_code").asInt()).isEqualTo(3);
    assertThat(error.get("violations"))
        .map(
            each ->
                each.get("guard").asText()
                    + " "
                    + each.get("subject").asText()
                    + " "
                    + each.get("liftable"))
        .containsExactly("below-min-isr t-0 true", "below-min-isr t-1 true");
  }
}
