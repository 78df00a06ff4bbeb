package kafkarf.sim;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kafkarf.lab.Advised;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Seeded;
import kafkarf.lab.StockTools;
import kafkarf.lab.TestFiles;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs plan, check, audit and status on damaged clusters, and types every command that they print,
 * and every command that those print. Kafka's own scripts are parsed by Kafka, and then acted out.
 */
@Seeded
class FollowedAdviceTest {
  private static final String POLICY =
      "{version: 1, rules: [{topics: [\".*\"], replication-factor: 3, min-isr: 2}]}";
  private static final int SEEDS = Seeded.MANY ? 40 : 12;

  @TempDir Path root;
  private final Set<String> followed = new TreeSet<>();
  private SimCluster cluster;
  private Path folder;
  private String live;
  private String auditFlags = "";
  private int plans;

  /** The same seed gives the same cluster. */
  private void build(int seed, boolean damaged) {
    Random random = new Random(seed);
    cluster = new SimCluster(seed % 2 == 0, List.of("a", "b", "c", "a", "b"), 0, random);
    folder = TestFiles.unchecked(() -> Files.createTempDirectory(root, "seed" + seed + "-"));
    live = " --bootstrap-server sim:9092 --state-dir " + folder.resolve("state");
    for (String name : List.of("t", "u", "v")) {
      int factor = damaged ? 1 + random.nextInt(5) : 2;
      boolean mixed = damaged && factor < 5 && random.nextInt(3) == 0;
      cluster.create(
          name,
          IntStream.range(0, 4)
              .mapToObj(
                  p -> Scenario.anyList(cluster, mixed && p == 0 ? factor + 1 : factor, random))
              .toList(),
          () -> 3_000_000);
      if (damaged && random.nextBoolean()) {
        cluster.set(new SettingKey(Setting.MIN_ISR, name), "" + Math.min(2, factor));
      }
    }
    if (damaged) {
      cluster.create(
          "w", Collections.nCopies(seed % 4 == 1 ? 30 : 1, Replicas.of(1, 2, 3)), () -> 1_000);
      int broker = 1 + random.nextInt(5);
      switch (seed % 3) {
        case 0 -> cluster.stop(broker);
        case 1 -> {
          cluster.stop(broker);
          cluster.start(broker);
        }
        default -> cluster.set(new SettingKey(Setting.FOLLOWER_REPLICAS, "t"), "0:" + broker);
      }
    }
    cluster.sleep(5_000);
  }

  private CommandResult run(String line) {
    return new SimTool(cluster).run(line);
  }

  private void runAndKill(String line, long millis) {
    assertThat(new SimTool(cluster).runAndKill(line, millis)).isTrue();
  }

  /** Types a command, and for a plan, the execute that it prints. */
  private CommandResult follow(String line) {
    String[] words = Advised.words(line);
    followed.add(words[0].equals("kafka-rf") ? words[1] : words[0]);
    if (!words[0].equals("kafka-rf")) {
      actOut(words[0], Arrays.copyOfRange(words, 1, words.length));
      return new CommandResult(0, "", "");
    }
    if (!words[1].equals("plan")) {
      return run(
          line
              + (words[1].equals("status") ? "" : " --yes")
              + (words[1].equals("execute") && !line.contains("--throttle")
                  ? " --throttle 1MB/s"
                  : ""));
    }
    CommandResult planned = run(line + " --out " + folder.resolve("plan" + ++plans));
    assertThat(planned.exit()).as("%s%n%s", line, planned.all()).isIn(0, 4);
    List<String> next =
        Advised.in(planned.out()).stream()
            .filter(each -> each.startsWith("kafka-rf execute"))
            .toList();
    assertThat(next).as("%s%n%s", line, planned.all()).hasSize(1);
    return follow(next.get(0));
  }

