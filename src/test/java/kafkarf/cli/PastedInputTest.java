package kafkarf.cli;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static kafkarf.lab.Clusters.topic;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Slow;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What operators really paste gets the right verdict, and a message that names the real cause. */
class PastedInputTest {
  private static final String RAISE = "plan --all-topics --replication-factor 3 --out -";
  private static final String KCAT =
      """
      Metadata for all topics (from broker 1: a:9092/1):
       3 brokers:
        broker 1 at a:9092
        broker 2 at b:9092
        broker 3 at c:9092
       1 topics:
        topic "t" with 2 partitions:
      """;

  @TempDir Path folder;

  private static CommandResult run(String describe, String line, Object... values) {
    return Tool.runWith(describe, false, Tool.words(line + " --describe -", values));
  }

  private Path file(String text) {
    return TestFiles.write(folder.resolve("file" + text.hashCode()), text);
  }

  private static String flat(CommandResult result) {
    return result.all().replaceAll("\\s+", " ");
  }

  private static List<String> lists(CommandResult plan) {
    return plan.expect(0)
        .json()
        .get("partitions")
        .valueStream()
        .map(p -> p.get("replicas").toString())
        .toList();
  }

  private static Map<String, JsonNode> audit(String describe) {
    return run(describe, "audit --format json")
        .json()
        .get("findings")
        .valueStream()
        .collect(toMap(f -> f.get("name").asText(), f -> f, (first, next) -> first));
  }

  private Path apiVersions(int... ids) {
    return file(
        IntStream.of(ids)
            .mapToObj(
                id ->
                    "h"
                        + id
                        + ":9092 (id: "
                        + id
                        + " rack: r"
                        + id
                        + ") -> (\n\tProduce(0): 0 to 9 [usable: 9]\n)\n")
            .collect(joining()));
  }

  /** Each entry is a broker, a directory, a partition and its bytes. */
  private Path logDirs(String... entries) {
    return file(
        Stream.of(entries)
            .map(
                entry ->
                    "{\"broker\":%s,\"logDirs\":[{\"logDir\":\"%s\",\"error\":null,\"partitions\":[{\"partition\":\"%s\",\"size\":%s,\"offsetLag\":0,\"isFuture\":false}]}]}"
                        .formatted((Object[]) entry.split(" ", -1)))
            .collect(joining(",", "{\"version\":1,\"brokers\":[", "]}\n")));
  }

  /** As the scripts before 2.4 print it. */
  private static String old(String text) {
    return text.replaceAll(
            "(?m)^Topic: (\\w+)\tPartitionCount: (\\d+)\tReplicationFactor: (\\d+)\tConfigs: ",
            "Topic:$1\tPartitionCount:$2\tReplicationFactor:$3\tConfigs:")
        .replace("\tElr: \tLastKnownElr: ", "");
  }

  @Test
  void aKcatRowWithAnErrorGetsNoRollback() {
    String rows =
        """
            partition 0, leader 1, replicas: 1, isrs: 1, Broker: Replica not available
            partition 1, leader 2, replicas: 2,3, isrs: 2,3
        """;
    assertThat(flat(run(KCAT + rows, RAISE).expect(2)))
        .contains("stdin:8: the row of t-0", "Replica not available");
  }

  @Test
  void kcatListsThatLookSortedAreDoubted() {
    String rows =
        """
            partition 0, leader 1, replicas: 1,2, isrs: 1,2
            partition 1, leader 3, replicas: 2,3, isrs: 2,3
        """;
    assertThat(flat(run(KCAT + rows, RAISE))).contains("no fixed order");
    assertThat(flat(run(KCAT + rows.replace("replicas: 2,3", "replicas: 3,2"), RAISE)))
        .doesNotContain("no fixed order");
  }

  @Test
  void oldTextThatLooksLikeAMoveIsDoubtedAndItsThrottleIsLeftAlone() {
    String throttle = "follower.replication.throttled.replicas=0:3,1:3";
    String moving = old(topic("t", "3,1/1 3,2/2", throttle) + topic("u", "3,1"));
    assertThat(flat(run(moving, RAISE))).contains("t-0, t-1 may be in a move");
    assertThat(audit(moving))
        .containsKey("possibly-moving")
        .doesNotContainKey("throttle-left-behind");
    assertThat(audit(old(topic("t", "3,1 3,2", throttle))))
        .containsKey("throttle-left-behind")
        .doesNotContainKey("possibly-moving");
  }

  @Test
  void aStrayReplicaIsDroppedAndNotMatched() {
    assertThat(audit(topic("t", "1,2,3 2,3,4 3,4,1,2")).get("rf-mixed").get("commands").toString())
        .contains("--replication-factor 3");
  }

  @Test
  void noChangeOfMinIsrIsAdvisedBesideAnOfflinePartition() {
    assertThat(audit(topic("t", "1,2,3 4,5,6/")).values().toString())
        .doesNotContain("--set-min-isr");
  }

