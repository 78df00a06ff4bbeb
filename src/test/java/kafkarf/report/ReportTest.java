package kafkarf.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import kafkarf.lab.CommandResult;
import kafkarf.lab.TestFiles;
import kafkarf.model.Replicas;
import kafkarf.sim.SimCluster;
import kafkarf.sim.SimTool;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code report}, after runs on the simulator and from journals as they can be found. */
class ReportTest {
  private static final Path FORMATS = Path.of("src/test/resources/formats");

  @TempDir Path root;
  private SimCluster cluster;
  private Path plan;

  @BeforeEach
  void planARaise() {
    cluster = new SimCluster(true, List.of("a", "b", "c"), 0, new Random(1));
    cluster.create("t", List.of(Replicas.of(1), Replicas.of(2)), () -> 30_000_000);
    cluster.sleep(5_000);
    plan = root.resolve("plan");
    live("plan --topic t --replication-factor 3 --throttle 1MB --out " + plan).expect(0);
  }

  private String line(String words) {
    return "kafka-rf " + words + " --state-dir " + root.resolve("state");
  }

  private CommandResult live(String words) {
    return new SimTool(cluster).run(line(words) + " --bootstrap-server sim:9092");
  }

  private CommandResult report(String flags) {
    return new SimTool(cluster).run(line("report " + plan + " " + flags));
  }

  private void journal(String... lines) {
    TestFiles.write(plan.resolve("journal.jsonl"), String.join("\n", lines).replace('\'', '"'));
  }

  private static String at(int second, int pid, String event, String fields) {
    return "{'time':'2027-01-02T03:00:%02dZ','event':'%s','pid':%s,%s}"
        .formatted(second, event, pid, fields);
  }

  private static String start(int second, String command) {
    return at(
        second,
        1,
        "start",
        "'version':1,'user':'ops','host':'h','command':'"
            + command
            + "','arguments':['"
            + command
            + "']");
  }

  @Test
  void beforeARunItShowsTheChangeAndClaimsNothingOfTheCluster() {
    assertThat(report("").expect(0).out())
        .contains(
            "Not verified",
            "| t | 2 | 1 to 3 | 4 (120.0 MB) | none |",
            "of which 120.0 MB cross racks",
            "about 1m 0s at a throttle of 1.0 MB/s",
            "No journal of a run");
    assertThat(report("--format json").json().get("in_force").isNull()).isTrue();
    assertThat(live("report " + plan).expect(0).out()).contains("Not in force: not started");
  }

  @Test
  void afterRunsItHasEachOnceWithItsStallsAndEverySettingThatWasBorrowed() {
    String execute =
        "execute "
            + plan
            + " --yes --throttle 1MB --max-wait 20s --command-property sasl.jaas.config=hunter2";
    assertThat(
            new SimTool(cluster).runAndKill(line(execute) + " --bootstrap-server sim:9092", 10_000))
        .isTrue();
    assertThat(report("").out()).contains("killed, or still running", "NOT in this journal");
    cluster.stop(3);
    live(execute).expect(4);
    cluster.start(3);
    live(execute).expect(0);

    JsonNode json = live("report " + plan + " --format json").expect(0).json();
    assertThat(json.get("in_force").asBoolean()).isTrue();
    assertThat(json.get("runs").findValuesAsText("exit_code")).containsExactly("null", "4", "0");
    assertThat(json.at("/runs/0/user").asText()).isEqualTo(System.getProperty("user.name"));
    assertThat(json.at("/runs/0/planned_seconds").asLong()).isBetween(55L, 70L);
    assertThat(json.get("stalls").findValuesAsText("reason")).contains("broker 3 is down");
    assertThat(json.get("settings"))
        .hasSize(8)
        .allMatch(loan -> loan.hasNonNull("borrowed") && loan.hasNonNull("returned"));
    assertThat(json.toString()).doesNotContain("hunter2");
    assertThat(report("").out())
        .contains("brokers 1, 2, 3 | 1MB/s | unset")
        .doesNotContain("NOT in");

    // A plan that cannot be written to is journalled in the state folder alone.
    TestFiles.delete(plan.resolve("journal.jsonl"));
    assertThat(report("--format json").json().get("runs")).isEqualTo(json.get("runs"));
  }