  private void actOut(String script, String[] args) {
    List<String> words = List.of(args);
    if (script.equals("kafka-leader-election.sh")) {
      assertThat(words).endsWith("--election-type", "preferred", "--all-topic-partitions");
      StockTools.parse("LeaderElectionCommand$LeaderElectionCommandOptions", args);
      cluster.electPreferredLeaders(cluster.partitions().stream().map(p -> p.id).toList());
      return;
    }
    if (script.equals("kafka-topics.sh")) {
      StockTools.parse("TopicCommand$TopicCommandOptions", args);
      String topic = words.get(words.indexOf("--topic") + 1);
      long present = cluster.partitions().stream().filter(p -> p.id.topic().equals(topic)).count();
      for (long p = present;
          p < Integer.parseInt(words.get(words.indexOf("--partitions") + 1));
          p++) {
        cluster.addPartition(topic, Replicas.of(1, 2, 3), 0);
      }
      return;
    }
    assertThat(script).isEqualTo("kafka-configs.sh");
    StockTools.parse("ConfigCommand$ConfigCommandOptions", args);
    List<String> keys = List.of(words.get(words.indexOf("--delete-config") + 1).split(",", -1));
    Stream.of(Setting.values())
        .filter(setting -> keys.contains(setting.key()))
        .forEach(
            setting ->
                cluster.set(
                    new SettingKey(setting, words.get(words.indexOf("--entity-name") + 1)), null));
  }

  private List<JsonNode> findings() {
    cluster.sleep(5_000);
    return run("kafka-rf audit --format json" + live + auditFlags)
        .json()
        .get("findings")
        .valueStream()
        .toList();
  }

  private static Set<String> subjects(List<JsonNode> findings, String name) {
    return findings.stream()
        .filter(f -> f.get("name").asText().equals(name))
        .flatMap(f -> f.get("subjects").valueStream())
        .map(JsonNode::asText)
        .collect(toSet());
  }

  @Test
  void eachCommandOfAnAuditMendsItsFindingAndAddsNoError() {
    Set<String> mended = new TreeSet<>();
    for (int seed = 0; seed < SEEDS; seed++) {
      build(seed, true);
      List<JsonNode> before = findings();
      Set<String> leftOut =
          run("kafka-rf audit --format json" + live)
              .json()
              .at("/fix_details/left_out")
              .findValues("topics")
              .stream()
              .flatMap(JsonNode::valueStream)
              .map(JsonNode::asText)
              .collect(toSet());
      boolean offline = !subjects(before, "offline").isEmpty();
      for (JsonNode finding : before.stream().filter(f -> !f.get("commands").isEmpty()).toList()) {
        build(seed, true);
        String name = finding.get("name").asText();
        for (JsonNode command : finding.get("commands")) {
          CommandResult result = follow(command.asText());
          assertThat(result.exit()).as("seed %d: %s%n%s", seed, finding, result.all()).isZero();
        }
        List<JsonNode> after = findings();
        Set<String> named = new HashSet<>(subjects(List.of(finding), name));
        String typed = finding.get("commands").toString();
        // A topic can need the other changes of the fix first, and is then missing from this
        // command.
        named.removeIf(
            subject -> {
              String topic = subject.replaceAll("-\\d+$", "");
              return leftOut.contains(topic)
                  || (typed.contains("--topic ") && !typed.contains("--topic " + topic))
                  || typed.contains("--exclude-topic=" + topic);
            });
        // A topic with a dead replica is left to the replacement, and one without a leader stays as
        // it is.
        if (subjects(before, "dead-replica").isEmpty()
            || (name.equals("dead-replica") && !offline)) {
          assertThat(subjects(after, name))
              .as("seed %d: %s", seed, finding)
              .noneMatch(named::contains);
          mended.add(name);
        }
        for (String error : List.of("rf-1", "offline", "under-min-isr")) {
          assertThat(subjects(after, error))
              .as("seed %d: %s after %s", seed, error, finding)
              .isSubsetOf(subjects(before, error));
        }
      }
    }
    assertThat(mended)
        .contains(
            "rf-1",
            "rf-2",
            "rf-mixed",
            "min-isr-1",
            "min-isr-at-rf",
            "shared-rack",
            "lopsided-leaders",
            "not-preferred-leader",
            "throttle-left-behind");
    if (Seeded.MANY) {
      assertThat(mended).contains("dead-replica");
    }
    assertThat(followed)
        .containsExactly("execute", "kafka-configs.sh", "kafka-leader-election.sh", "plan");
  }

