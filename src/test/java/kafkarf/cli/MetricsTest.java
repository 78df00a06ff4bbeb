package kafkarf.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import kafkarf.lab.Promtool;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricsTest {
  private static final String AUDIT =
      "audit --describe samples/describe.txt --racks samples/racks.csv --metrics-file %s";

  @TempDir Path folder;

  @Test
  void anAuditWritesItsFindings() {
    Path file = folder.resolve("audit.prom");
    Tool.run(AUDIT, file).expect(1);
    Tool.run(AUDIT, file).expect(1);
    assertThat(TestFiles.read(file))
        .contains(
            "kafka_rf_finding_subjects{command=\"audit\",finding=\"rf-1\",severity=\"error\"} 2\n",
            "kafka_rf_exit_code{command=\"audit\"} 1\n");
    Promtool.run("check metrics <\"$1\"", file).expect(0);
  }

  @Test
  void aFailureIsWrittenTooAndAPlansNameStaysText() {
    Path file = folder.resolve("status.prom");
    Tool.run("status %s --metrics-file %s", "a\"}\\\nb", file).expect(2);
    assertThat(TestFiles.read(file))
        .contains("kafka_rf_exit_code{command=\"status\",plan=\"a\\\"}\\\\\\nb\"} 2\n");
    Promtool.run("check metrics <\"$1\"", file).expect(0);
  }

  @Test
  void aRetryThatFailsEarlyKeepsWhatIsOwed() {
    Path file =
        TestFiles.write(
            folder.resolve("run.prom"),
            """
            # HELP kafka_rf_running
            kafka_rf_running{command="execute",plan="p"} 1
            kafka_rf_borrowed_settings{command="execute",plan="p"} 9
            kafka_rf_min_isr_held{command="execute",plan="p",topic="t"} 1
            """);
    Tool.run("rollback p --metrics-file %s", file).expect(2);
    assertThat(TestFiles.read(file))
        .contains(
            "kafka_rf_running{command=\"rollback\",plan=\"p\"} 0\n",
            "kafka_rf_borrowed_settings{command=\"rollback\",plan=\"p\"} 9\n",
            "kafka_rf_min_isr_held{command=\"rollback\",plan=\"p\",topic=\"t\"} 1\n");
  }

  @Test
  void somebodyElsesFileIsNeverReplacedAndStopsNoRollback() {
    Path file = TestFiles.write(folder.resolve("node.prom"), "up 1\n");
    assertThat(Tool.run(AUDIT, file).expect(2).err()).contains("does not hold metrics");
    assertThat(
            Tool.run("rollback src/test/resources/formats/v1/plan --metrics-file %s", file)
                .expect(2)
                .err())
        .contains("Going on without it", "needs a live cluster");
    assertThat(TestFiles.read(file)).isEqualTo("up 1\n");
  }

  @Test
  void theSampleAlertsFireWhenTheyShouldAndOnlyThen() {
    Promtool.run("test rules \"$1\"", Path.of("src/test/resources/alerts-test.yaml")).expect(0);
  }
}
