package kafkarf.format.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import kafkarf.app.DescribedCluster;
import kafkarf.lab.Clusters;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Seeded;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.message.InputException;
import kafkarf.model.Broker;
import kafkarf.model.ClusterState;
import kafkarf.model.Topic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Seeded
class ClusterTextTest {
  static final Path RESOURCES = Path.of("src/test/resources");

  static DescribedCluster read(String text) {
    return ClusterText.read(Input.of("in", text.getBytes(UTF_8)));
  }

  static Stream<String> names(String folder) {
    return Arrays.stream(RESOURCES.resolve(folder).toFile().list()).sorted();
  }

  private static SortedMap<String, List<Integer>> lists(
      ClusterState cluster, Predicate<Topic> which) {
    SortedMap<String, List<Integer>> lists = new TreeMap<>();
    cluster.topics().stream()
        .filter(which)
        .forEach(
            topic ->
                topic
                    .partitions()
                    .forEach(p -> lists.put(topic.idOf(p).toString(), p.replicas().toList())));
    return lists;
  }

  static Stream<String> saved() {
    return names("describe");
  }

  @ParameterizedTest
  @MethodSource("saved")
  void textAsSomebodySavedItGivesTheRightRollbackOrIsRefused(String name, @TempDir Path folder) {
    Path saved = RESOURCES.resolve("describe").resolve(name);
    JsonNode expected = CommandResult.parse(TestFiles.read(saved.resolve("expected.json")));
    CommandResult outcome =
        Tool.run(
            "plan --describe %s --broker-list 51,52,53,54,55 --all-topics --exclude-internal"
                + " --replication-factor 5 --out %s",
            saved.resolve("input"), folder.resolve("plan"));
    if (expected.get("result").asText().equals("refuse")) {
      assertThat(outcome.exit()).isIn(2, 3);
      assertThat(folder).isEmptyDirectory();
    } else {
      outcome.expect(0);
      assertThat(Tool.lists(folder.resolve("plan/rollback.json")))
          .isEqualTo(Tool.lists(saved.resolve("expected.json")));
    }
  }

  static Stream<String> captured() {
    return names("captured")
        .filter(name -> name.contains("topics-describe") || name.contains("kcat"));
  }

  @ParameterizedTest
  @MethodSource("captured")
  void theOutputOfRealToolsIsReadRightly(String name) {
    Path file = RESOURCES.resolve("captured").resolve(name);
    ClusterState cluster = ClusterText.read(Input.read(file)).cluster();
    boolean kcat = name.contains("kcat");
    assertThat(lists(cluster, topic -> true))
        .containsEntry("orders-2", List.of(4, 2, 3))
        .containsEntry("audit.log_v2-1", List.of(3, 2))
        .containsEntry("clicks-1", List.of(1));
    assertThat(cluster.brokers().ids(Broker::up))
        .isEqualTo(
            name.contains("dead") || name.contains("leaderless")
                ? List.of(1, 2, 3)
                : List.of(1, 2, 3, 4));
    assertThat(cluster.topic("orders").settings().minIsr()).isEqualTo(kcat ? 0 : 2);
    assertThat(name.contains("leaderless") && cluster.topic("solo").partition(0).hasLeader())
        .isFalse();

    CommandResult planned =
        Tool.run(
            "plan --describe %s --all-topics --replication-factor 3 --dry-run --format json", file);
    if (name.contains("mid-") && !kcat) {
      assertThat(planned.expect(3).err())
          .contains("reassignment in progress", name + ":" + (name.contains("lowering") ? 6 : 2));
    } else {
      assertThat(planned.expect(0).notices().contains("possibly-moving"))
          .isEqualTo(name.contains("mid-"));
      assertThat(planned.notices().contains("moves-unknown")).isEqualTo(kcat);
    }
  }

