package kafkarf.cli;

import static kafkarf.lab.Topics.topic;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kafkarf.lab.CommandResult;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.StockTools;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.lab.Topics;
import kafkarf.lab.Traffic;
import kafkarf.lab.Wait;
import org.junit.jupiter.api.Test;

/** Takes the commands out of a generated runbook, and runs them in bash as an operator would. */
class RunbookIT extends OnRealBrokers {
  private Path plan;
  private String runbook;

  /** The commands that follow some words, in the section with this heading. */
  private String commands(String heading, String after) {
    int open =
        runbook.indexOf("```sh\n", runbook.indexOf(after, runbook.indexOf("# " + heading)))
            + "```sh\n".length();
    assertThat(runbook).contains("# " + heading, after);
    return runbook.substring(open, runbook.indexOf("\n```", open));
  }

  private CommandResult bash(String commands) {
    String setUp =
        commands("Before starting", "Work in this folder")
                .replace("HOST:PORT", cluster.bootstrap())
                .replace("50000000", "3000000")
            + (runbook.contains("# Changing min ISR")
                ? "\n" + commands("Changing min ISR", "Define these functions")
                : "");
    ProcessBuilder bash =
        new ProcessBuilder("bash", "-c", setUp + "\n" + commands).directory(plan.toFile());
    bash.environment()
        .merge(
            "PATH",
            folder.resolve("bin").toString(),
            (path, bin) -> bin + File.pathSeparator + path);
    return CommandResult.of(bash);
  }

  private void planFromText(String flags) {
    StockTools.script(StockTools.install(folder.resolve("bin")), "kafka-rf", Main.class.getName());
    plan = folder.resolve("a plan");
    Tool.runWith(
            stock("kafka-topics.sh --describe"),
            false,
            Tool.words(
                "plan --describe - --racks 1:a,2:b,3:c,4:a --all-topics --out %s " + flags, plan))
        .expect(0);
    runbook = TestFiles.read(plan.resolve("RUNBOOK.md"));
  }

  private void awaitCompleted(String verify) {
    Wait.until(
        "every partition is completed",
        () ->
            bash(verify)
                .expect(0)
                .out()
                .lines()
                .filter(line -> line.contains("partition ") && !line.startsWith("Status"))
                .allMatch(line -> line.endsWith("is completed.")));
  }

  @Test
  void theStockCommandsRaiseUnderAHoldAndGoBack() {
    topics.create("orders.v1", "1 2", Map.of("min.insync.replicas", "2"));
    topics.fill("orders.v1", 3_000_000);
    var before = topics.settings("orders.v1");
    planFromText("--replication-factor 3 --stage-partitions 1");
    List<String> stages = List.of("Stage 1 with the stock tools", "Stage 2 with the stock tools");

    try (Traffic traffic = new Traffic(cluster.bootstrap(), "orders.v1")) {
      assertThat(bash(commands("Before starting", "No reassignment")).expect(0).out())
          .contains("No partition reassignments found");
      assertThat(bash(commands("Before starting", "Note any")).expect(0).out())
          .contains("min.insync.replicas=2");
      assertThat(bash(commands("Changing min ISR", "Before anything else")).expect(0).out())
          .isEqualTo("orders.v1: its own setting, 2\n");
      for (String stage : stages) {
        assertThat(bash(commands(stage, "Check for drift")).expect(0).out())
            .contains("is completed.");
        bash(commands(stage, "**Run.")).expect(0);
        assertThat(topics.own(topic("orders.v1"))).containsEntry("min.insync.replicas", "1");
        awaitCompleted(commands(stage, "**Verify."));
        bash(commands(stage, "**Finish.")).expect(0);
      }
      topics.awaitFile(plan.resolve("reassignment.json"));
      assertThat(topics.settings("orders.v1")).isEqualTo(before);

      for (String stage : List.of(stages.get(1), stages.get(0))) {
        bash(commands(stage, "**To roll back") + "\n" + commands(stage, "**Submit the rollback"))
            .expect(0);
        awaitCompleted(commands(stage, "**Verify the rollback"));
        bash(commands(stage, "**Finish the rollback")).expect(0);
      }
      topics.awaitLayout("orders.v1", "1 2");
      assertThat(topics.describe("orders.v1")).allMatch(partition -> partition.elr().isEmpty());
      assertThat(topics.settings("orders.v1")).isEqualTo(before);
      traffic.assertNothingLost();
      assertThat(traffic.refused()).isZero();
    }
  }

