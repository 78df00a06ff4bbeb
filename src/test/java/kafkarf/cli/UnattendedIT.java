package kafkarf.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import kafkarf.lab.ChildProcess;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Jvm;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.Promtool;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.lab.Wait;
import org.junit.jupiter.api.Test;

/**
 * Runs that nobody watches: parts of plans, plans that cannot be written to, and what is written
 * down.
 */
class UnattendedIT extends OnRealBrokers {
  private Path raiseOfTwoTopics() {
    topics.create("a", "1 2");
    topics.create("b", "3 4");
    return plan("--all-topics --replication-factor 2");
  }

  @Test
  void aTopicThatIsUndoneStaysSoAndTheJournalTellsTheStory() {
    Path plan = raiseOfTwoTopics();
    live("execute %s --command-property ssl.key.password=hunter2" + UNATTENDED, plan).expect(0);
    assertThat(live("rollback %s --topic c --yes", plan).expect(2).err())
        .contains("no topic matches");
    assertThat(live("rollback %s --topic a --yes", plan).expect(0).out())
        .contains("2 partitions of a");
    assertThat(topics.layout("a")).isEqualTo("1 2");
    assertThat(topics.lists("b").values()).allMatch(list -> list.size() == 2);

    assertThat(live("status %s --detailed-exit-codes", plan).expect(8).out())
        .contains("Undone")
        .doesNotContain("Next:");
    String ended = live("execute %s --yes", plan).expect(4).out();
    assertThat(topics.layout("a")).isEqualTo("1 2");
    follow(ended, "kafka-rf execute", " --yes").expect(0);
    live("status %s", plan).expect(0);

    String text = TestFiles.read(plan.resolve("journal.jsonl"));
    assertThat(text).contains("ssl.key.password=...").doesNotContain("hunter2");
    assertThat(TestFiles.contents(stateOfCluster())).containsValue(text);
    CommandResult journal = new CommandResult(0, text, "");
    assertThat(text.lines().map(CommandResult::parse)).allMatch(line -> line.hasNonNull("time"));
    assertThat(journal.events("start"))
        .allMatch(line -> line.get("user").asText().equals(System.getProperty("user.name")))
        .map(line -> line.get("command").asText())
        .containsExactly("execute", "rollback", "execute", "execute");
    assertThat(journal.events("end"))
        .map(line -> line.get("exit_code") + " " + line.get("cause").asText())
        .containsExactly("0 null", "0 null", "4 rolled-back", "0 null");
    assertThat(journal.events("borrowed"))
        .anyMatch(
            line ->
                line.get("broker").asInt() == 1
                    && line.get("value").asText().equals("50000000")
                    && line.get("prior").isNull());
    assertThat(journal.events("returned")).anyMatch(line -> line.get("topic").asText().equals("a"));
  }

  @Test
  void theSampleJobRunsAZippedPlanAndGoesOnAfterAnEviction() {
    topics.create("t", "1", Map.of("min.insync.replicas", "2"));
    topics.fill("t", IN_FLIGHT);
    var before = topics.settings("t");
    Path zip =
        TestFiles.zip(
            plan("--topic t --replication-factor 3"), "plans/rf3/", folder.resolve("plan.zip"));
    Path metrics = folder.resolve("rf3.prom");
    String job = TestFiles.read(Path.of("samples/job.yaml"));
    String line =
        job.substring(job.indexOf("args:") + 5, job.indexOf("volumeMounts:"))
                .replaceAll("\\s+- ", " ")
                .strip()
                .replace("/plan/plan.zip", "%s")
                .replace("=/state", " %s")
                .replace("kafka:9092", cluster.bootstrap())
            + " --metrics-file %s --max-disk-percent 100";
    try (ChildProcess pod = Tool.start(line + CRAWL, zip, folder.resolve("state"), metrics)) {
      pod.awaitOutput("\"started\"");
      Wait.until(
          "the hold shows", () -> TestFiles.read(metrics).contains("kafka_rf_min_isr_held{"));
      assertThat(TestFiles.read(metrics))
          .containsPattern("kafka_rf_running\\{.*} 1")
          .doesNotContain("exit_code");
      pod.interrupt();
      assertThat(pod.await().expect(7).events("end").get(0).get("cause").asText())
          .isEqualTo("interrupted");
    }
    Path interrupted = TestFiles.write(folder.resolve("interrupted.prom"), TestFiles.read(metrics));
    assertThat(TestFiles.read(metrics))
        .containsPattern("kafka_rf_running\\{.*} 0")
        .contains("min_isr_held");

    Tool.run(line + " --throttle 50MB", zip, folder.resolve("state"), metrics).expect(0);
    assertThat(topics.settings("t")).isEqualTo(before);
    assertThat(TestFiles.read(metrics))
        .containsPattern("kafka_rf_exit_code\\{.*} 0")
        .doesNotContain("min_isr_held");
    Promtool.run("check metrics <\"$1\"", interrupted).expect(0);
  }

