package kafkarf.cli;

import static java.util.stream.Collectors.joining;
import static kafkarf.lab.Clusters.topic;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kafkarf.lab.CommandResult;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.model.Plan;
import kafkarf.store.PlanFolder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Policies and changes of min ISR, as plan and audit see them in text. */
class PolicyCommandTest {
  private static final String RACKS = " --racks 1:a,2:b,3:c";
  private static final String MIXED =
      topic("legacy-a", "1")
          + topic("logs-a", "1,2,3", "min.insync.replicas=3")
          + topic("orders", "1 2")
          + topic("fine", "1,2,3");

  @TempDir Path folder;
  private Path out;
  private int plans;

  private CommandResult run(String describe, String line, Object... values) {
    return Tool.runWith(describe, false, Tool.words(line + " --describe -" + RACKS, values));
  }

  private CommandResult plan(String describe, String flags, Object... values) {
    out = folder.resolve("plan" + plans++);
    return run(describe, "plan --out " + out + " " + flags, values);
  }

  private Path policy(String text) {
    return TestFiles.write(folder.resolve("policy.yaml"), text);
  }

  private Path sample() {
    return policy(TestFiles.read(Path.of("samples/policy.yaml")));
  }

  private static String flat(CommandResult result) {
    return result.all().replaceAll("\\s+", " ");
  }

  private void follow(String describe, String output) {
    String line =
        output.substring(output.indexOf("kafka-rf plan ")).lines().findFirst().orElseThrow();
    plan(describe, line.replace("kafka-rf plan --describe -" + RACKS, "")).expect(0);
  }

  /** Each changed topic with its new factor, and then the new min ISRs. */
  private String changes() {
    Plan plan = PlanFolder.load(out);
    return plan.moves().stream().map(m -> m.id().topic() + "=" + m.to().size()).distinct().toList()
        + " "
        + plan.minIsrTargets();
  }

  @Test
  void theFactorAndMinIsrChangeTogetherAndEveryFigureCountsBoth() {
    assertThat(
            flat(
                plan(topic("t", "1 2"), "--all-topics --replication-factor 3 --set-min-isr 2")
                    .expect(0)))
        .contains(
            "Replication factor 3 with min ISR 2: 2 partitions",
            "Min ISR 1 -> 2 for t",
            "Broker losses survived 0 -> 2; with acks=all 0 -> 1")
        .doesNotContain("--hold-min-isr");
    assertThat(TestFiles.read(out.resolve("min-isr-changes.txt"))).isEqualTo("t 1 2\n");
    assertThat(CommandResult.parse(TestFiles.read(out.resolve("plan.json"))).get("version").asInt())
        .isEqualTo(2);
    assertThat(run(topic("t", "1 2"), "audit --fail-on warning --after %s", out).expect(0).out())
        .contains("No findings");
  }

