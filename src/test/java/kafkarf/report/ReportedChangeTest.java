package kafkarf.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.model.Replicas;
import kafkarf.sim.OnSimulator;
import kafkarf.sim.SimCluster;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the report says of each kind of change, and of each thing that can become of one. */
class ReportedChangeTest extends OnSimulator {
  private void create(String name, long bytes, Replicas... lists) {
    cluster.create(name, List.of(lists), () -> bytes);
    cluster.sleep(5_000);
  }

  private String offline(Path plan) {
    return Tool.run("report %s --state-dir %s", plan, state()).expect(0).out();
  }

  private String online(Path plan) {
    return live("report %s", plan).expect(0).out();
  }

  private Document page(SimCluster of, Path plan) {
    Path file = folder.resolve("report.html");
    on(of, "report %s --out %s", plan, file).expect(0);
    return Jsoup.parse(TestFiles.read(file));
  }

  private Path raise() {
    create("t", IN_FLIGHT, Replicas.of(1), Replicas.of(2));
    return plan("--topic t --rf 3");
  }

  @Test
  void aMixedPlanShowsWhatEachTopicAndBrokerGainsAndLoses() {
    create("up", 1_000_000, Replicas.of(1, 2), Replicas.of(1, 2), Replicas.of(1, 3));
    create(
        "down",
        5_000_000,
        Collections.nCopies(4, Replicas.of(2, 3, 1, 4)).toArray(Replicas[]::new));
    Path plan = plan("--all-topics --rf 3 --lower");
    assertThat(offline(plan))
        .contains(
            "Raising and lowering to replication factor 3",
            "| down | 4 | 4 to 3 | none | 4 (20.0 MB) |",
            "| up | 3 | 2 to 3 | 3 (3.0 MB) | none |");
    JsonNode json = live("report %s --format json", plan).json();
    assertThat(json.at("/topics/0/bytes_to_drop").asLong()).isEqualTo(20_000_000);
    assertThat(
            json.get("brokers").valueStream().mapToLong(b -> b.get("bytes_to_drop").asLong()).sum())
        .isEqualTo(20_000_000);
  }

  @Test
  void aBrokerThatGainsAsManyAsItLosesIsNotDrawnAsUnchanged() {
    create("up", 1_000_000, Replicas.of(1, 2));
    create("down", 1_000_000, Replicas.of(1, 2, 4, 3));
    Path file =
        TestFiles.write(
            folder.resolve("move.json"),
            """
            {"version":1,"partitions":[{"topic":"up","partition":0,"replicas":[1,2,3]},
            {"topic":"down","partition":0,"replicas":[1,2,4]}]}\
            """);
    live("execute %s --yes --allow rack-spread", file).expect(0);
    var bar = page(cluster, file).select(".bar:contains(broker 3)").get(0);
    assertThat(bar.text()).isEqualTo("broker 3 1 \u2192 1 (+1, \u22121)");
    assertThat(bar.select(".kept, .gained, .lost").eachAttr("width"))
        .containsExactly("0.0%", "50.0%", "50.0%");
  }

  @Test
  void aLoweringLeadsWithWhatItDeletesAndNamesItsLargestTopic() {
    IntStream.range(0, 14)
        .forEach(i -> create("small" + i, 1_000, Replicas.of(1, 2, 3), Replicas.of(2, 3, 1)));
    create("z-large", 3_000_000_000L, Replicas.of(1, 2, 3));
    String report = offline(plan("--all-topics --rf 2 --lower"));
    assertThat(report)
        .contains(
            "Lowering to replication factor 2",
            "## What changes and why\n\n"
                + "This lowers the replication factor of 29 partitions. It deletes 29 replicas,"
                + " which frees 3.0 GB. Afterwards the weakest partition survives the loss of 1"
                + " broker or 1 rack. To undo it, all that is deleted has to be copied again, which"
                + " takes about 1m 0s.",
            "|---|\n| z-large | 1 | 3 to 2 | none | 1 (3.0 GB) |",
            "| 5 more lowered topics |")
        .doesNotContain("0 B)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "--all-topics --rebalance; Rebalance:; Replicas are evened out: a broker holds 0-6"
            + " now, and 3 afterwards.",
        "--replace-brokers 2; Replacement of broker 2:; The replicas on broker 2 are replaced",
        "--all-topics --balance-leaders; Even leaders:; Only the order of the replica lists"
            + " changes",
        "--topic t --set-min-isr 2; Min ISR 2: 1 topic; No replica moves. Min ISR, the copies"
            + " that an acks=all write needs, goes from 1 to 2"
      })
  void eachKindOfChangeSaysWhatItIs(String flags, String title, String sentence) {
    create("t", 1_000, Collections.nCopies(6, Replicas.of(1, 2)).toArray(Replicas[]::new));
    Document page = page(cluster, plan(flags));
    assertThat(page.title()).startsWith("Change report: " + title);
    assertThat(page.select("h2 + p").get(0).text())
        .contains(sentence)
        .doesNotContain("raises", "lowers");
  }

