package kafkarf.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import kafkarf.lab.ChildProcess;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Jvm;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.Programs;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.lab.Wait;
import org.junit.jupiter.api.Test;

/** Runs that nobody watches: the sample Job, and plans that cannot be written to. */
class UnattendedIT extends OnRealBrokers {
  private Path raiseOfTwoTopics() {
    topics.create("a", "1 2");
    topics.create("b", "3 4");
    return plan("--all-topics --replication-factor 2");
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
    assertThat(TestFiles.read(metrics))
        .containsPattern("kafka_rf_running\\{.*} 0")
        .contains("min_isr_held");

    Tool.run(line + " --throttle 50MB", zip, folder.resolve("state"), metrics).expect(0);
    assertThat(topics.settings("t")).isEqualTo(before);
    assertThat(TestFiles.read(metrics))
        .containsPattern("kafka_rf_exit_code\\{.*} 0")
        .doesNotContain("min_isr_held");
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
      Programs.require(String.join(" ", command) + " true");
    }
    command.addAll(
        Jvm.command(
            Jvm.OWN_CLASS_PATH,
            Main.class.getName(),
            Tool.words(line + " --bootstrap-server " + cluster.bootstrap(), values)));
    return CommandResult.of(new ProcessBuilder(command));
  }
}
