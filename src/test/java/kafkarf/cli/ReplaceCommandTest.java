package kafkarf.cli;

import static java.util.stream.Collectors.joining;
import static kafkarf.lab.Clusters.topic;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.stream.IntStream;
import kafkarf.lab.CommandResult;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.store.PlanFolder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Dead, retired and lopsided brokers, as plan, check and audit see them in text. */
class ReplaceCommandTest {
  private static final String RACKS = " --racks 1:a,2:b,3:c,4:c";
  private static final String THREE_IS_DEAD =
      topic("parcels", "1,2,3/1,2 2,3,1/2,1 3,1,2/1,2", "min.insync.replicas=2")
          + topic("__consumer_offsets", "3,2/2")
          + topic("scans", "1,4");

  @TempDir Path folder;
  private Path out;
  private int plans;

  private CommandResult run(String describe, String line, Object... values) {
    return Tool.runWith(describe, false, Tool.words(line + " --describe -", values));
  }

  private CommandResult plan(String describe, String flags) {
    out = folder.resolve("plan" + plans++);
    return run(describe, "plan --out %s " + flags, out);
  }

  /** Runs the last plan command in some output. */
  private CommandResult follow(String describe, String output) {
    String line =
        output.substring(output.lastIndexOf("kafka-rf plan ")).lines().findFirst().orElseThrow();
    return plan(describe, line.replace("kafka-rf plan --describe -", ""));
  }

  private String lists(String file) {
    return Tool.lists(out.resolve(file)).toString().replace(" ", "");
  }

  private static String flat(CommandResult result) {
    return result.all().replaceAll("\\s+", " ");
  }

  private Path file(String... lists) {
    return TestFiles.write(
        folder.resolve("file.json"),
        IntStream.range(0, lists.length)
            .mapToObj(
                p -> "{\"topic\":\"t\",\"partition\":%d,\"replicas\":[%s]}".formatted(p, lists[p]))
            .collect(joining(",", "{\"partitions\":[", "]}")));
  }

  @Test
  void aDeadBrokerIsReplacedInEveryTopicAndAllThreeDocumentsSayWhichReplicasGo() {
    String summary = flat(plan(THREE_IS_DEAD, "--replace-brokers 3" + RACKS).expect(0));
    assertThat(Tool.lists(out.resolve("reassignment.json")))
        .containsOnlyKeys("__consumer_offsets-0", "parcels-0", "parcels-1", "parcels-2")
        .allSatisfy(
            (id, list) -> assertThat(list).doesNotContain(3).hasSize(id.startsWith("p") ? 3 : 2));
    assertThat(lists("rollback.json")).contains("parcels-2=[3,1,2]");
    assertThat(summary)
        .contains(
            "Replacement of broker 3: 4 partitions",
            "Replicas to copy 4 ",
            "Leaving broker 3: 4 replicas, of __consumer_offsets-0, parcels-0",
            "Broker losses survived 0 -> 1",
            "Rolling back needs broker 3 up")
        .doesNotContain("Fewer live copies", "--elect-leaders");
    assertThat(TestFiles.read(out.resolve("RUNBOOK.md")))
        .contains(
            "The replicas on broker 3 (down) are replaced, for \\_\\_consumer_offsets-0, parcels-0",
            "Rolling back needs broker 3 up");
    JsonNode manifest = CommandResult.parse(TestFiles.read(out.resolve("plan.json")));
    assertThat(manifest.at("/replaced/0/broker").asInt()).isEqualTo(3);
    assertThat(manifest.at("/replaced/0/partitions")).hasSize(4);
    assertThat(PlanFolder.manifest(out).request().rules().replacedBrokers()).containsExactly(3);
  }