  @Test
  void ofManyBrokersThoseThatStandOutAreNamedAndSitesAndLongRacksStayApart() {
    List<String> racks =
        List.of("/east/" + "r".repeat(90) + "1", "/east/" + "r".repeat(90) + "2", "/west/a");
    SimCluster large =
        new SimCluster(
            true,
            IntStream.range(0, 30).mapToObj(b -> racks.get(b % 3)).toList(),
            0,
            new Random(1));
    large.create(
        "t", IntStream.range(0, 300).mapToObj(p -> Replicas.of(1 + p % 30)).toList(), () -> 1_000);
    large.create("hot", Collections.nCopies(50, Replicas.of(7)), () -> 1_000);
    large.sleep(5_000);
    Path plan = newFolder();
    on(large, "plan --topic t --rf 3 --out %s", plan).expect(0);
    Document page = page(large, plan);
    var replicas = page.select("figure:has(figcaption:containsOwn(Replicas))");
    assertThat(replicas.select(".group").eachText())
        .isEqualTo(racks.stream().map(rack -> "Rack " + rack).toList());
    assertThat(replicas.select(".bar span:first-child").eachText())
        .containsExactly(
            "broker 7",
            "each of 9 brokers, filling",
            "each of 10 brokers, filling",
            "each of 10 brokers, filling");
    assertThat(page.select("h2:contains(Each site) + div tbody tr").eachText())
        .satisfiesExactly(
            east -> assertThat(east).startsWith("/east 20 250 \u2192 "),
            west -> assertThat(west).startsWith("/west 10 100 \u2192 "));
  }

  @Test
  void itsCommandUndoesTheChangeAndThenItSaysSoWithOrWithoutACluster() {
    Path plan = raise();
    live("execute %s --yes", plan).expect(0);
    assertThat(offline(plan))
        .contains("By the journal, the change finished")
        .doesNotContain("To go on");
    follow(online(plan), "kafka-rf rollback", " --yes").expect(0);
    assertInForce(plan.resolve("rollback.json"));
    assertThat(offline(plan))
        .contains("By the journal, the rollback finished")
        .doesNotContain("## Commands");
    assertThat(online(plan))
        .contains("Not in force: rolled back, according")
        .doesNotContain("## Commands");
  }

  @Test
  void aRollbackWithKafkasOwnScriptIsARollback() {
    Path plan = raise();
    live("execute %s --yes", plan).expect(0);
    topics.reassign("t", 0, "1");
    topics.reassign("t", 1, "2");
    awaitLayout("t", "1 2");
    assertThat(online(plan))
        .contains("Not in force: rolled back, according")
        .doesNotContain("not started");
  }

  @Test
  void aBrokerThatDiesAfterwardsLeavesItInForce() {
    Path plan = raise();
    live("execute %s --yes", plan).expect(0);
    cluster.stop(3);
    cluster.sleep(20_000);
    assertThat(online(plan))
        .contains(
            "In force, according to the live cluster. The cluster is degraded: replicas are out of"
                + " sync in 2 partitions.")
        .doesNotContain("partly done");
    assertThat(live("report %s --format json", plan).json().get("in_force").asBoolean()).isTrue();
    assertThat(live("status %s", plan).expect(4).out()).contains(": in force, but degraded");
  }

  @Test
  void aKilledRunSaysWhatItLeftAndItsResumptionIsOneTimelineWithAGap() {
    Path plan = raise();
    long start = cluster.now();
    killWhen(() -> cluster.now() > start + 60_000, "execute %s --yes --throttle 100kB", plan);
    assertThat(offline(plan))
        .contains(
            "the change was killed, or is still running",
            "It shows 10 settings borrowed and not put back",
            "    kafka-rf execute");
    assertThat(online(plan)).contains("A run was interrupted, and has left 10 settings borrowed.");
    cluster.sleep(120_000);
    follow(online(plan), "kafka-rf execute", " --yes").expect(0);
    long seconds = (cluster.now() - start) / 1000;
    Document page = page(cluster, plan);
    String[] taken =
        page.select("dt:contains(Taken by the change) + dd").text().split("[ms], in |m ", -1);
    assertThat(Long.parseLong(taken[0]) * 60 + Long.parseLong(taken[1]))
        .isBetween(seconds - 15, seconds);
    assertThat(page.select("dd").text()).containsPattern("in 2 runs, with 2m \\d+s between them");
    assertThat(page.select("figure rect.gap")).hasSize(1);
    List<Double> left =
        Stream.of(page.select("polyline.bytes").attr("points").split(" ", -1))
            .map(point -> Double.parseDouble(point.replaceAll(".*,", "")))
            .toList();
    assertThat(left).startsWith(100.0).endsWith(0.0).isSortedAccordingTo(Comparator.reverseOrder());
  }

  @Test
  void twoBorrowingsOfASettingAreTwoPeriods() {
    Path plan = raise();
    for (String command : List.of("execute", "rollback", "execute")) {
      live(command + " %s --yes", plan).expect(0);
      cluster.sleep(3_600_000);
    }
    assertThat(offline(plan).lines().filter(line -> line.startsWith("| " + LEADER_RATE)))
        .hasSize(2)
        .allMatch(line -> line.matches(".*\\| (\\S+ \\d\\d):\\S+ \\| \\1:\\S+ \\|"));
  }
}
