package kafkarf.cli;

import static kafkarf.lab.Topics.topic;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Stream;
import kafkarf.lab.Advised;
import kafkarf.lab.CommandResult;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.Programs;
import kafkarf.lab.Slow;
import kafkarf.lab.StockTools;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.lab.Topics;
import kafkarf.lab.Traffic;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;

/** Follows a generated STOCK-TOOLS.md in bash, with Kafka's own scripts, as an operator would. */
class StockProcedureIT extends OnRealBrokers {
  private static final String LEADER_RATE = "leader.replication.throttled.rate";
  private static final String UNCLEAN = "unclean.leader.election.enable";
  private static final Map<String, String> MIN_ISR_2 = Map.of("min.insync.replicas", "2");

  private Path plan;

  private void planFromText(String flags) {
    StockTools.script(StockTools.install(folder.resolve("bin")), "kafka-rf", Main.class.getName());
    plan = folder.resolve("a plan");
    Tool.runWith(
            stock("kafka-topics.sh --describe"),
            false,
            Tool.words(
                "plan --describe - --racks 1:a,2:b,3:c,4:a --all-topics --out %s " + flags, plan))
        .expect(0);
  }

  private String block(String words) {
    return Advised.block(plan, words);
  }

  private CommandResult bash(String commands) {
    String setUp =
        block("export BOOTSTRAP")
            .lines()
            .findFirst()
            .orElseThrow()
            .replace("HOST:PORT", cluster.bootstrap());
    return Programs.bash(plan, folder.resolve("bin"), setUp + "\n" + commands);
  }

  private CommandResult step(String words) {
    return bash("bash stock-tools.sh " + words);
  }

  private CommandResult verifyFromAPaste() {
    return Tool.runWith(
        stock("kafka-topics.sh --describe"), false, Tool.words("status %s --describe -", plan));
  }

  /** Plans a raise of two topics that have settings of their own, and returns all settings. */
  private Map<String, SortedMap<String, String>> planARaise() {
    topics.create("orders.v1", "1", Map.of("min.insync.replicas", "2", UNCLEAN, "true"));
    topics.create("payments", "2,3");
    topics.set(Topics.broker(1), LEADER_RATE, "77000000");
    topics.set(topic("payments"), "leader.replication.throttled.replicas", "0:2,0:3");
    planFromText("--replication-factor 3 --throttle 100kB");
    return topics.settings("orders.v1", "payments");
  }

  @Test
  void aRaiseUnderWritesIsNotCalledDoneUntilItIsAndLeavesEverySettingAsItWas() {
    var before = planARaise();
    topics.fill("orders.v1", IN_FLIGHT);
    try (Traffic traffic = new Traffic(cluster.bootstrap(), "orders.v1")) {
      assertThat(bash(block("check").replace("HOST:PORT", cluster.bootstrap())).expect(0).out())
          .contains("The next stage is 1.");
      step("start 1").expect(0);
      assertThat(topics.own(topic("orders.v1")))
          .containsEntry("min.insync.replicas", "1")
          .containsEntry(UNCLEAN, "false");
      assertThat(step("finish 1").expect(4).err()).contains("orders.v1-0 is moving");
      step("verify").expect(4);
      assertThat(verifyFromAPaste().expect(4).out()).contains(": moving");
      bash(block("throttle")).expect(0);
      assertThat(topics.own(Topics.broker(1))).containsEntry(LEADER_RATE, "100000000");
      topics.awaitFile(plan.resolve("reassignment.json"));
      step("wait 1").expect(0);
      assertThat(topics.settings("orders.v1", "payments")).isEqualTo(before);
      traffic.assertNothingLost();
      assertThat(traffic.refused()).isZero();
    }
    assertThat(bash(block("verify")).expect(0).out()).contains("2 of them at replication factor 3");
    assertThat(bash(block("after.txt")).expect(0).err())
        .contains("In force, according to the describe text after.txt");
    Tool.run("status %s --describe %s", plan, plan.resolve("after.txt")).expect(0);
    assertThat(Jsoup.parse(TestFiles.read(plan.resolve("report.html"))).text())
        .contains("stock-tools.sh start 1", "exit 4", "stock-tools.sh verify");
  }

  @Test
  void aRaiseIsUndoneUnderWritesAndLeavesEverySettingAsItWas() {
    var before = planARaise();
    Path raise = plan.resolve("reassignment.json");
    stock("kafka-reassign-partitions.sh --execute --reassignment-json-file %s", raise);
    topics.awaitFile(raise);
    try (Traffic traffic = new Traffic(cluster.bootstrap(), "orders.v1")) {
      bash(block("rollback start 1")).expect(0);
      traffic.assertNothingLost();
      assertThat(traffic.refused()).isZero();
    }
    bash(block("rollback verify")).expect(0);
    topics.awaitLayout("orders.v1", "1");
    topics.awaitLayout("payments", "2,3");
    assertThat(topics.elr("orders.v1")).isEqualTo("-");
    assertThat(topics.settings("orders.v1", "payments")).isEqualTo(before);
  }