  @Test
  void minIsrAloneIsAPlanAndIsLoweredOnlyWhenThatIsMeant() {
    assertThat(flat(plan(MIXED, "--topic fine|logs-a --set-min-isr 2").expect(0)))
        .contains(
            "Min ISR 2: 1 topic",
            "with acks=all 2 -> 1",
            "logs-a is left alone",
            "--lower",
            "kafka-rf execute");
    assertThat(changes()).isEqualTo("[] {fine=2}");
    plan(MIXED, "--topic logs-a --replication-factor 2").expect(3);
    plan(MIXED, "--topic logs-a --replication-factor 2 --set-min-isr 1").expect(0);
    assertThat(changes()).isEqualTo("[logs-a=2] {logs-a=1}");
    assertThat(plan(MIXED, "--topic fine --set-min-isr 1").expect(0).out())
        .contains("nothing to change");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "--all-topics --set-min-isr 2; above the replication factor of legacy-a, which is 1",
        "--all-topics --replication-factor 2 --set-min-isr 3; above the replication factor of 2",
        "--set-min-isr 2; no topics were chosen",
        "--policy samples/policy.yaml --replication-factor 3; does not go with"
      })
  void aChangeThatCannotBeIsRefusedAndWritesNothing(String flags, String message) {
    assertThat(flat(plan(MIXED, flags).expect(2))).contains(message);
    assertThat(out).doesNotExist();
  }

  @Test
  void halfOfAPlanIsNeverPrintedAndAnOfflinePartitionKeepsMinIsrWhereItIs() {
    assertThat(
            run(MIXED, "plan --topic orders --replication-factor 3 --set-min-isr 2 --out -")
                .expect(2)
                .out())
        .isEmpty();
    assertThat(
            flat(
                plan(topic("t", "1,2 3/"), "--all-topics --replication-factor 2 --set-min-isr 2")
                    .expect(4)))
        .contains("nothing can be changed now", "min.insync.replicas of t is left alone");
  }

  @Test
  void theFirstRuleDecidesAndAPolicyLowersOnlyWhenTold() {
    plan(MIXED, "--policy %s", sample()).expect(0);
    assertThat(changes()).isEqualTo("[orders=3] {fine=2, orders=2}");
    plan(MIXED, "--policy %s --topic logs-a --topic legacy-a", sample()).expect(0);
    assertThat(changes()).isEqualTo("[] {}");
    plan(MIXED, "--policy %s --lower --exclude-topic fine", sample()).expect(0);
    assertThat(changes()).isEqualTo("[logs-a=2, orders=3] {logs-a=1, orders=2}");
  }

  @Test
  void auditHasNoOpinionBesideThePolicy() {
    JsonNode findings =
        run(MIXED, "audit --format json --policy %s", sample()).expect(1).json().get("findings");
    assertThat(findings.findValuesAsText("name")).containsOnly("off-policy");
    plan(MIXED, "--policy %s --lower", sample()).expect(0);
    assertThat(
            run(MIXED, "audit --format json --policy %s --after %s", sample(), out)
                .expect(0)
                .json()
                .get("findings"))
        .isEmpty();
  }

  @Test
  void auditAdvisesNoPlanThatWouldBeRefusedOrWouldLowerAnInternalTopicUnasked() {
    String rules = "version: 1\nrules: [{topics: ['%s'], replication-factor: %s}]";
    assertThat(
            flat(run(MIXED, "audit --policy %s", policy(rules.formatted("logs-a", 2))).expect(1)))
        .contains("below-min-isr")
        .doesNotContain("$ kafka-rf");
    assertThat(flat(run(MIXED, "audit --policy %s", policy(rules.formatted("fine", 4))).expect(1)))
        .contains("needs 4 brokers")
        .doesNotContain("$ kafka-rf");
    String internal = topic("__consumer_offsets", "1,2,3");
    assertThat(flat(run(internal, "audit --policy %s", policy(rules.formatted(".*", 2))).expect(1)))
        .contains("lowered only by a rule that has its exact name")
        .doesNotContain("$ kafka-rf");
    follow(
        internal,
        run(internal, "audit --policy %s", policy(rules.formatted("__consumer_offsets", 2))).out());
    assertThat(changes()).isEqualTo("[__consumer_offsets=2] {}");
  }

  @Test
  void aPolicyThatCouldNotBeCheckedIsAFinding() {
    String rules = "version: 1\nrules: [{topics: [%s], min-isr: 1}]";
    String audit = "audit --fail-on warning --policy %s";
    assertThat(run(topic("t", "1", ""), audit, policy(rules.formatted("t"))).expect(1).out())
        .contains("warning min-isr-unknown");
    assertThat(run(MIXED, audit, policy(rules.formatted("ordrs"))).expect(1).out())
        .contains("covers none");
  }

  @Test
  void adviceOnMinIsrIsAPlanThatChangesThoseTopicsAndNoOthers() {
    String many = IntStream.range(0, 9).mapToObj(i -> topic("t" + i, "1,2,3")).collect(joining());
    String audit = run(many, "audit").out();
    assertThat(audit).containsOnlyOnce("--set-min-isr");
    follow(many, audit);
    assertThat(PlanFolder.load(out).minIsrTargets()).hasSize(9);
    String withOffline = many + topic("sick", "1,2,3 1,2,3/");
    follow(withOffline, run(withOffline, "audit").out());
    assertThat(PlanFolder.load(out).minIsrTargets()).containsKey("t0").doesNotContainKey("sick");
  }

  @Test
  void namesThatLookLikeOtherValuesStayNames() {
    String describe =
        Stream.of("no", "007", "7", "1.10", "1.1", "1x10", "null")
            .map(name -> topic(name, "1"))
            .collect(joining());
    plan(
            describe,
            "--policy %s",
            policy(
                "version: 1\nrules:\n- topics: [no, 007, 1.10, null]\n  replication-factor: '2'\n"))
        .expect(0);
    assertThat(changes()).isEqualTo("[007=2, 1.10=2, no=2, null=2] {}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "# nothing; 1; is empty",
        "rules: []; 1; no version",
        "version: 2; 1; only version 1",
        "version: 1|rules:; 2; no rules",
        "version: 1|rules:|- topics: [a]|  min_isr: 2; 4; 'min_isr' is unknown. The keys here are"
            + " topics,",
        "version: 1|rules:|- topics: [a]|  min-isr: 2|  topics: [b]; 5; 'topics' is repeated",
        "version: 1|rules:|- topics: ['a(']|  min-isr: 2; 3; Unclosed group",
        "version: 1|rules:|- topics: [a b]|  min-isr: 2; 3; put a comma",
        "version: 1|rules:|- topics: [*-log]|  min-isr: 2; 3; .*",
        "version: 1|rules:|- topics: [a]|\tmin-isr: 2; 4; tab",
        "version: 1|rules:|- topics: [a]|  replication-factor: 2|  min-isr: 3; 5; above the"
            + " replication factor",
        "version: 1|rules:|- topics: [a]|  min-isr: 1.5; 4; whole number",
        "version: 1|rules:|- topics: [a]|  min-isr:; 4; whole number",
        "version: 1|rules:|- min-isr: 1|  topics:|  - !a .*; 5; for a tag",
        "version: 1|rules:|- topics: [/a.*/]|  min-isr: 1; 3; neither a topic nor",
        "kind: KafkaTopic|metadata: {name: a}|spec: {replica: 2}; 3; 'replica' is unknown",
        "kind: kafkatopic|metadata: {name: a}; 1; misspelt",
        "version: 1|rules:|- topics: [a]; 3; asks for nothing",
        "version: 1|rules:|- topics: [a]|  ignore: true|  min-isr: 1; 3; both ignores",
        "version: 1|rules: [{topics: a, min-isr: 1}]|---|version: 1; 1; among other documents",
        "kind: KafkaTopic|metadata: {name: a}|spec: {replicas: 2}|---|kind: KafkaTopic|spec:"
            + " {topicName: a, replicas: 3}; 6; disagree about topic a"
      })
  void aFaultInAPolicyIsRefusedWithItsLine(String lines, int line, String message) {
    assertThat(flat(plan(MIXED, "--policy %s", policy(lines.replace('|', '\n'))).expect(2)))
        .contains("policy.yaml:" + line + ": ", message);
    assertThat(out).doesNotExist();
  }

  @Test
  void aliasesWorkWithinTheirLimit() {
    plan(
            MIXED,
            "--policy %s",
            policy(
                """
                version: 1
                rules:
                  - &durable
                    topics: [fine]
                    replication-factor: 3
                    min-isr: 2
                  - <<: *durable
                    topics: [orders]
                """))
        .expect(0);
    assertThat(changes()).isEqualTo("[orders=3] {fine=2, orders=2}");
    String bomb =
        IntStream.range(1, 200)
            .mapToObj(i -> "a" + i + ": &a" + i + " [" + ("*a" + (i - 1) + ",").repeat(9) + "]\n")
            .collect(joining());
    assertThat(flat(plan(MIXED, "--policy %s", policy("a0: &a0 [x]\n" + bomb)).expect(2)))
        .contains("past the limit");
  }

  @Test
  void strimziResourcesAreRulesForOneNameEach() {
    Path resources = folder.resolve("topics");
    TestFiles.unchecked(() -> Files.createDirectories(resources.resolve("team")));
    TestFiles.write(
        resources.resolve("a.yaml"),
        """
        kind: KafkaUser
        metadata: {name: legacy-a}
        ---
        kind: KafkaTopic
        metadata: {name: some-resource}
        spec: {topicName: orders, partitions: 2, replicas: 3, config: {min.insync.replicas: "2"}}
        ---
        kind: KafkaTopic
        metadata: {name: legacy.a}
        spec: {replicas: 3}
        """);
    TestFiles.write(
        resources.resolve("team/b.yml"),
        """
        items:
        - kind: KafkaTopic
          metadata: {name: fine}
          spec: {config: {min.insync.replicas: 2}}
        kind: List
        """);
    assertThat(run(MIXED, "audit --policy %s", resources).out())
        .contains("policy-unused, 1 topic: legacy.a");
    plan(MIXED, "--policy %s", resources).expect(0);
    assertThat(changes()).isEqualTo("[orders=3] {fine=2, orders=2}");
  }

  @Test
  void whatIsAllowedAndProbablyNotMeantDrawsAWarning() {
    assertThat(
            flat(
                plan(
                        MIXED,
                        "--policy %s",
                        policy(
                            """
                            version: 1
                            rules:
                              - {topics: [logs-.*, tmp-*], min-isr: 1}
                              - {topics: [logs-eu-.*, logs-a], min-isr: 2}
                              - {topics: [logs-b, fine], min-isr: 2}
                            """))
                    .expect(0)))
        .contains("line 4 of the policy never applies", "write 'tmp-.*'")
        .doesNotContain("line 5");
    Path file =
        TestFiles.write(
            folder.resolve("topics.json"),
            "{\"version\":1,\"topics\":[{\"topic\":\"orders\",\"replication_factor\":2}]}");
    assertThat(
            flat(
                plan(
                        MIXED,
                        "--topics-to-move-json-file %s --replication-factor 3 --min-isr 2",
                        file)
                    .expect(0)))
        .contains(
            "not 'replication_factor'",
            "use --policy",
            "--min-isr has no effect",
            "--set-min-isr N");
  }
}
