package kafkarf.cli;

import static kafkarf.lab.Clusters.topic;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.function.Function;
import kafkarf.lab.CommandResult;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs that look like something else, and faults that must not be blamed on the wrong thing. */
class MisleadingInputTest {
  private static final String OLD_BROKERS =
      topic("t", "1,2,3 2,3,1 3,1,2", "min.insync.replicas=2");

  @TempDir Path folder;

  private Path file(String name, String text) {
    return TestFiles.write(folder.resolve(name), text);
  }

  private CommandResult run(String describe, String line, Object... values) {
    return Tool.runWith(describe, false, Tool.words(line + " --describe - --format json", values));
  }

  private static String entry(String topic, int partition, String rest) {
    return "{\"topic\":\"%s\",\"partition\":%s,\"replicas\":%s}".formatted(topic, partition, rest);
  }

  private static String reassignment(String... entries) {
    return "{\"version\":1,\"partitions\":[" + String.join(",", entries) + "]}";
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"[2,1,1] | invalid-file", "[] | invalid-file", "[2,1,9] | unknown-broker"})
  void aFaultyEntryIsNotAlsoTakenForAMissingOne(String faulty, String finding) {
    Path raise =
        file(
            "raise.json",
            reassignment(
                entry("t", 0, "[1,2,3]"), entry("t", 1, faulty), entry("t", 2, "[3,1,2]")));
    String describe = topic("t", "1 2 3", "min.insync.replicas=1");
    assertThat(
            run(describe, "check %s", raise)
                .expect(1)
                .json()
                .get("findings")
                .findValuesAsText("name"))
        .contains(finding)
        .doesNotContain("rf-mixed");
    assertThat(Tool.runWith(describe, false, Tool.words("check %s --describe -", raise)).out())
        .contains("of the 3 ");
  }

  @ParameterizedTest
  @CsvSource({
    "--replace-brokers, 0",
    "--rf 4 --all-topics --exclude-brokers, 0",
    "--rf 4 --all-topics --demote-brokers, 2"
  })
  void onlyABrokerThatMayGetReplicasNeedsARack(String flags, int exit) {
    CommandResult result =
        run(OLD_BROKERS, "plan --dry-run --racks 4:a,5:b,6:c " + flags + " 1,2,3").expect(exit);
    assertThat(result.notices().contains("racks-unknown")).isEqualTo(exit == 0);
  }

  @Test
  void aFileThatLeavesTheBrokersWithoutARackIsJudged() {
    Path move =
        file(
            "move.json",
            reassignment(
                entry("t", 0, "[4,5,6]"), entry("t", 1, "[5,6,4]"), entry("t", 2, "[6,4,5]")));
    run(OLD_BROKERS, "check %s --racks 4:a,5:b,6:c", move).expect(0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--rebalance --broker-list 4,5,6",
        "--rf 4 --broker-list 4,5,6",
        "--rf 3 --exclude-brokers 1,2,3"
      })
  void replicasThatStayOutsideTheChosenBrokersAreNamed(String flags) {
    CommandResult result =
        run(OLD_BROKERS, "plan --dry-run --all-topics --racks 1:a,2:b,3:c,4:a,5:b,6:c " + flags)
            .expect(0);
    assertThat(result.notice("replicas-stay")).contains("--replace-brokers");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{apiVersion: kafka.jikkou.io/v1beta2, kind: KafkaTopicList, items: [{metadata: {name: t},"
            + " spec: {configs: {}}}]} | jikkou",
        "{topics: {t: {replication: 3}}} | Strimzi",
        "Name: t\\n"
            + "API Version: kafka.strimzi.io/v1beta2\\n"
            + "Kind: KafkaTopic\\n"
            + "Name: u | kubectl get kafkatopics -o yaml"
      })
  void anotherToolsFileIsNotCalledMisspelt(String policy, String named) {
    assertThat(
            run(OLD_BROKERS, "audit --policy %s", file("p.yaml", policy.replace("\\n", "\n")))
                .expect(2)
                .err())
        .contains(named)
        .doesNotContain("unknown");
  }

  @ParameterizedTest
  @ValueSource(strings = {"isrs", "originating_broker", "kafka-rf-snapshot", "kind-KafkaTopic"})
  void aTopicsNameDoesNotDecideWhatFormAFileIsIn(String name) {
    assertThat(
            run(reassignment(entry(name, 0, "[1,2]")), "audit")
                .expect(0)
                .json()
                .at("/topics/0/name")
                .asText())
        .isEqualTo(name);
  }

  @Test
  void aFilesNameDoesNotDecideWhatIsWrongWithIt() {
    Function<String, JsonNode> why =
        name ->
            run(OLD_BROKERS, "check %s", file(name, "{\"version\":1}"))
                .expect(1)
                .json()
                .at("/findings/0/why");
    assertThat(why.apply("drop-observers.json")).isEqualTo(why.apply("move.json"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"[NaN]", "[+1]", "[01]", "[1] /* one */", "[1.]", "[.5]", "[Infinity]"})
  void theParsersOwnAdviceIsNotPassedOn(String list) {
    assertThat(run(reassignment(entry("t", 0, list)), "audit").expect(2).all())
        .doesNotContainIgnoringCase("feature", "enable");
  }

  @Test
  void aReportReplacesOnlyAReportAndItsFormFollowsItsName() {
    Path plan = folder.resolve("plan");
    run(OLD_BROKERS, "plan --all-topics --rf 2 --lower --out %s", plan).expect(0);
    Path job = file("job.yaml", "name: \"kafka-rf-report\"\n");
    Tool.run("report %s --out %s", plan, job).expect(2);
    assertThat(job).hasContent("name: \"kafka-rf-report\"");
    Path json = folder.resolve("r.json");
    Tool.run("report %s --out %s", plan, json).expect(0);
    Tool.run("report %s --out %s", plan, json).expect(0);
    assertThat(CommandResult.parse(TestFiles.read(json)).get("format").asText())
        .isEqualTo("kafka-rf-report");
  }
}