  @Test
  void aReplacementGoesWithARaiseOrALoweringAndSparesWhatIsNotToBeLowered() {
    String describe = topic("t", "1,3/1 3,1,2/1,2") + topic("__x", "3,1,2/1,2");
    plan(describe, "--replace-brokers 3 --replication-factor 3" + RACKS).expect(0);
    assertThat(Tool.lists(out.resolve("reassignment.json")).values())
        .hasSize(3)
        .allSatisfy(list -> assertThat(list).containsExactlyInAnyOrder(1, 2, 4));
    plan(describe, "--replace-brokers 3 --replication-factor 2 --lower" + RACKS).expect(0);
    var lists = Tool.lists(out.resolve("reassignment.json"));
    assertThat(lists.get("t-1")).containsExactlyInAnyOrder(1, 2);
    assertThat(lists.get("__x-0")).containsExactlyInAnyOrder(1, 2, 4);
  }

  @Test
  void everyDeadReplicaGoesInTheFirstStep() {
    plan(
            topic("t", "1,3,4/1"),
            "--replace-brokers 3,4 --replication-factor 4 --step --broker-list 2,5,6")
        .expect(0);
    assertThat(Tool.lists(out.resolve("stages/001.json")).get("t-0"))
        .hasSize(3)
        .doesNotContain(3, 4);
    assertThat(Tool.lists(out.resolve("stages/002.json")).get("t-0")).hasSize(4);
  }

  @Test
  void aPlanThatKeepsADeadReplicaCountsOnlyTheLiveOnesAndAdvisesOneThatDoesNot() {
    String describe = topic("t", "1,3/1 2,3/2 4,2");
    CommandResult kept =
        plan(describe, "--topic t --replication-factor 3 --step" + RACKS).expect(0);
    assertThat(flat(kept))
        .contains(
            "Broker losses survived 0 -> 1",
            "broker 3 (down): t-0, t-1.",
            "rejects the whole file");
    assertThat(TestFiles.read(out.resolve("RUNBOOK.md")))
        .contains("broker 3 (down)", "staying online | 0 | 1 |");
    assertThat(flat(follow(describe, kept.out()).expect(0)))
        .contains("Broker losses survived 0 -> 2")
        .doesNotContain("Fewer live");
    assertThat(PlanFolder.manifest(out).request().staging().step()).isTrue();

    assertThat(
            flat(plan(THREE_IS_DEAD, "--topic parcels --replication-factor 3" + RACKS).expect(0)))
        .contains("only by counting a replica that is down", "--replace-brokers 3")
        .doesNotContain("already at the target");
  }

  @Test
  void aLoweringThatKeepsAnExcludedLeaderSaysHowToMoveIt() {
    String describe = topic("t", "1,2,3,4 2,3,1,4");
    CommandResult kept =
        plan(describe, "--topic t --replication-factor 3 --exclude-brokers 2").expect(0);
    assertThat(flat(kept)).contains("t-1", "--replace-brokers 2");
    follow(describe, kept.out()).expect(0);
    assertThat(lists("reassignment.json")).doesNotContain("2");
  }

  @Test
  void whatStaysOnAReplacedBrokerIsNamed() {
    assertThat(flat(plan(THREE_IS_DEAD, "--replace-brokers 3 --topic parcels" + RACKS).expect(0)))
        .contains("Not everything leaves broker 3: __consumer_offsets-0 will");
    assertThat(flat(plan(topic("t", "3/ 1,3/1 2"), "--replace-brokers 3").expect(0)))
        .contains("nothing can be copied: t-0. Start broker 3");
    assertThat(flat(plan(topic("t", "3/ 1 2"), "--replace-brokers 3").expect(4)))
        .contains("nothing can be changed now", "Start broker 3");
  }