  @Test
  void onlyKafkasOwnTopicsAreSaidToCarryGroupsAndTransactions() {
    assertThat(audit(topic("__vendor_canary", "1,2 2,3"))).doesNotContainKey("internal-rf");
    assertThat(audit(topic("__consumer_offsets", "1,2 2,3"))).containsKey("internal-rf");
  }

  @Test
  void offlinePartitionsAreNoSuccess() {
    assertThat(
            flat(
                run(
                        topic("t", "4/") + topic("u", "1,2,3"),
                        "plan --topic t --replication-factor 3 --out -")
                    .expect(4)))
        .contains("broker 4");
    assertThat(flat(run(topic("t", "1/ 2/"), RAISE).expect(2)))
        .contains("no partition has a leader")
        .doesNotContain("lower one");
  }

  @Test
  void aFileThatRaisesPartOfATopicFailsItsCheck() {
    Path part =
        file(
            "{\"version\":1,\"partitions\":[{\"topic\":\"t\",\"partition\":0,\"replicas\":[1,2]}]}");
    assertThat(run(topic("t", "1 2"), "check %s", part).expect(1).out()).contains("rf-mixed");
    run(topic("t", "1 2"), "check %s --ignore rf-mixed", part).expect(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{~\u00a0\"partitions\":[ENTRY]} | :2: it has the character U+00A0",
        "{\u201cpartitions\u201d:[ENTRY]} | curled quotes",
        "{'partitions':[ENTRY]} | single or curled quotes",
        "{version\":1,~\"partitions\":[ENTRY]} | :1: ",
        "{\"partitions\":[~ENTRY,~]} | :3: a comma",
        "{\"partitions\":[~{\"topic\":\"t\",\"partition\":\"0\",\"replicas\":[1]}]} | :2: a number"
            + " is in quotes",
        "{\"partitions\":[ENTRY]}~{\"partitions\":[ENTRY]} | drops part of it",
        "Current partition replica assignment~{\"partitions\":[ENTRY]}~Proposed partition"
            + " reassignment configuration~{\"partitions\":[ENTRY]} | Keep only the JSON of its"
            + " proposal"
      })
  void checkNamesWhatIsWrongWithTheJson(String json, String cause) {
    Path file =
        file(
            json.replace('~', '\n')
                .replace("ENTRY", "{\"topic\":\"t\",\"partition\":0,\"replicas\":[1,2]}"));
    assertThat(flat(run(topic("t", "1") + topic("u", "2"), "check %s", file).expect(1)))
        .contains(cause);
  }

  @Test
  void aBrokerThatOnlyAStaleIsrNamesGetsNothing() {
    CommandResult plan =
        run(
            topic("t", "1 2 3") + topic("u", "1,4"),
            "plan --topic t --replication-factor 3 --out - --racks %s",
            apiVersions(1, 2, 3));
    assertThat(lists(plan)).hasSize(3).noneMatch(list -> list.contains("4"));
    assertThat(flat(plan)).contains("The inputs disagree about broker 4");
  }

  @Test
  void brokersThatOnlyReceiveCopiesAreUpIfTheClusterListsThem() {
    String moving =
        topic("u", "1,2,3/1").replace("\tElr", "\tAdding Replicas: 2,3\tRemoving Replicas: \tElr");
    assertThat(
            lists(
                run(
                    topic("t", "1") + moving,
                    "plan --allow other-reassignments --topic t --replication-factor 3 --out -"
                        + " --racks %s",
                    apiVersions(1, 2, 3))))
        .singleElement()
        .isIn("[1,2,3]", "[1,3,2]");
  }

  @Test
  void observersAreUpAndNotLagging() {
    String observed =
        topic("u", "1,2,3/1,2").replace("\tElr: \tLastKnownElr: ", "\tOffline: \tObservers: 3");
    assertThat(audit(observed)).doesNotContainKeys("under-replicated", "dead-replica");
    assertThat(
            lists(
                run(topic("t", "1,2") + observed, "plan --topic t --replication-factor 3 --out -")))
        .containsExactly("[1,2,3]");
  }

  @Test
  void anEmptyBrokerThatListedItsLogsIsUp() {
    assertThat(
            lists(
                run(
                    topic("t", "1,2"),
                    RAISE + " --log-dirs %s",
                    logDirs("1 /d t-0 5", "2 /d t-0 5", "3 /d gone-0 0"))))
        .containsExactly("[1,2,3]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "id,host~1,a~2,b~3,c | 2 | no rack column",
        "1=10.0.0.1~2=10.0.0.2~3=10.0.0.3 | 2 | is an address",
        "1=a:9092~2=b:9092~3=c:9092 | 2 | is an address",
        "1=east~2=N/A~3=- | 2 | --disable-rack-aware",
        "1=East_1~2=east-1~3=west | 0 | differ only in case or punctuation",
        "id,rack,role~1,a,broker~2,a,broker~3,a,broker~9,b,controller | 0 | [1,2,3]"
      })
  void onlyRacksAreTakenForRacks(String table, int exit, String says) {
    assertThat(
            flat(
                run(
                        topic("t", "1,2") + topic("u", "3,2,1"),
                        RAISE + " --racks %s",
                        file(table.replace('~', '\n') + "\n"))
                    .expect(exit)))
        .contains(says);
  }

  @Test
  void aBrokerThatNoInputShowsIsTakenOnTrustAloud() {
    assertThat(flat(run(topic("t", "1,2"), RAISE + " --broker-list 1,2,33").expect(0)))
        .contains("No input shows broker 33");
  }

  @Test
  void aLaggingReplicaThatWillHoldUpTheMoveIsNamed() {
    assertThat(flat(run(topic("t", "1,2/1 2,3 3,1"), RAISE).expect(0)))
        .contains("up but out of sync: t-0.");
  }

  @Test
  void sizesThatCoverMoreOrLessThanTheTextAreReported() {
    String text = topic("t", "1,2") + topic("u", "3,2,1");
    assertThat(
            flat(
                run(
                        text,
                        RAISE + " --log-dirs %s",
                        logDirs("1 /d t-0 5", "3 /d unseen-0 7000000000"))
                    .expect(0)))
        .contains("lacks sizes for u.", "7.0 GB of unseen");
    assertThat(
            flat(run(text, RAISE + " --log-dirs %s", logDirs("1 remote://bucket t-0 5")).expect(2)))
        .contains("the size of none");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TEXT",
        "## Topic: t~TEXT~",
        "The field Replicas: shows only two of them.~"
            + "TEXT~"
            + "Is the Leader: above what you expected?",
        "QUOTED"
      })
  void ordinarySurroundingsChangeNothing(String form) {
    String text = topic("t", "1,2 2,3 3,1");
    assertThat(
            lists(
                run(
                    form.replace('~', '\n')
                        .replace("TEXT", text.stripTrailing())
                        .replace("QUOTED", text.replaceAll("(?m)^", "> ")),
                    RAISE)))
        .containsExactly("[1,2,3]", "[2,3,1]", "[3,1,2]");
  }

