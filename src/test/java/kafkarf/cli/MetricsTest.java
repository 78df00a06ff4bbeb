package kafkarf.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import kafkarf.lab.Promtool;
import kafkarf.lab.Slow;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.sim.OnSimulator;
import org.junit.jupiter.api.Test;

class MetricsTest extends OnSimulator {
  private static final String AUDIT =
      "audit --describe samples/describe.txt --racks samples/racks.csv --metrics-file %s";

  @Test
  void anAuditWritesItsFindings() {
    Path file = folder.resolve("audit.prom");
    Tool.run(AUDIT, file).expect(1);
    Tool.run(AUDIT, file).expect(1);
    assertThat(TestFiles.read(file))
        .contains(
            "kafka_rf_finding_subjects{command=\"audit\",cluster=\"samples/describe.txt\",finding=\"rf-1\",severity=\"error\"}"
                + " 2\n",
            "kafka_rf_exit_code{command=\"audit\",cluster=\"samples/describe.txt\"} 1\n");
  }

  @Test
  void aFailureIsWrittenTooAndAPlansNameStaysText() {
    Path file = folder.resolve("status.prom");
    Tool.run("status %s --metrics-file %s", "a\"}\\\nb", file).expect(2);
    assertThat(TestFiles.read(file))
        .contains("kafka_rf_exit_code{command=\"status\",plan=\"a\\\"}\\\\\\nb\"} 2\n");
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
  @Slow
  void prometheusAcceptsTheMetricsOfAnAuditAFailureAndARun() {
    topics.create("t", "1", Map.of(MIN_ISR, "2"));
    topics.fill("t", IN_FLIGHT);
    Path file = folder.resolve("any.prom");
    Runnable check = () -> Promtool.run("check metrics <\"$1\"", file).expect(0);
    Tool.run(AUDIT, file).expect(1);
    check.run();
    Tool.run("status %s --metrics-file %s", "a\"}\\\nb", file).expect(2);
    check.run();
    meanwhile(
            () -> TestFiles.read(file).contains("kafka_rf_min_isr_held{"),
            check,
            "execute %s --yes --throttle 1MB --metrics-file %s",
            plan("--topic t --replication-factor 3"),
            file)
        .expect(0);
    check.run();
  }

  @Test
  @Slow
  void theSampleAlertsFireWhenTheyShouldAndOnlyThen() {
    Promtool.run("test rules \"$1\"", Path.of("src/test/resources/alerts-test.yaml")).expect(0);
  }
}