  @Test
  void theStockCommandsLeaveMinIsrAloneUntilDroppedReplicasAreOutOfTheElr() {
    topics.create("t", "1 3", Map.of("min.insync.replicas", "2"));
    topics.reassign("t", 0, "1,2");
    topics.awaitLayout("t", "1,2 3");
    topics.reassign("t", 0, "1");
    topics.awaitElr("t", "2 -");
    planFromText("--replication-factor 3");
    assertThat(bash("record_min_isr && hold_min_isr 001").expect(1).out())
        .contains("STOP", "first run: resubmit_lists t");
    assertThat(topics.own(topic("t"))).containsEntry("min.insync.replicas", "2");

    bash("resubmit_lists t").expect(0);
    topics.awaitElr("t", "- -");
    assertThat(topics.layout("t")).isEqualTo("1 3");
    bash("hold_min_isr 001").expect(0);
  }

  @Test
  void aHoldThatTheStockCommandsLeftIsNamedUntilItIsPutBack() {
    topics.create("t", "1", Map.of("min.insync.replicas", "2"));
    planFromText("--replication-factor 3");
    assertThat(live("status %s", plan).expect(4).out())
        .endsWith(" --hold-min-isr\n")
        .doesNotContain("was 2");
    bash("record_min_isr\n" + commands("Stage 1 with the stock tools", "**Run.")).expect(0);
    topics.awaitFile(plan.resolve("reassignment.json"));

    assertThat(live("rollback %s --hold-min-isr --yes", plan).expect(4).out())
        .contains("t (1, was 2)", "kafka-rf cleanup");
    assertThat(live("status %s --format json", plan).json().get("lowered_min_isr"))
        .hasToString("[{\"topic\":\"t\",\"planned\":2,\"now\":1}]");
    bash("restore_min_isr 001").expect(0);
    Wait.until("the note is gone", () -> !live("status %s", plan).out().contains("was 2"));

    // A plan from text did not note the rates, so those are left to the operator.
    String ended = live("cleanup %s --yes", plan).expect(4).out();
    assertThat(topics.own(topic("t"))).containsOnlyKeys("min.insync.replicas");
    ended
        .lines()
        .filter(line -> line.contains("kafka-configs.sh"))
        .forEach(line -> follow(line, "kafka-configs.sh", "").expect(0));
    live("cleanup %s --yes", plan).expect(0);
    assertThat(topics.own(Topics.broker(1))).isEmpty();
  }

  @Test
  void aPlansRollbackFileRunsByItselfAndPointsToItsFolder() {
    topics.create("t", "1", Map.of("min.insync.replicas", "2"));
    planFromText("--replication-factor 3");
    live("execute %s --hold-min-isr" + UNATTENDED, plan).expect(0);
    Path file = plan.resolve("rollback.json");
    assertThat(live("rollback %s --yes", plan.resolve("stages/001.rollback.json")).expect(2).err())
        .contains("Pass the folder " + plan + " to rollback");
    assertThat(live("execute %s --yes", plan.resolve("RUNBOOK.md")).expect(2).err())
        .contains("Pass its plan folder, " + plan + ".");
    assertThat(live("execute %s --yes", file).expect(3).err())
        .contains("as a change of its own", "below-min-isr");

    live("execute %s --allow below-min-isr --hold-min-isr --yes", file).expect(0);
    assertThat(topics.layout("t")).isEqualTo("1");
    assertThat(topics.own(topic("t"))).containsEntry("min.insync.replicas", "2");
  }