  @Test
  void aRequestThatCannotBeMetSaysWhatIsMissingAndWritesNothing() {
    assertThat(flat(plan(THREE_IS_DEAD, "--replace-brokers 9").expect(2)))
        .contains("no broker 9", "It has brokers 1, 2, 3, 4");
    assertThat(flat(plan(THREE_IS_DEAD, "--replace-brokers 3,4,1").expect(2)))
        .contains("needs 3 brokers, and only [2]", "Add 2 brokers");
    assertThat(flat(plan(THREE_IS_DEAD, "--all-topics").expect(2)))
        .contains("no change was asked for");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void oneBrokerGrownToThreeIsToldOfItsLeadersAndCanShareThem() {
    String describe = topic("t", "7 7 7 7 7 7");
    CommandResult raise =
        plan(describe, "--topic t --replication-factor 3 --racks 7:a,8:b,9:c").expect(0);
    assertThat(flat(raise)).contains("broker 7 is the preferred leader of 6 of 6", "more than 2.");
    assertThat(flat(follow(describe, raise.out()).expect(0)))
        .contains("4 changed; each broker leads 0-6 -> 2", "--elect-leaders")
        .doesNotContain("lopsided");
    assertThat(TestFiles.read(out.resolve("RUNBOOK.md"))).contains("--elect-leaders");
    assertThat(
            Tool.lists(out.resolve("reassignment.json")).values().stream()
                .map(list -> list.subList(0, 2)))
        .as("each broker has a different heir for each of its two")
        .doesNotHaveDuplicates();

    String grown = topic("t", "7,8,9 ".repeat(6));
    CommandResult audit = run(grown, "audit").expect(0);
    assertThat(audit.out()).contains("warning lopsided-leaders, 1 broker: 7");
    assertThat(flat(follow(grown, audit.out()).expect(0)))
        .contains("even leaders: 4 partitions", "Replicas to copy 0");
    run(grown, "check %s --fail-on warning", out).expect(0);
    assertThat(run(grown, "audit --after %s", out).out())
        .contains("The plan mends: min-isr-1, lopsided-leaders, leads-nothing.");
  }

  @Test
  void auditCountsLiveReplicasAndAdvisesAReplacementOnlyIfThereIsRoomForIt() {
    String describe = topic("t", "1,2,3/1,2 3,1,2/1,2");
    JsonNode audit = run(describe, "audit --format json" + RACKS).expect(0).json();
    assertThat(audit.at("/topics/0/survives_assigned/brokers").asInt(-9)).isEqualTo(1);
    follow(describe, run(describe, "audit" + RACKS).out()).expect(0);
    assertThat(run(describe, "audit --after %s" + RACKS, out).out())
        .contains("The plan mends: under-replicated, min-isr-1, dead-replica.");
    assertThat(flat(run(describe, "audit")))
        .contains("add 1 broker and then plan with --replace-brokers 3")
        .doesNotContain("--all-topics --replace-brokers");
  }

  @Test
  void checkHoldsAReplacementAgainstTheBestReplacement() {
    String describe = topic("t", "1,3/1 3,1/1");
    String racks = " --racks 1:a,2:b,3:b,4:a,5:b --format json";
    JsonNode good =
        run(describe, "check %s --fail-on warning" + racks, file("1,2", "5,1")).expect(0).json();
    assertThat(good.at("/best/replicas_to_copy").asInt()).isEqualTo(2);
    assertThat(good.at("/best/survives_after/brokers").asInt()).isEqualTo(1);
    assertThat(run(describe, "check %s" + racks, file("1,4", "5,1")).expect(1).out())
        .contains("rack-spread");
    assertThat(run(describe, "check %s" + racks, file("1,2", "2,1")).expect(0).out())
        .contains("uneven-topic");

    CommandResult partial = run(describe, "check %s" + RACKS, file("1,2")).expect(0);
    assertThat(flat(partial)).contains("broker 3 (down): t-1.");
    follow(describe, partial.out()).expect(0);

    String healthy = topic("t", "1,3 3,1");
    assertThat(run(healthy, "check %s" + racks, file("1,2", "5,1")).expect(1).out())
        .contains("needless-copies", "--replace-brokers");
    run(healthy, "check %s --replace-brokers 3" + racks, file("1,2", "5,1")).expect(0);
  }

  @Test
  void checkFailsAChangeOfLeadersOnlyIfItMakesThemNoMoreEven() {
    run(topic("t", "1,2 1,2"), "check %s", file("1,2", "2,1")).expect(0);
    assertThat(run(topic("t", "1,2 1,2"), "check %s", file("2,1", "2,1")).expect(1).out())
        .contains("preferred-leader-changed");
  }
}