  @Test
  @Slow
  void aRollbackInMidMoveAbortsTheCopyAndAnInheritedMinIsrStaysInherited() {
    topics.set(Topics.broker(""), "min.insync.replicas", "2");
    try {
      topics.create("t", "1 3");
      topics.fill("t", IN_FLIGHT);
      // Changing min ISR beside this would stop broker 2 from restarting one day.
      topics.reassign("t", 0, "1,2");
      topics.awaitLayout("t", "1,2 3");
      topics.reassign("t", 0, "1");
      topics.awaitElr("t", "2 -");
      planFromText("--replication-factor 2 --throttle 50kB");
      assertThat(step("start 1").expect(0).out())
          .containsSubsequence("out of the ELR", "min.insync.replicas=1");
      assertThat(topics.isMoving("t")).isTrue();
      assertThat(bash(block("rollback start 1")).expect(0).out()).contains("--cancel");
      assertThat(topics.layout("t")).isEqualTo("1 3");
      assertThat(topics.elr("t")).isEqualTo("- -");
      assertThat(topics.own(topic("t"))).isEmpty();
    } finally {
      topics.set(Topics.broker(""), "min.insync.replicas", "1");
    }
  }

  @Test
  @Slow
  void whatTheScriptLeftIsNamedByKafkaRfUntilItIsPutBack() {
    topics.create("t", "1", MIN_ISR_2);
    planFromText("--replication-factor 3");
    step("start 1").expect(0);
    topics.awaitFile(plan.resolve("reassignment.json"));
    assertThat(live("rollback %s --hold-min-isr --yes", plan).expect(4).out())
        .contains("t (1, was 2)", "kafka-rf cleanup");
    assertThat(live("status %s --format json", plan).json().get("lowered_min_isr"))
        .hasToString("[{\"topic\":\"t\",\"planned\":2,\"now\":1}]");

    // A plan from text did not note the rates, so those are left to the operator.
    String ended = live("cleanup %s --yes", plan).expect(0).out();
    assertThat(topics.own(topic("t"))).isEqualTo(MIN_ISR_2);
    assertThat(ended).doesNotContain("No setting is left");
    follow(ended, "kafka-rf cleanup", " --yes").expect(0);
    assertThat(topics.own(Topics.broker(1))).isEmpty();
  }

  @Test
  @Slow
  void aDeadBrokerIsReplacedAndThatCannotBeUndoneWithoutIt() {
    topics.create("t", "4,2 3,4");
    topics.fill("t", 1_000_000);
    cluster.kill(4);
    planFromText("--replace-brokers 4");
    TestFiles.write(plan.resolve("brief"), "default.api.timeout.ms=6000\nrequest.timeout.ms=6000");
    assertThat(bash("CONFIG=brief\n" + block("start 1")).expect(0).out())
        .contains("Submitting without the one that is down");
    topics.awaitFile(plan.resolve("reassignment.json"));
    assertThat(topics.own(topic("t"))).isEmpty();
    Stream.of(1, 2, 3).forEach(id -> assertThat(topics.own(Topics.broker(id))).isEmpty());
    assertThat(step("rollback start 1").expect(4).err()).contains("need a broker that is down");
  }

  @Test
  @Slow
  void evenedOutLeadersLeadOnceTheyAreElected() {
    topics.create("t", "1,2 1,2");
    planFromText("--balance-leaders");
    step("start 1").expect(0);
    topics.awaitFile(plan.resolve("reassignment.json"));
    assertThat(topics.describe("t")).extracting(p -> p.leader().id()).containsOnly(1);
    bash(block("elect")).expect(0);
    assertThat(topics.describe("t")).extracting(p -> p.leader().id()).containsOnly(1, 2);
  }

  @Test
  @Slow
  void minIsrChangesEachWayAndNoWriteIsRefused() {
    topics.create("up", "1");
    topics.create("down", "1,2,3", Map.of("min.insync.replicas", "3"));

    Path policy =
        TestFiles.write(
            folder.resolve("policy.yaml"),
            """
            version: 1
            rules:
              - {topics: [up], replication-factor: 3, min-isr: 2}
              - {topics: [down], replication-factor: 2, min-isr: 1}
            """);
    planFromText("--lower --policy " + policy);
    try (Traffic traffic = new Traffic(cluster.bootstrap(), "up", "down")) {
      bash(block("start 1")).expect(0);

      bash(block("min-isr")).expect(0);
      cluster.awaitAgreement();
      verifyFromAPaste().expect(0);
      assertThat(topics.own(topic("up"))).isEqualTo(MIN_ISR_2);
      assertThat(topics.own(topic("down"))).isEqualTo(Map.of("min.insync.replicas", "1"));
      traffic.awaitMore();
      assertThat(traffic.refused()).isZero();
    }
  }
}
