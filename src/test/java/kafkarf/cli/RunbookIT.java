package kafkarf.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import kafkarf.lab.CommandResult;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.Programs;
import kafkarf.lab.Slow;
import kafkarf.lab.StockTools;
import kafkarf.lab.TestFiles;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;

/** Types the commands of a generated runbook into bash, as an operator would. */
@Slow
class RunbookIT extends OnRealBrokers {
  private Path plan;

  private CommandResult type(String purpose) {
    Path bin = folder.resolve("bin");
    StockTools.script(bin, "kafka-rf", Main.class.getName());
    String row =
        TestFiles.read(plan.resolve("RUNBOOK.md"))
            .lines()
            .filter(line -> line.startsWith("| " + purpose))
            .findFirst()
            .orElseThrow();
    String command = row.split("`", -1)[1];
    return Programs.bash(
        plan,
        bin,
        "BOOTSTRAP="
            + cluster.bootstrap()
            + "; "
            + command
            + (command.matches("kafka-rf (status|report).*") ? "" : " --yes"));
  }

  @Test
  void everyCommandDoesWhatItsRowSays() {
    topics.create("t", "1 2", Map.of("min.insync.replicas", "2"));
    topics.fill("t", 1_000_000);
    plan = plan("--topic t --replication-factor 3 --stage-partitions 1 --throttle 7MB");
    assertThat(type("Check").expect(0).out()).contains("at 7.0 MB/s", "nothing was changed");
    type("Run the first stage alone (exits 4)").expect(4);
    type("Verify").expect(4);
    type("Stop cleanly").expect(0);
    type("Run, or resume").expect(0);
    type("Verify").expect(0);
    assertThat(type("Write the evidence").expect(0).err())
        .contains("In force, according to the live cluster.");
    type("Abort and roll back").expect(0);
    assertThat(topics.layout("t")).isEqualTo("1 2");
    assertThat(type("Write the evidence").expect(0).err()).contains("Not in force: rolled back");
    var page = Jsoup.parse(TestFiles.read(plan.resolve("report.html")));
    assertThat(page.select("polyline")).isNotEmpty();
    assertThat(page.text())
        .contains("kafka-rf rollback .", "min.insync.replicas")
        .doesNotContain("NOT in this journal");
  }
}