  @Test
  void aReadOnlyFolderRunsAndAStateFolderThatCannotBeWrittenFailsTheDryRunToo() {
    Path plan = raiseOfTwoTopics();
    var files = TestFiles.contents(plan);
    assertThat(plan.toFile().setWritable(false, false)).isTrue();
    try {
      assertThat(
              unprivileged(
                      "execute %s --dry-run --state-dir %s" + UNATTENDED,
                      plan,
                      plan.resolve("state"))
                  .expect(2)
                  .err())
          .contains("cannot write to the state folder");
      assertThat(
              unprivileged("execute %s --dry-run" + UNATTENDED, plan.resolve("reassignment.json"))
                  .expect(2)
                  .err())
          .contains("would hold the rollback");
      unprivileged("execute %s" + UNATTENDED, plan).expect(0);
    } finally {
      assertThat(plan.toFile().setWritable(true)).isTrue();
    }
    assertThat(TestFiles.contents(plan)).isEqualTo(files);
    topics.awaitFile(plan.resolve("reassignment.json"));
  }

  /** Root can write anywhere, unless it gives that up. */
  private CommandResult unprivileged(String line, Object... values) {
    List<String> command = new ArrayList<>();
    if (System.getProperty("user.name").equals("root")) {
      command.addAll(
          List.of("setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"));
      assumeTrue(
          CommandResult.of(new ProcessBuilder("sh", "-c", String.join(" ", command) + " true"))
                  .exit()
              == 0,
          "as root, this needs setpriv");
    }
    command.addAll(
        Jvm.command(
            Jvm.OWN_CLASS_PATH,
            Main.class.getName(),
            Tool.words(line + " --bootstrap-server " + cluster.bootstrap(), values)));
    return CommandResult.of(new ProcessBuilder(command));
  }

  @Test
  void damagedRecordsStopAnExecuteButNoRollbackAndAreLeftAsTheyAre() {
    Path plan = raiseOfTwoTopics();
    live("execute %s" + UNATTENDED, plan).expect(0);
    List<Path> damaged =
        List.of(
            plan.resolve("journal.jsonl"),
            stateOfCluster().resolve("loans.json"),
            plan.resolve("run.json"));
    for (Path file : damaged) {
      TestFiles.write(file, "{\"form\0\0");
      assertThat(live("execute %s --yes", plan).expect(2).err())
          .contains(file.toString(), "left as it is");
    }
    assertThat(live("rollback %s --yes", plan).expect(4).all())
        .contains("a record is damaged", "Going on without it")
        .doesNotContain("No setting is left");
    topics.awaitFile(plan.resolve("rollback.json"));
    assertThat(damaged).allMatch(file -> TestFiles.read(file).equals("{\"form\0\0"));

    damaged.forEach(TestFiles::delete);
    live("rollback %s --yes", plan).expect(0);
  }
}