  static Stream<Arguments> damaged() {
    String header = "Topic: t\tPartitionCount: 2\tReplicationFactor: 2\tConfigs: \n";
    String first = header + "\tTopic: t\tPartition: 0\tLeader: 1\tReplicas: 1,2\tIsr: 1,2\n";
    String row = "\tTopic: t\tPartition: 1\tLeader: 1\t";
    return Stream.of(
        Arguments.of(first, "in:1: topic t has PartitionCount 2, but only 1 partition follows"),
        Arguments.of(first + row + "Replicas: 1,\n2\tIsr: 1,2\n", "in:3:"),
        Arguments.of(first + row + "Replicas: 1,2\tIsr: 1\n,2\n", "in:4: this looks like part of"),
        Arguments.of(
            first + row + "Replicas: 1,2\tIsr: 1\nAdding Replicas: 2\tRemoving Replicas: \n",
            "in:4: this looks like part of"),
        Arguments.of(first + row + "Replicas: 1,2\tIsr: 1\tAdding Repl\n", "unexpected text"),
        Arguments.of(first + row + "Replicas: 1,2x\tIsr: 1\n", "unexpected text"),
        Arguments.of(first + row + "Replicas: 1,4294967298\tIsr: 1\n", "too large"),
        Arguments.of(first.strip() + row + "Replicas: 1,2\tIsr: 1\n", "joined"),
        Arguments.of(first + header.replace("Count: 2", "Count: 3"), "described differently"),
        Arguments.of(first.replace(" t\t", " t;rm\t"), "not a legal topic name"),
        Arguments.of(
            first.replace("Count: 2", "Count: 1").replace("Factor: 2", "Factor: 1"),
            "no partition has that many"),
        Arguments.of(
            first.replace("Count: 2", "Count: 1")
                + "Error while executing topic command : timed out\n",
            "failed"),
        Arguments.of(
            "Proposed partition reassignment configuration\n{\"partitions\":[]}",
            "lacks its current assignment"),
        Arguments.of(
            "{\"partitions\":[{\"topic\":\"t\",\"partition\":0,\"replicas\":[1]}]}\n"
                + "{\"partitions\":[]}",
            "second JSON document"),
        Arguments.of(
            "{\"partitions\":[{\"topic\":\"t\",\"partition\":0,\"replicas\":[1],\"replicas\":[2]}]}",
            "Duplicate"),
        Arguments.of(
            "{\"partitions\":[{\"topic\":\"t\",\"partition\":0,\"replicas\":[1.5]}]}",
            "whole number"),
        Arguments.of("{\"a\":" + "[".repeat(100), "deeper than the limit"),
        Arguments.of(first + "x".repeat(Lines.MAX_LENGTH + 1), "longer than the limit"),
        Arguments.of("PK\3\4\0\0", "not text"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("damaged")
  void damagedTextIsRefusedWithItsCause(String text, String cause) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void anyMixOfEverydayDecorationsLeavesTheClusterTheSame() {
    List<UnaryOperator<String>> perLine =
        List.of(
            line -> line.replace("\t", "   "),
            line -> line.replace(" ", "\u00a0"),
            line -> "> " + line,
            line -> "kafka-1  | " + line,
            line -> "2026-01-02T03:04:05Z " + line,
            line -> "my-topic:12:" + line,
            line -> line.replace("Replicas", "\u001b[1;31mReplicas\u001b[m"),
            line -> line + " \r",
            line -> line + "\n" + line,
            line ->
                line
                    + "\n"
                    + "[2026-01-02 03:04:05,678] WARN Shrinking ISR of partition t-0"
                    + " (kafka.cluster.Partition)",
            line -> "\u200b" + line + "\n");
    for (int seed = 0; seed < 300 / Seeded.FEWER; seed++) {
      Random random = new Random(seed);
      String plain = Clusters.describe(Clusters.random(random, 6, 3, 4));
      List<String> lines = new ArrayList<>(plain.lines().toList());
      Collections.shuffle(lines, random);
      perLine.stream().filter(each -> random.nextInt(4) == 0).forEach(lines::replaceAll);
      String text =
          (random.nextBoolean() ? "\ufeff" : "")
              + "ops@host:~$ kafka-topics.sh --describe\n```text\n"
              + String.join("\n", lines)
              + "\n```\n";
      Charset charset =
          List.of(UTF_8, UTF_16LE, UTF_16BE, Charset.forName("UTF-32LE")).get(random.nextInt(4));
      assertThat(ClusterText.read(Input.of("in", text.getBytes(charset))).cluster())
          .as("seed %d", seed)
          .isEqualTo(read(plain).cluster());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "4.4.0-topics-describe-mid-reassignment.txt",
        "2.8.2-topics-describe-mid-lowering-broker-dead.txt",
        "4.4.0-kcat-L-leaderless.txt",
        "4.4.0-kcat-L-J-healthy.json"
      })
  void textCutOffAnywhereIsRefusedOrGivesWholeTopicsWithTheirTrueLists(String name) {
    String text = TestFiles.read(RESOURCES.resolve("captured").resolve(name));
    ClusterState whole = read(text).cluster();
    int refused = 0;
    for (int length = 0; length < text.length(); length++) {
      try {
        ClusterState part = read(text.substring(0, length)).cluster();
        assertThat(lists(part, topic -> true))
            .as("cut at %d", length)
            .isEqualTo(lists(whole, topic -> part.topic(topic.name()) != null));
      } catch (InputException e) {
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(text.length() * 8 / 10);
  }

  @Test
  void mangledInputIsReadOrRefusedButNeverCrashesAReader() {
    List<Path> files =
        Stream.concat(
                names("captured").map(RESOURCES.resolve("captured")::resolve),
                Stream.of(
                        "describe/generate-stdout/input",
                        "racks/csv-semicolon-crlf/input",
                        "formats/v1/snapshot.json",
                        "formats/v1/plan/run.json",
                        "formats/v2/run.json",
                        "formats/v1/state/loans.json",
                        "formats/v1/plan/plan.json")
                    .map(RESOURCES::resolve))
            .toList();
    byte[] pieces = "0123456789,:-\t\n\r {}[]\"\\=;|\u001b\u00ff".getBytes(ISO_8859_1);
    int accepted = 0;
    for (int seed = 0; seed < 1500 / Seeded.FEWER; seed++) {
      Random random = new Random(seed);
      byte[] bytes = Input.bytesOf(files.get(random.nextInt(files.size())));
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        bytes[random.nextInt(bytes.length)] = pieces[random.nextInt(pieces.length)];
      }
      accepted += ReadersFuzzer.readWithEach(bytes);
    }
    assertThat(accepted).isBetween(50, 1400);
  }

  @Test
  void jsonAsScriptsAndPeopleWriteItMeansTheSame() {
    assertThat(
            lists(
                read("{\"partitions\":[{\"topic\":\"t\",\"partition\":\"3\",\"replicas\":[2.0,1]},]}")
                    .cluster(),
                topic -> true))
        .isEqualTo(Map.of("t-3", List.of(2, 1)));
  }

  @Test
  void prettyJsonIsReadThroughAQuotationPrefix() {
    String quoted =
        """
        > ```json
        > {
        >   "partitions": [
        >     {"topic": "t", "partition": 3, "replicas": [2, 1]}
        >   ]
        > }
        > ```
        """;
    assertThat(lists(read(quoted).cluster(), topic -> true))
        .isEqualTo(Map.of("t-3", List.of(2, 1)));
  }
}
