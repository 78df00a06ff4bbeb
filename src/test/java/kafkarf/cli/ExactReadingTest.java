package kafkarf.cli;

import static java.util.stream.Collectors.joining;
import static kafkarf.lab.Clusters.topic;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import kafkarf.lab.Advised;
import kafkarf.lab.CommandResult;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A policy or a paste is read exactly, or refused with its cause. */
class ExactReadingTest {
  private static final String TOPIC = "apiVersion: kafka.strimzi.io/v1|kind: KafkaTopic|";
  private static final String ORDERS = TOPIC + "metadata: {name: orders}|spec: {replicas: 3}";

  @TempDir Path folder;
  private String describe = topic("orders", "1 2") + topic("scans", "1,2,3");

  private Path file(String name, String lines) {
    return TestFiles.write(folder.resolve(name), lines.replace('|', '\n'));
  }

  private CommandResult run(String line, Object... values) {
    return Tool.runWith(describe, false, Tool.words(line + " --describe -", values));
  }

  private JsonNode minIsr() {
    return run("audit --format json --fail-on never").expect(0).json().at("/topics/0/min_isr");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "kustomization.yaml; resources: [a.yaml]; kubectl kustomize",
        "patch.yaml; - {op: replace, path: /spec/replicas, value: 1}; kubectl kustomize",
        "b.yaml; {{- range .Values.topics }}|kind: KafkaTopic; helm template",
        "b.yaml; " + TOPIC + "metadata: {name: b}|spec:|  replicas: ${RF}; not been rendered",
        "b.yaml; kind: Template|objects: [{kind: KafkaTopic, spec: {replicas: 1}}]; inside a"
            + " Template",
        "b.yaml; apiVersion: platform.confluent.io/v1beta1|kind: KafkaTopic; platform.confluent.io",
        "b.yaml; " + TOPIC + "metadata: {name: b}|spec: {config: [a: 1]}; config needs keys",
        "b.yaml; "
            + TOPIC
            + "metadata: {name: b, labels: {strimzi.io/cluster: x}}|---|"
            + TOPIC
            + "metadata: {name: c, labels: {strimzi.io/cluster: y}}; several clusters: x, y"
      })
  void aFolderIsRefusedForWhatCannotBeReadExactly(String name, String text, String cause) {
    file("a.yaml", ORDERS);
    file(name, text);
    assertThat(run("audit --policy %s", folder).expect(2).err()).contains(name, cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "b.yaml; kind: Role|rules: [{verbs: [get]}]; Skipped in the policy: kind Role",
        "b.yaml; kind: PrometheusRule|spec: {summary: '{{ $value }}'}; kind PrometheusRule",
        "b.yaml.j2; anything; Skipped in the policy: b.yaml.j2",
        "b.yaml; "
            + TOPIC
            + "metadata: {name: scans, annotations: {strimzi.io/managed: 'false'}}|spec: {replicas:"
            + " 1}; scans (not managed)",
        "b.yaml; "
            + TOPIC
            + "metadata: {name: scans}|config: {min.insync.replicas: 2}; 'config' is outside spec",
        "b.yaml; "
            + TOPIC
            + "metadata: {name: scans}|spec: {config: {min.insync.replica: 2}}; Did you mean"
            + " min.insync.replicas",
        "b.yaml; " + TOPIC + "metadata: {name: scans}|Spec: {replicas: 2}; 'Spec' is outside spec",
        "b.yaml; " + TOPIC + "metadata: {name: scans, spec: {replicas: 2}}; 'spec' is outside spec",
        "b.yaml; "
            + TOPIC
            + "metadata: {name: scans}|spec: {config: {replication.factor: 2}}; is spec.replicas",
        "b.yaml; "
            + TOPIC
            + "metadata: {name: scans, namespace: a}|---|"
            + TOPIC
            + "metadata: {name: scans, namespace: b}; several namespaces: a, b",
        "b.yaml; "
            + TOPIC
            + "metadata: {name: scans}|a: 1|b: 1|c: 1|d: 1|e: 1|f: 1|g: 1|h: 1|i: 1|j: 1|k: 1|l: 1;"
            + " has 2 more of these",
        "b.yaml; "
            + TOPIC
            + "metadata: {name: scnas}|spec: {replicas: 2}; Did you mean scans for scnas",
        "b.yaml; "
            + TOPIC
            + "metadata: {name: scans}|spec: {replicas: 3, config: {min.insync.replicas: 4}}; above"
            + " its replicas"
      })
  void whatIsSkippedOrDoubtfulIsNamedAndTheRestIsPlanned(String name, String text, String warning) {
    file("a.yaml", ORDERS);
    file(name, text);
    CommandResult plan = run("plan --policy %s --lower --dry-run --format json", folder).expect(0);
    assertThat(plan.err()).contains(warning);
    assertThat(plan.json().get("topics").findValuesAsText("name")).containsExactly("orders");
    assertThat(run("audit --policy %s", folder).expect(1).all()).contains(warning);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "version: 1|rules: [{topics: ['$PREFIX.*', orders], min-isr: 1}]; not been rendered",
        "version: 1|rules: [{topics: ['$(ENV)-a', orders], min-isr: 1}]; not been rendered",
        "```yaml|version: 1|rules: [{topics: [orders], min-isr: 1}]|```; Markdown fence",
        "Kind: KafkaTopic|metadata: {name: orders}|spec: {replicas: 3}; missing or misspelt"
      })
  void aFileIsRefusedWithTheLikeliestCause(String text, String cause) {
    assertThat(run("audit --policy %s", file("p.yaml", text)).expect(2).err()).contains(cause);
  }

  @Test
  void aPolicyMayBeJsonWithTabsButNotATable() {
    Path json =
        file(
            "p.json",
            "{|\t\"version\": 1,|\t\"rules\": [{\"topics\": [\"orders\", \"sacns\"],"
                + " \"replication-factor\": 3}]|}");
    assertThat(run("plan --policy %s --dry-run", json).expect(0).all())
        .contains("1 -> 3", "Did you mean scans");
    assertThat(
            run("audit --policy %s", file("t.txt", "NAME    CLUSTER  READY|orders  main     True"))
                .expect(2)
                .err())
        .contains("-o yaml");
  }

  @Test
  void workOnPatternsIsBoundedAsAWhole() {
    String aliased =
        "version: 1|rules:|- {min-isr: 1, topics: &all ["
            + "a.*,".repeat(2000)
            + "]}|"
            + "- {min-isr: 1, topics: *all}|".repeat(999);
    assertThat(run("audit --policy %s", file("a.yaml", aliased)).expect(2).err())
        .contains("counting what aliases repeat");
    assertThat(
            run("audit --policy %s", file("b.yaml", "version: " + "1".repeat(2 << 20)))
                .expect(2)
                .err())
        .contains("longer than the limit");
  }

  @Test
  void aLogIsRefusedByItsStartOrAtLastByItsNoise() {
    String log = ("x".repeat(4000) + "\n").repeat(2200);
    assertThat(Tool.run("audit --describe %s", file("a.log", log)).expect(2).err())
        .contains("its first 4 MiB show no topics");
    assertThat(run("audit --policy %s", file("b.log", log + log)).expect(2).err())
        .contains("16 MiB");
    describe += log;
    assertThat(run("audit").expect(2).err()).contains("8 MiB of it are no describe output");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.b=c,\nmin.insync.replicas=2",
        "min.insync.repl\nicas=2,a.b=c",
        "\n> a.b=c,min.insync.replicas=\n\n> 2"
      })
  void aWrappedHeaderKeepsItsMinIsr(String configs) {
    describe = topic("t", "1,2,3", configs);
    assertThat(minIsr().asInt()).isEqualTo(2);
  }

  @Test
  void anInheritedMinIsrIsReadFromTheConfigsJoinedToTheText() {
    String configs =
        "All configs for %s are:\n"
            + "  min.insync.replicas=2 sensitive=false"
            + " synonyms={STATIC_BROKER_CONFIG:min.insync.replicas=2,"
            + " DEFAULT_CONFIG:min.insync.replicas=1}\n";
    for (String text :
        List.of(
            topic("t", "1,2,3", "") + configs.formatted("topic t"),
            configs.formatted("broker 1") + topic("t", "1,2,3", ""))) {
      describe = text;
      assertThat(minIsr().asInt()).isEqualTo(2);
    }
    describe =
        topic("t", "1,2,3", "")
            + configs.formatted("broker 1").replace("=2", "=10")
            + configs.formatted("broker 2");
    assertThat(minIsr().asInt()).isEqualTo(10);
    describe = topic("t", "1,2,3") + configs.formatted("topic t");
    assertThat(run("audit").expect(2).err()).contains("contradicts itself");
  }

  @Test
  void proseQuotedRacksAndAWholeProposalAreReadAsMeant() {
    describe = "Wanted: Replicas: 3\n" + topic("t", "1,2 3,4") + "Approved, Replicas: 3. Thanks!\n";
    String racks = " --racks " + file("racks.yaml", "1: west|2: 'west'|3: east|4: 'east'");
    assertThat(run("plan --fix-racks --dry-run" + racks).expect(0).out())
        .containsPattern("Replicas to copy +2\n")
        .contains("2 racks");

    Path repair = TestFiles.reassignment(folder, "t", "1,4 3,2");
    assertThat(run("check %s" + racks, repair).expect(0).out())
        .containsPattern("Replicas to copy +2 +2\n");
    Path generated =
        file(
            "generated.txt",
            "Current partition replica assignment|"
                + TestFiles.read(TestFiles.reassignment(folder, "t", "1,2 3,4"))
                + "|Proposed partition reassignment configuration|"
                + TestFiles.read(repair));
    assertThat(run("audit --after %s" + racks, generated).expect(0).out())
        .contains("The plan mends: shared-rack");
    assertThat(run("audit --racks %s", file("empty.csv", "id,rack|1,|2,|3,|4,")).expect(2).err())
        .contains("rack column is empty");
  }

  @Test
  void aBrokerThatAnsweredIsUpThoughItIsInNoIsr() {
    describe = topic("t", "1,2,3/1,2");
    Path listed =
        file(
            "brokers.txt",
            IntStream.of(1, 2, 3)
                .mapToObj(id -> "k:9092 (id: %d rack: r%1$d) -> (|)|".formatted(id))
                .collect(joining()));
    assertThat(run("audit --racks %s", listed).out())
        .contains("under-replicated")
        .doesNotContain("dead-replica");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--exclude-brokers 3", "--broker-list 1,2,4"})
  void aFlagThatDoesNothingNamesTheOneThatDoes(String flag) {
    describe = topic("t", "1,2,3 4,1,2");
    String advised =
        Advised.in(run("plan --topic t --rf 3 --dry-run " + flag).expect(0).out()).get(0);
    assertThat(
            run(advised.substring("kafka-rf ".length()).replace(" --describe -", "") + " --dry-run")
                .expect(0)
                .out())
        .contains("Leaving broker 3: 1 replica");
  }

  @Test
  void aDisklessTopicIsLeftAloneAndObserversAreNotCalledLost() {
    describe =
        topic("t", "1", "diskless.enable=true")
            + topic("u", "1,2,3", "min.insync.replicas=2,confluent.placement.constraints={}");
    assertThat(run("plan --topic t --rf 3 --dry-run").expect(0).out())
        .contains("diskless, so there is nothing to copy");
    CommandResult audit = run("audit --format json --lose-brokers 1,2").expect(0);
    assertThat(audit.err()).contains("Diskless, and so left out: t", "Observers are not counted");
    assertThat(audit.json().at("/what_if/below_min_isr")).isEmpty();
  }
}
