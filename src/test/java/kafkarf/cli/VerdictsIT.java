package kafkarf.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kafkarf.lab.ChildProcess;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Jvm;
import kafkarf.lab.LocalCluster;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.lab.Topics;
import kafkarf.lab.Wait;
import org.junit.jupiter.api.Test;

/** What execute, rollback and status say is true, and the commands that they advise work. */
class VerdictsIT extends OnRealBrokers {
  private static final String MIN_ISR = "min.insync.replicas";

  /** Runs the first command of this kind in some output, as it was printed. */
  private static CommandResult follow(
      CommandResult advice, String command, String moreFlags, Object... values) {
    Matcher printed = Pattern.compile("kafka-rf (" + command + " .*)").matcher(advice.all());
    assertThat(printed.find()).as("advice to %s in%n%s", command, advice.all()).isTrue();
    return Tool.run(printed.group(1) + " " + moreFlags, values);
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
  void aWatchOutlastsAFrozenControllerAndEndsWithItsPipe() {
    topics.create("t", "1");
    Path plan = plan("--topic t --replication-factor 2");
    String watching = "status %s --watch --timeout 3s";
    try (ChildProcess watch = spawn(watching, plan)) {
      watch.awaitOutput("1 waiting");
      cluster.freeze(LocalCluster.CONTROLLER);
      watch.awaitOutput("Trying again");
      cluster.startAll();
      live("execute %s" + UNATTENDED, plan).expect(0);
      watch.await().expect(0);
    }

    Path more = plan("--topic t --replication-factor 3");
    List<String> pipe =
        new ArrayList<>(List.of("bash", "-o", "pipefail", "-c", "\"$@\" | head -n 1", "bash"));
    pipe.addAll(
        Jvm.command(
            Jvm.OWN_CLASS_PATH,
            Main.class.getName(),
            Tool.words(watching + " --bootstrap-server %s", more, cluster.bootstrap())));
    assertThat(CommandResult.of(new ProcessBuilder(pipe)).expect(4).out()).contains("1 waiting");
  }

  @Test
  void aRollbackToAsManyReplicasAsMinIsrWarnsThatOneRestartStopsWrites() {
    topics.create("t", "1,2");
    Path plan = plan("--topic t --replication-factor 3");
    live("execute %s" + UNATTENDED, plan).expect(0);
    assertThat(live("rollback %s --dry-run", plan).expect(0).err()).doesNotContain("one restart");
    topics.set(Topics.topic("t"), MIN_ISR, "2");
    assertThat(live("rollback %s --yes", plan).expect(0).err())
        .contains("one restart stops acks=all writes: t.");
  }

  @Test
  void partitionsAddedAfterPlanningAreNamedWithACommandThatRaisesThem() {
    topics.create("t", "1 2");
    Path plan = plan("--topic t --replication-factor 3 --exclude-brokers 4");
    topics.extend("t", "3");
    CommandResult run = live("execute %s" + UNATTENDED, plan).expect(4);
    assertThat(run.out()).contains("t-2 (1 replica)").doesNotContain("Resume:");
    assertThat(live("status %s", plan).expect(4).out())
        .contains("t-2 (1 replica)")
        .doesNotContain("Next:");

    Path rest = folder.resolve("rest");
    follow(run, "plan", "--out %s", rest).expect(0);
    live("execute %s" + UNATTENDED, rest).expect(0);
    assertThat(topics.lists("t").get("t-2")).containsExactlyInAnyOrder(1, 2, 3);
    live("status %s", plan).expect(0);

    topics.extend("t", "1,2,3");
    assertThat(live("rollback %s --yes", plan).expect(0).out()).contains("t-3 (3 replicas)");
  }

  @Test
  void aFileIsNotDoneWhileAPartitionThatItsFirstRunFoundInPlaceHasMoved() {
    topics.create("t", "1 2");
    Path file = file("t", "1,3 2");
    live("execute %s" + UNATTENDED, file).expect(0);
    topics.reassign("t", 1, "4");
    topics.awaitLayout("t", "1,3 4");
    assertThat(live("execute %s --yes", file).expect(4).out())
        .contains("t-1", "copy the file to a new name");
    live("status %s", file).expect(4);
    live(
            "execute %s" + UNATTENDED,
            TestFiles.write(folder.resolve("again.json"), TestFiles.read(file)))
        .expect(0);
    live("status %s", file).expect(0);
  }

  @Test
  void statusNamesWhatHoldsARollbackBackAndItsCommandGoesPastIt() {
    topics.create("t", "1 2");
    topics.reassign("t", 1, "2,3");
    topics.awaitLayout("t", "1 2,3");
    topics.fill("t", 100_000);
    Path file = file("t", "1,2,3 2");
    live("execute %s" + UNATTENDED, file).expect(0);
    topics.set(Topics.topic("t"), MIN_ISR, "2");
    live("rollback %s --yes --hold-min-isr --max-wait 1s", file).expect(4);

    CommandResult status = live("status %s", file).expect(4);
    assertThat(status.out())
        .contains("50%", "Held back by below-min-isr: t-0")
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
    follow(
            follow(status, "plan", "--out %s", folder.resolve("again")).expect(0),
            "execute",
            "--yes")
        .expect(0);
    assertThat(topics.lists("recreated").get("recreated-0")).hasSize(2);
  }

  private Path raiseInFlight(String planFlags) {
    topics.create("t", "1 2");
    topics.fill("t", IN_FLIGHT, 0);
    Path plan = plan("--topic t --replication-factor 3 " + planFlags);
    try (ChildProcess run = spawn("execute %s" + CRAWL + UNATTENDED, plan)) {
      run.awaitOutput("started t-");
      Wait.until("the large partition is moving", () -> topics.lists("t").get("t-0").size() > 1);
      assertThat(live("execute %s --yes", plan.resolve("rollback.json")).expect(3).err())
          .contains("already-running");
    }
    return plan;
  }

  @Test
  void aRollbackFileIsRefusedDuringTheRaiseAndPointsToTheRollbackThatWorks() {
    Path plan = raiseInFlight("");
    CommandResult refused = live("execute %s --yes", plan.resolve("rollback.json")).expect(3);
    assertThat(plan.resolve("rollback.json.plan")).doesNotExist();
    follow(refused, "rollback", "--yes").expect(0);
    assertThat(topics.layout("t")).isEqualTo("1 2");
    assertThat(topics.settings("t").values()).allMatch(Map::isEmpty);
  }

  @Test
  void withADamagedManifestTheAdvisedCancelLetsTheRollbackFileRun() {
    Path plan = raiseInFlight("--step");
    TestFiles.write(plan.resolve("plan.json"), "{");
    Path file = plan.resolve("rollback.json");
    follow(live("execute %s --yes", file).expect(3), "cancel", "--yes").expect(0);
    live("execute %s --yes", file).expect(0);
    topics.awaitLayout("t", "1 2");
  }

  @Test
  void aFileThatOnceHadNothingToChangeIsPlannedAfresh() {
    topics.create("t", "1");
    Path file = file("t", "1");
    live("execute %s", file).expect(0);
    live("rollback %s", file).expect(0);
    topics.reassign("t", 0, "1,2");
    topics.awaitLayout("t", "1,2");
    live("status %s", file).expect(4);
    live("execute %s --yes", file).expect(0);
    assertThat(topics.layout("t")).isEqualTo("1");
  }
}
