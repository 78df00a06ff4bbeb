package kafkarf.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import kafkarf.lab.Clusters;
import kafkarf.lab.CommandResult;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Describe text that does not show min ISR. */
class UnknownMinIsrTest {
  private static final String TEXT = Clusters.topic("t", "1,2,3 2,3,1", "");

  @TempDir Path folder;

  private static CommandResult run(String line, Object... values) {
    return Tool.runWith(TEXT, false, Tool.words(line + " --describe -", values));
  }

  @Test
  void aPlanAndItsRunbookGiveNoFigureForAcksAll() {
    assertThat(run("plan --topic t --replication-factor 2 --out %s", folder).expect(0).out())
        .contains("2 -> 1; with acks=all unknown -> unknown");
    assertThat(TestFiles.read(folder.resolve("RUNBOOK.md")))
        .contains("taking acks=all writes | unknown | unknown");
    assertThat(
            Tool.run("report %s --format json", folder)
                .json()
                .at("/figures/survives_after/brokers_acks_all")
                .isNull())
        .isTrue();
  }

  @Test
  void aChangeOfItStartsFromUnknown() {
    assertThat(run("plan --topic t --set-min-isr 2 --out %s", folder).expect(0).out())
        .contains("unknown -> 2 for t", "with acks=all unknown -> 1");
    assertThat(run("status %s", folder).expect(4).out()).contains("of t: unknown -> 2");
  }

  @Test
  void anAuditAndACheckSayUnknown() {
    assertThat(run("audit --lose-brokers 1,2").out())
        .containsPattern("acks=all +unknown")
        .containsPattern("3 +unknown +2 / unknown")
        .containsPattern("unknown for acks=all +2");
    assertThat(run("audit --format json").json().at("/topics/0/min_isr").isNull()).isTrue();
    assertThat(run("check %s", TestFiles.reassignment(folder, "t", "1 2")).out())
        .contains("warning min-isr-unknown");
    assertThat(run("audit --min-isr 2").out()).doesNotContain("unknown");
  }
}