  @Test
  void rowsWithGapsAreAFiltersWorkOnlyWithoutAHeader() {
    String gap = topic("t", "1,2 2,3 3,1").replaceAll(".*Partition: 1.*\n", "");
    CommandResult filtered = run(gap.substring(gap.indexOf('\n') + 1), RAISE);
    assertThat(lists(filtered)).containsExactly("[1,2,3]", "[3,1,2]");
    assertThat(flat(filtered)).contains("The listing is partial");
    run(gap, RAISE).expect(2);
  }

  @Test
  void anOddRowMattersOnlyIfItsTopicIsSelected() {
    String text = topic("t", "1,2 2,3") + topic("u", "1,2/1,2,3");
    assertThat(flat(run(text, "plan --topic t --replication-factor 3 --out -").expect(0)))
        .contains("u-0");
    assertThat(flat(run(text, RAISE).expect(2)))
        .contains("stdin:5: the row of u-0", "--exclude-topic");
    run(text, RAISE + " --exclude-topic u").expect(0);
    assertThat(
            flat(run(text.replace("Isr: 2,3", "Isr: 3"), RAISE + " --exclude-topic u").expect(2)))
        .contains("leader 2 is not in its ISR");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "| partition | leader | replicas |~| 0 | 1 | 1,2 |~; kafka-topics.sh",
        "{\"version\":2,\"partitions\":{\"0\":[1,2]}}; kafka-topics.sh",
        "{\"Name\":\"t\",\"Partitions\":[{\"ID\":0,\"Replicas\":[1]}]}; kafka-topics.sh",
        "apiVersion: kafka.strimzi.io/v1~kind: KafkaTopic~spec:~  replicas: 3~; --policy"
      })
  void anotherToolsFormIsNamedAsSuch(String text, String cure) {
    assertThat(flat(run(text.replace('~', '\n'), RAISE).expect(2)))
        .contains(cure)
        .doesNotContain("cut off");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {
        "--topic aa*b*c; 2; aa.*b.*c",
        "--topic *a; 2; .*a",
        "--topic (.*a){20}b; 2; too many steps",
        "--all-topics --exclude-topic tmp.*; 0; matches no topic",
        "--all-topics --exclude-topic tmp; 2; tmp",
        "--topic (?!x)(a)\\1.*; 0; [1,2,3]"
      })
  void aPatternGetsAQuickAndTrueAnswer(String flags, int exit, String says) {
    String text = topic("a".repeat(200), "1,2") + topic("u", "3,2,1");
    assertThat(flat(run(text, "plan --replication-factor 3 --out - " + flags).expect(exit)))
        .contains(says);
  }

  @Test
  @Slow
  void aPatternThatEachNameCanAffordIsRefusedForManyTogether() {
    String plan = "plan --replication-factor 3 --out - --topic u|.*a.*a.*a.*b";
    IntFunction<String> text =
        names ->
            IntStream.range(0, names)
                .mapToObj(i -> topic("a".repeat(120) + i, "1,2"))
                .collect(Collectors.joining("", topic("u", "3,2"), ""));
    run(text.apply(1), plan).expect(0);
    assertThat(flat(run(text.apply(100), plan).expect(2))).contains("too many steps");
  }
}