  @ParameterizedTest
  @CsvSource({"--policy FILE, off-policy", "--advise-partitions --consumers 6, few-partitions"})
  void soDoThoseOfTheAuditsThatAreAskedFor(String flags, String name) {
    Path policy = TestFiles.write(root.resolve("policy.yaml"), POLICY);
    auditFlags = " " + flags.replace("FILE", policy.toString());
    build(0, false);
    List<JsonNode> found =
        findings().stream().filter(f -> f.get("name").asText().equals(name)).toList();
    assertThat(found).isNotEmpty();
    found.stream()
        .flatMap(f -> f.get("commands").valueStream())
        .map(JsonNode::asText)
        .distinct()
        .forEach(command -> follow(command).expect(0));
    assertThat(subjects(findings(), name)).isEmpty();
  }

  private void assertLiveReplicas(int seed, int factor) {
    cluster.sleep(5_000);
    assertThat(cluster.partitions())
        .as("seed %d", seed)
        .allMatch(p -> p.replicas.size() == factor && p.isr.size() == factor);
    assertThat(findings())
        .as("seed %d", seed)
        .noneMatch(f -> f.get("name").asText().matches("throttle-left-behind|min-isr-held"));
  }

  @Test
  void whatPlanAndCheckSayOfADeadReplicaEndsWithLiveOnes() {
    for (int seed = 0; seed < SEEDS / 4; seed++) {
      build(seed, false);
      cluster.stop(cluster.partitions().get(0).replicas.first());
      cluster.sleep(5_000);
      String plan = "kafka-rf plan --all-topics --replication-factor 3" + live;
      Path kept = folder.resolve("kept");
      Pattern flag = Pattern.compile("--replace-brokers \\d");
      String fromPlan =
          flag.matcher(run(plan + " --out " + kept).all())
              .results()
              .findFirst()
              .orElseThrow()
              .group();
      assertThat(run("kafka-rf check " + kept + live).all()).contains(fromPlan);
      follow(plan + " " + fromPlan).expect(0);
      assertLiveReplicas(seed, 3);
    }
  }

  /**
   * The run is killed or cut short by its window, and in half of the seeds a broker then dies, for
   * good or not.
   */
  @Test
  void whatStatusSaysOfAnUnfinishedRunFinishesIt() {
    for (int seed = 0; seed < SEEDS; seed++) {
      build(seed, false);
      Path plan = folder.resolve("raise");
      run("kafka-rf plan --all-topics --replication-factor 3 --out " + plan + live).expect(0);
      String execute =
          "kafka-rf execute " + plan + " --yes --throttle 1MB/s --max-partitions 2" + live;
      if (seed % 3 == 0) {
        run(execute + " --finish-by " + (8 + seed % 9) + "s").expect(4);
      } else {
        runAndKill(execute, 6_000 + 300 * seed);
      }
      if (seed % 4 < 2) {
        cluster.stop(1 + seed % 5);
        cluster.sleep(5_000);
      }
      String status = run("kafka-rf status " + plan + live).expect(4).out();
      int fork = status.indexOf("If gone for good");
      boolean gone = fork >= 0 && seed % 8 < 4;
      if (!gone) {
        cluster.start(1 + seed % 5);
      }
      List<String> commands =
          Advised.in(
              gone
                  ? status.substring(fork)
                  : status.substring(0, fork < 0 ? status.length() : fork));
      assertThat(commands).as(status).isNotEmpty();
      for (String command : commands) {
        CommandResult result = follow(command);
        boolean foretold =
            command.startsWith("kafka-rf cancel") && status.contains("The cancel exits 4");
        assertThat(result.exit())
            .as("seed %d: %s%n%s%n%s", seed, command, status, result.all())
            .isIn(0, foretold ? 4 : 0);
      }
      assertLiveReplicas(seed, 3);
    }
    assertThat(followed).containsExactly("cancel", "cleanup", "execute", "plan");
  }
}