  @Test
  void anAdjustInMidRunIsACommandOfItsOwnEvenWithTheSameProcessId() {
    journal(
        start(0, "execute"),
        at(0, 1, "preview", "'partitions':2,'forecast':{'seconds':30}"),
        start(10, "adjust"),
        at(12, 1, "end", "'exit_code':0"),
        at(20, 1, "stalled", "'partitions':['t-0'],'message':'slow'"),
        at(25, 1, "stalled", "'partitions':['t-0','t-1'],'message':'slow'"),
        at(45, 1, "end", "'exit_code':4,'reason':'paused'"));
    assertThat(report("").expect(0).out())
        .contains(
            "| ops on h | kafka-rf execute | 30s | 45s | exit 4: paused |",
            "| kafka-rf adjust | - | 2s | exit 0 |",
            "| 2027-01-02 03:00:20 | 2027-01-02 03:00:25 | stalled | slow | t-0, t-1 |",
            "**Taken by the change:** unfinished after 45s, in 1 run.");
  }

  @Test
  void theStepsOfTheStockProcedureAddUpToAChangeAndItsRollback() {
    List<String> lines = new ArrayList<>();
    for (String step :
        List.of(
            "start','1",
            "finish','1",
            "verify",
            "rollback','start','1",
            "rollback','finish','1",
            "rollback','verify")) {
      lines.add(start(2 * lines.size(), "stock-tools.sh").replace("['stock-tools.sh", "['" + step));
      lines.add(at(2 * lines.size(), 1, "end", "'exit_code':0"));
    }
    journal(lines.toArray(String[]::new));
    assertThat(report("").out())
        .contains(
            "the rollback finished",
            "**Taken by the change:** 10s, in 3 runs, with 4s between them.");
    assertThat(live("report " + plan).out()).contains("Not in force: rolled back");
  }

  @Test
  void aRateThatWasChangedAndASettingThatWasTakenOverAreBothShown() {
    String rate = "'setting':'leader.replication.throttled.rate','broker':1";
    journal(
        start(0, "execute"),
        at(1, 1, "borrowed", rate + ",'value':'1000000'"),
        at(2, 1, "borrowed", rate + ",'value':'1000000'"),
        at(3, 1, "borrowed", rate + ",'value':'9000000'"),
        at(4, 1, "setting", "'topic':'t','message':'somebody else set min ISR of t'"),
        at(5, 1, "returned", rate),
        at(6, 1, "end", "'exit_code':0"));
    assertThat(report("").expect(0).out())
        .contains(
            "| 1MB/s | unset | 2027-01-02 03:00:01 | 2027-01-02 03:00:05 |",
            "| 9MB/s | unset | 2027-01-02 03:00:03 | 2027-01-02 03:00:05 |",
            "| 2027-01-02 03:00:04 | somebody else set min ISR of t |");
    assertThat(report("--format json").json().get("settings")).hasSize(2);
  }

  @Test
  void ofTwoCopiesOfAJournalTheFullerCountsForEachCommand() {
    live("execute " + plan + " --yes").expect(0);
    live("rollback " + plan + " --yes").expect(0);
    JsonNode whole = report("--format json").json();
    Path file = plan.resolve("journal.jsonl");
    TestFiles.write(file, String.join("\n", TestFiles.read(file).lines().limit(4).toList()));

    JsonNode merged = report("--format json").json();
    assertThat(merged.get("runs")).hasSize(2).isEqualTo(whole.get("runs"));
    assertThat(merged.get("settings")).isNotEmpty().isEqualTo(whole.get("settings"));
  }

