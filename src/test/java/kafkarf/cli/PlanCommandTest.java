package kafkarf.cli;

import static kafkarf.lab.Clusters.topic;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.stream.Stream;
import kafkarf.lab.Clusters;
import kafkarf.lab.CommandResult;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.model.ClusterState;
import kafkarf.model.PartitionId;
import kafkarf.store.PlanFolder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class PlanCommandTest {
  private static final String CLASSIC =
      """
      Topic:demo-topic PartitionCount:2 ReplicationFactor:1 Configs:
          Topic: demo-topic Partition: 0 Leader: 0 Replicas: 0 Isr: 0
          Topic: demo-topic Partition: 1 Leader: 1 Replicas: 1 Isr: 1
      """;
  private static final String MIXED =
      topic("orders", "1 2 3")
          + topic("orders.v2", "1,2 2,3")
          + topic("ordersXv2", "3")
          + topic("wide", "1,2,3,4")
          + topic("__consumer_offsets", "4,3,2,1");

  @TempDir Path folder;
  private Path out;

  private CommandResult plan(String describe, String flags) {
    out = folder.resolve("plans/" + (describe + flags).hashCode());
    return Tool.runWith(describe, false, Tool.words("plan --describe - --out %s " + flags, out));
  }

  private SortedMap<String, List<Integer>> planned(String describe, String flags) {
    plan(describe, flags).expect(0);
    return Tool.lists(out.resolve("reassignment.json"));
  }

  @Test
  void theClassicExampleIsRaisedRolledBackAndLowered() {
    assertThat(planned(CLASSIC, "--topic demo-topic --replication-factor 2").values())
        .containsExactly(List.of(0, 1), List.of(1, 0));
    assertThat(TestFiles.read(out.resolve("rollback.json")))
        .isEqualTo(
            """
            {"version":1,"partitions":[
            {"topic":"demo-topic","partition":0,"replicas":[0]},
            {"topic":"demo-topic","partition":1,"replicas":[1]}
            ]}
            """);
    assertThat(
            planned(topic("demo-topic", "0,1 1,0"), "--topic demo-topic --replication-factor 1")
                .values())
        .containsExactly(List.of(0), List.of(1));
    assertThat(plan(CLASSIC, "--topic demo-topic --replication-factor 3").expect(2).err())
        .contains("needs 3 brokers, but only 2 are up");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "--topic orders.v2; orders.v2", "--topic orders.v.; orders.v2 ordersXv2",
            "--topic wide --topic orders; orders wide",
        "--all-topics; orders orders.v2 ordersXv2",
            "--all-topics --lower; orders orders.v2 ordersXv2 wide",
            "--topic __consumer_offsets; __consumer_offsets",
        "--all-topics --exclude-topic orders.+; orders", "--all-topics --current-rf 2; orders.v2",
            "--topic __consumer_offsets --topic wide --exclude-internal; wide"
      })
  void selectionFlagsChooseTheTopics(String flags, String expected) {
    assertThat(
            planned(MIXED, flags + " --replication-factor 3").keySet().stream()
                .map(id -> id.substring(0, id.lastIndexOf('-')))
                .distinct())
        .containsExactly(expected.split(" ", -1));
  }

  @Test
  void topicsToMoveCountAsNamedExactly() {
    Path file =
        TestFiles.write(
            folder.resolve("move.json"), "{\"topics\":[{\"topic\":\"wide\"}],\"version\":1}");
    assertThat(planned(MIXED, "--replication-factor 3 --topics-to-move-json-file " + file))
        .containsOnlyKeys("wide-0");
  }

  @Test
  void whatIsLeftAloneIsListedWithTheReason() {
    String describe =
        MIXED
            + topic("full", "1,2,3")
            + topic("dark", "4/")
            + topic("gone", "1", "\tMarkedForDeletion: true");
    JsonNode left =
        plan(describe, "--all-topics --replication-factor 3 --format json")
            .expect(0)
            .json()
            .get("left_alone");
    assertThat(left)
        .extracting(entry -> entry.get("topic").asText() + " " + entry.get("reason").asText())
        .containsExactly(
            "__consumer_offsets internal",
            "dark leaderless",
            "full at-target",
            "gone marked-for-deletion",
            "wide above-target");
  }

  @Test
  void brokerFlagsSteerNewReplicasAndDeclareEmptyBrokers() {
    assertThat(
            planned(topic("t", "1 2"), "--all-topics --replication-factor 2 --broker-list 7")
                .values())
        .containsExactly(List.of(1, 7), List.of(2, 7));
    assertThat(
            planned(
                    topic("t", "1,2,3 1,2,3"),
                    "--topic t --replication-factor 2 --exclude-brokers 2 --racks 1:a,2:b,3:a")
                .values())
        .containsOnly(List.of(1, 3));
  }

  @Test
  void aBrokerInNoIsrGetsNothingAndIsDroppedFirst() {
    String describe = topic("t", "3,1,2/1,2 1 2");
    assertThat(planned(describe, "--topic t --replication-factor 2 --racks 1:a,2:a,3:b").values())
        .containsExactly(List.of(1, 2), List.of(1, 2), List.of(2, 1));
  }

  @Test
  void aChainOfTwoSwapsEvensWhatNoSingleSwapCan() {
    assertThat(
            planned(topic("t", "4,1,2 4,2,3 4,1,5 4,5"), "--topic t --replication-factor 2")
                .values())
        .containsExactly(List.of(4, 2), List.of(4, 3), List.of(4, 1));
  }

  @Test
  void everySecondCopyComesBeforeAnyThird() {
    plan(topic("a", "1,2 2,3") + topic("b", "1 3"), "--all-topics --replication-factor 3 --step")
        .expect(0);
    assertThat(Tool.lists(out.resolve("stages/001.json")))
        .containsOnlyKeys("b-0", "b-1")
        .allSatisfy((id, list) -> assertThat(list).hasSize(2));
    assertThat(Tool.lists(out.resolve("stages/002.json")))
        .isEqualTo(Tool.lists(out.resolve("reassignment.json")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "--all-topics --replication-factor 0; at least 1",
        "--all-topics --replication-factor 5; only 4 are up",
        "--replication-factor 3; no topics were chosen",
        "--topic ordrs --replication-factor 3; Did you mean orders",
        "--topic *x --replication-factor 3; regular expression",
        "--all-topics --exclude-topic wied --replication-factor 3; Did you mean wide",
        "--all-topics --replication-factor 3 --exclude-brokers 9; has no broker 9",
        "--all-topics --replication-factor 3 --broker-list 1; cannot reach 3 replicas",
        "--all-topics --replication-factor 3 --racks 1:a,2:b; rack of brokers 3, 4 is unknown",
        "--all-topics --replication-factor 3 --balance bytes; needs partition sizes",
        "--all-topics --replication-factor 3 --stage-bytes 1GB; needs partition sizes",
        "--all-topics --replication-factor 3 --fix-racks; needs racks",
        "--all-topics --replication-factor 3 --allow all; not a guard that can be lifted",
        "--all-topcs --replication-factor 3; Did you mean --all-topics",
        "--all-topics --replication-facter 3; Did you mean --replication-factor",
        "--all-topics; Use --replication-factor N",
        "--all-topics --replication-factor 3 --timeout 1m30; not a duration",
        "--all-topics --replication-factor 3 --racks samples/describe.txt; Pass it to --describe",
        "--all-topics --replication-factor 3 --racks missing.csv; no such file"
      })
  void badInputNamesItsCauseAndWritesNothing(String flags, String cause) {
    CommandResult outcome = plan(MIXED, flags).expect(2);
    assertThat(outcome.err())
        .startsWith("error: ")
        .contains(cause)
        .doesNotContain("\tat ")
        .hasLineCount(2);
    assertThat(outcome.out()).isEmpty();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aFolderThatCannotBeWrittenIsBadInput() {
    Path file = TestFiles.write(folder.resolve("file"), "mine");
    assertThat(
            Tool.runWith(
                    MIXED,
                    false,
                    Tool.words(
                        "plan --describe - --all-topics --replication-factor 3 --out %s",
                        file.resolve("plan")))
                .expect(2)
                .err())
        .contains("cannot write the plan folder");
    assertThat(TestFiles.contents(folder)).isEqualTo(Map.of("file", "mine"));
  }

  static Stream<Arguments> guards() {
    String moving =
        "Topic: m\tPartition: 0\tLeader: 1\tReplicas: 1,2\tIsr: 1\tAdding Replicas: 2\tRemoving"
            + " Replicas: \n";
    return Stream.of(
        Arguments.of("below-min-isr", topic("t", "1,2,3", "min.insync.replicas=3")),
        Arguments.of("below-min-isr", topic("t", "1,2,3/1 1,2,3", "min.insync.replicas=2")),
        Arguments.of(
            "managed-placement",
            topic("t", "1 2", "confluent.placement.constraints={\"version\":1}")),
        Arguments.of("other-reassignments", topic("t", "1 2") + moving));
  }

  @ParameterizedTest
  @MethodSource("guards")
  void aGuardRefusesUntilItIsLiftedByName(String guard, String describe) {
    assertThat(plan(describe, "--topic t --replication-factor 2 --allow disk").expect(3).err())
        .contains("refused by the " + guard, "--allow " + guard, "-0 ");
    assertThat(folder).isEmptyDirectory();
    CommandResult allowed =
        plan(describe, "--topic t --replication-factor 2 --format json --allow " + guard).expect(0);
    assertThat(allowed.notice("guard-lifted")).contains(guard);
    assertThat(allowed.out()).contains("--allow " + guard);
  }

  @Test
  void aWriteOutageOnlyWarnsSinceTheRunHoldsMinIsr() {
    CommandResult outcome =
        plan(topic("t", "1 2 3", ""), "--topic t --replication-factor 3 --min-isr 2 --format json")
            .expect(0);
    assertThat(outcome.notices()).contains("write-outage");
    assertThat(outcome.out()).doesNotContain("--hold-min-isr");
  }

  @Test
  void shuffledInputGivesTheSameBytes() {
    for (int seed = 0; seed < 15; seed++) {
      Random random = new Random(seed);
      ClusterState cluster = Clusters.random(random, 8, 12, 20);
      List<String> lines = new ArrayList<>(Clusters.describe(cluster).lines().toList());
      List<String> racks =
          new ArrayList<>(
              cluster.brokers().all().stream().map(b -> b.id() + ":" + b.rack()).toList());
      String flags = "--all-topics --lower --replication-factor 3 --stage-partitions 30 --racks ";
      plan(String.join("\n", lines), flags + String.join(",", racks)).expect(0);
      var first = TestFiles.contents(out);
      Collections.shuffle(lines, random);
      Collections.shuffle(racks, random);
      plan(String.join("\n", lines), flags + String.join(",", racks)).expect(0);
      assertThat(TestFiles.contents(out)).isEqualTo(first);
      Tool.lists(out.resolve("rollback.json"))
          .forEach(
              (id, list) ->
                  assertThat(
                          cluster
                              .partition(
                                  new PartitionId(
                                      id.split("-", -1)[0], Integer.parseInt(id.split("-", -1)[1])))
                              .replicas()
                              .toList())
                      .isEqualTo(list));
    }
  }

  @Test
  void theSamePlanIsSuccessAndADifferentOneNeverReplacesIt() {
    plan(MIXED, "--all-topics --replication-factor 3").expect(0);
    var before = TestFiles.contents(folder);
    assertThat(plan(MIXED, "--all-topics --replication-factor 3").expect(0).out())
        .contains("already in");
    assertThat(
            Tool.runWith(
                    MIXED,
                    false,
                    Tool.words(
                        "plan --describe - --all-topics --replication-factor 4 --out %s", out))
                .expect(2)
                .err())
        .contains("different plan");
    assertThat(TestFiles.contents(folder)).isEqualTo(before);
  }

  @Test
  void withNothingToChangeThereIsOnlyPlanJson() {
    assertThat(plan(MIXED, "--topic wide --replication-factor 4").expect(0).out())
        .contains("nothing to change");
    assertThat(TestFiles.contents(out)).containsOnlyKeys("plan.json");
  }

  @Test
  void aProcedureOfTwoHundredStagesGivesItsCommandsOnce() {
    plan(topic("t", "1 2 ".repeat(100)), "--topic t --replication-factor 2 --stage-partitions 1")
        .expect(0);
    assertThat(TestFiles.read(out.resolve("STOCK-TOOLS.md")))
        .contains("| 200 | 1 |")
        .containsOnlyOnce("stock-tools.sh start");
  }

  @Test
  void aDashPrintsOnlyTheReassignment() {
    assertThat(
            Tool.runWith(
                    CLASSIC,
                    false,
                    Tool.words("plan --describe - --all-topics --replication-factor 2 --out -"))
                .expect(0)
                .json()
                .get("partitions"))
        .hasSize(2);
  }

  @Test
  void aRackNameStaysTextOnTheScreenAndInTheReport() {
    CommandResult outcome =
        plan(CLASSIC, "--all-topics --replication-factor 2 --racks 0:\u001b[2Ja,1:<b>|`x`");
    assertThat(outcome.expect(0).all()).doesNotContain("\u001b");
    assertThat(Tool.run("report %s", out).expect(0).out())
        .contains("\\<b\\>\\|\\`x\\`")
        .doesNotContain("\u001b");
  }

  @Test
  void theFiguresAreThoseOfThePlan() {
    JsonNode figures =
        plan(
                topic("t", "1 2 3 4", "min.insync.replicas=2"),
                "--topic t --replication-factor 3 --racks 1:a,2:a,3:b,4:b --format json")
            .expect(0)
            .json()
            .get("figures");
    assertThat(figures.get("replicas_to_copy").asInt()).isEqualTo(8);
    assertThat(figures.get("survives_before").toString())
        .isEqualTo("{\"brokers\":0,\"brokers_acks_all\":0,\"racks\":0,\"racks_acks_all\":0}");
    assertThat(figures.get("survives_after").toString())
        .isEqualTo("{\"brokers\":2,\"brokers_acks_all\":1,\"racks\":1,\"racks_acks_all\":0}");
  }

  @Test
  void planningAgainWithMinIsrPutsTheHoldIntoTheRunbookAndKeepsAnOperatorsEdits() {
    String line = "plan --describe - --all-topics --replication-factor 2 --out %s";
    Path runbook = folder.resolve("RUNBOOK.md");
    Tool.runWith(CLASSIC, false, Tool.words(line, folder)).expect(0);
    String edited = TestFiles.read(runbook) + "Approved.\n";
    assertThat(edited).doesNotContain("is lowered during the copy");
    TestFiles.write(runbook, edited);
    Tool.runWith(CLASSIC, false, Tool.words(line, folder)).expect(0);
    assertThat(TestFiles.read(runbook)).isEqualTo(edited);

    assertThat(
            Tool.runWith(CLASSIC, false, Tool.words(line + " --min-isr 2", folder)).expect(0).err())
        .contains("written anew", "RUNBOOK.edited-1.md");
    assertThat(TestFiles.read(folder.resolve("RUNBOOK.edited-1.md"))).isEqualTo(edited);
    assertThat(TestFiles.read(runbook)).contains("is lowered during the copy");
    assertThat(TestFiles.read(folder.resolve("min-isr-holds.txt"))).contains("001 demo-topic 1");
    assertThat(PlanFolder.load(folder).topics().get("demo-topic").minIsr()).isEqualTo(2);

    var informed = TestFiles.contents(folder);
    assertThat(Tool.runWith(CLASSIC, false, Tool.words(line, folder)).expect(0).err())
        .contains("keeps that runbook");
    assertThat(TestFiles.contents(folder)).isEqualTo(informed);
  }
}