  @Test
  void withManyStagesOneSetOfCommandsServesThemAllAndAnInheritedSettingStaysInherited() {
    topics.set(Topics.broker(""), "min.insync.replicas", "2");
    try {
      topics.create("t", "1 2 3 4 1");
      planFromText("--replication-factor 2 --stage-partitions 1");
      String stage = "Each stage with the stock tools";
      assertThat(bash("record_min_isr\nSTAGE=002\n" + commands(stage, "**Run.")).expect(0).out())
          .contains("t: inherited");
      topics.awaitFile(plan.resolve("stages/002.json"));
      bash("STAGE=002\n" + commands(stage, "**Finish.")).expect(0);
      Wait.until("the topic has no setting of its own", () -> topics.own(topic("t")).isEmpty());

      String unattended =
          "kafka-rf() { case $1 in status) command kafka-rf \"$@\";; *) command kafka-rf \"$@\""
              + " --yes;; esac; }\n"
              + "STAGE=005\n";
      bash(unattended + "set -e\n" + commands("Each stage with kafka-rf", "Check for drift"))
          .expect(0);
      topics.awaitFile(plan.resolve("reassignment.json"));
      bash(unattended + commands("Each stage with kafka-rf", "To roll back")).expect(0);
      topics.awaitLayout("t", "1 2 3 4 1");
    } finally {
      topics.set(Topics.broker(""), "min.insync.replicas", "1");
    }
  }

  @Test
  void theStockCommandsReplaceADeadBroker() {
    topics.create("t", "4,2 3,4");
    topics.fill("t", 1_000_000);
    cluster.kill(4);
    planFromText("--replace-brokers 4");
    String stage = "Stage 1 with the stock tools";
    assertThat(bash(commands(stage, "Check for drift")).expect(0).out())
        .contains("t-0 is completed.", "t-1 is completed.");
    TestFiles.write(plan.resolve("brief"), "default.api.timeout.ms=6000\nrequest.timeout.ms=6000");
    assertThat(bash("CONFIG=brief\n" + commands(stage, "**Run.")).expect(1).all())
        .contains("Timed out", "incrementalAlterConfigs");
    assertThat(topics.layout("t")).isEqualTo("4,2 3,4");
    assertThat(topics.own(topic("t"))).hasSize(2);
    assertThat(topics.own(Topics.broker(2))).hasSize(2);
    bash(commands(stage, "**If that times out")).expect(0);
    awaitCompleted(commands(stage, "**Verify."));
    bash(commands(stage, "**Finish.")).expect(0);
    topics.awaitFile(plan.resolve("reassignment.json"));
    assertThat(topics.own(topic("t"))).isEmpty();
    Stream.of(1, 2, 3).forEach(id -> assertThat(topics.own(Topics.broker(id))).isEmpty());
  }

  @Test
  void theStockCommandsChangeMinIsrEachWayAtItsMomentAndRestoreIt() {
    topics.create("up", "1");
    topics.create("down", "1,2,3", Map.of("min.insync.replicas", "3"));
    var before = topics.settings("up", "down");
    Path policy =
        TestFiles.write(
            folder.resolve("policy.yaml"),
            """
            version: 1
            rules:
              - {topics: [up], replication-factor: 3, min-isr: 2}
              - {topics: [down], replication-factor: 2, min-isr: 1}
            """);
    planFromText("--lower --policy " + policy);
    String stage = "Stage 1 with the stock tools";
    try (Traffic up = new Traffic(cluster.bootstrap(), "up");
        Traffic down = new Traffic(cluster.bootstrap(), "down")) {
      assertThat(bash("record_min_isr && set_min_isr up").expect(1).out())
          .contains("up: inherited", "have fewer than 2 in sync");
      topics.set(topic("down"), "min.insync.replicas", "2");
      assertThat(bash("set_min_isr down").expect(1).out())
          .contains("neither its old value nor its new one");
      topics.set(topic("down"), "min.insync.replicas", "3");
      bash(commands("Before the first stage", "lower it now") + " && " + commands(stage, "**Run."))
          .expect(0);
      awaitCompleted(commands(stage, "**Verify."));
      bash(commands(stage, "**Finish.")
              + " && "
              + commands("After the last stage", "raise min ISR"))
          .expect(0);
      live("status %s", plan).expect(0);

      bash(commands("After the last stage", "**To roll back")
              + " && "
              + commands(stage, "**Submit the rollback"))
          .expect(0);
      awaitCompleted(commands(stage, "**Verify the rollback"));
      bash(commands(stage, "**Finish the rollback")
              + " && "
              + commands("After the last stage", "**Once every stage"))
          .expect(0);
      Wait.until("the settings are back", () -> topics.settings("up", "down").equals(before));
      assertThat(up.refused() + down.refused()).isZero();
    }
  }
}