  @Test
  void aJournalWithLinesLostSaysSoAndANewerOneIsRefused() {
    journal(
        "\uFEFF" + start(0, "execute") + "\r",
        "{'time':'2027-01-0",
        "null",
        "{}",
        at(61, 1, "borrowed", "'setting':'min.insync.replicas','topic':'t'"),
        "",
        " \r",
        start(7, "pause") + start(7, "adjust"),
        start(8, "cancel") + "\r" + start(9, "rollback"));
    assertThat(report("").expect(0).out())
        .contains("5 lines of it cannot be read", "kafka-rf execute", "kafka-rf rollback");
    journal(start(0, "execute").replace("'version':1", "'version':2"));
    assertThat(report("").expect(2).err()).contains("newer kafka-rf");
  }

  @Test
  void itReplacesAnEarlierReportAndNothingElse() {
    var before = TestFiles.contents(plan);
    for (String name : List.of("rollback.json", "RUNBOOK.md", "stages")) {
      assertThat(report("--out " + plan.resolve(name)).expect(2).err()).contains("is not a report");
    }
    assertThat(TestFiles.contents(plan)).isEqualTo(before);
    for (String flags : List.of("r.md", "r.HTML", "r.json --format json")) {
      report("--out " + root + "/" + flags).expect(0);
      report("--out " + root + "/" + flags).expect(0);
    }
    assertThat(TestFiles.read(root.resolve("r.HTML"))).startsWith("<!doctype html>");
    report("--format json --out " + root.resolve("x.html")).expect(2);
    assertThat(report("--out " + root.resolve("no/such/r.md")).expect(2).err())
        .contains("cannot write");
  }

  @Test
  void everyStoredVersionOfAPlanHasAReportInEachForm() {
    TestFiles.copy(FORMATS, root.resolve("formats"));
    for (String name :
        List.of("v1/plan", "v1/killed", "v1/move.json", "v1/journalled", "v2/plan")) {
      plan = root.resolve("formats").resolve(name);
      assertThat(report("").expect(0).out())
          .contains("What changes and why")
          .doesNotContain("null");
      report("--format json").expect(0).json();
      report("--out " + root.resolve("r.html")).expect(0);
    }
    plan = TestFiles.zip(FORMATS.resolve("v1/journalled"), "p/", root.resolve("p.zip"));
    assertThat(report("").expect(0).out()).contains("kafka-rf execute", "exit 0");
  }

  @Test
  void aPlanThatChangesNothingHasOneAndAFileThatWasNeverRunHasNone() {
    plan = root.resolve("nothing");
    live("plan --topic t --replication-factor 1 --out " + plan).expect(0);
    assertThat(report("").expect(0).out()).contains("Nothing to change");
    plan = Path.of("samples/hand-written.json");
    assertThat(report("").expect(2).err()).contains("kafka-rf check");
  }

  @Test
  void afterAKillAndACancelTheBannerSaysCancelled() {
    assertThat(
            new SimTool(cluster)
                .runAndKill(
                    line("execute " + plan + " --yes --throttle 1MB --bootstrap-server sim:9092"),
                    10_000))
        .isTrue();
    live("cancel " + plan + " --yes").expect(0);

    for (CommandResult report :
        List.of(report("--format json"), live("report " + plan + " --format json"))) {
      assertThat(report.json().get("verdict").asText())
          .contains("cancelled")
          .doesNotContain("not started", "still running");
    }
  }

  @Test
  void aRaiseStaysInForceWhenALaterPlanMovesItsReplicas() {
    cluster = new SimCluster(true, List.of("a", "b", "c", "a"), 0, new Random(1));
    cluster.create("t", List.of(Replicas.of(1), Replicas.of(2)), () -> 1_000);
    cluster.sleep(5_000);
    plan = root.resolve("raise");
    live("apply --topic t --rf 3 --yes --out " + plan).expect(0);
    live("apply --replace-brokers 1 --yes --out " + root.resolve("later")).expect(0);

    assertThat(live("report " + plan + " --format json").json().get("verdict").asText())
        .startsWith("In force")
        .contains("factors stand");
  }
}
