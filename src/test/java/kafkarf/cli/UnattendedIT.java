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
import kafkarf.lab.SampleJob;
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
  void theSampleJobAppliesAPolicyAndGoesOnAfterAnEviction() {
    topics.create("t", "1", Map.of("min.insync.replicas", "2"));
    topics.fill("t", IN_FLIGHT);
    var before = topics.settings("t");
    Path policy = Path.of("samples/policy.yaml").toAbsolutePath();
    Path metrics = folder.resolve("rf3.prom");
    String line =
        SampleJob.arguments(cluster.bootstrap())
                .replace("=/policy/policy.yaml", " %s")
                .replace("=/state", " %s")
            + " --metrics-file %s --out %s --max-disk-percent 100";
    Object[] paths = {policy, folder.resolve("state"), metrics, folder.resolve("plan")};
    try (ChildProcess pod = Tool.start(line + CRAWL, paths)) {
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

    Tool.run(line + " --throttle 50MB", paths).expect(0);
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
