package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Seeded;
import kafkarf.lab.TestFiles;
import kafkarf.model.Broker;
import kafkarf.model.ClusterState;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Types the command that an audit ends with, on clusters that are messy in random ways. */
@Seeded
class FixTest {
  private static final int SEEDS = Integer.getInteger("fix.seeds", Seeded.MANY ? 300 : 40);
  private static final List<List<String>> RACKS =
      List.of(
          List.of("a", "b", "c", "a", "b"),
          List.of("a", "b", "a", "b"),
          List.of("a", "b", "c"),
          List.of("/x/1", "/x/2", "/y/1", "/y/2", "/z/1", "/z/2"),
          List.of("/x/1", "/x/2", "/y/1", "/y/2", "/y/3"));
  private static final String POLICY =
      "{version: 1, rules: [{topics: [t0, t1], replication-factor: 2}, {topics: ['.*'],"
          + " replication-factor: 3, min-isr: 2}]}";

  /** The plainest command for each finding, to see whether the fix has missed something. */
  private static final Map<String, String> PLAIN_CURES =
      Map.of(
          "rf-1",
          "--rf 3",
          "rf-2",
          "--rf 3",
          "min-isr-1",
          "--set-min-isr 2",
          "shared-rack",
          "--fix-racks");

  @TempDir Path root;
  private SimCluster cluster;
  private Path folder;
  private String live;
  private String auditFlags;
  private final Set<String> seen = new TreeSet<>();

  private void build(int seed) {
    Random random = new Random(seed * 7919L);
    List<String> racks = RACKS.get(seed % RACKS.size());
    cluster = new SimCluster(random.nextBoolean(), racks, 0, random);
    folder = TestFiles.unchecked(() -> Files.createTempDirectory(root, "seed" + seed + "-"));
    live = " --bootstrap-server sim:9092 --state-dir " + folder.resolve("state");
    auditFlags =
        seed % 7 == 3 ? " --policy " + TestFiles.write(folder.resolve("policy.yaml"), POLICY) : "";
    for (int t = 0; t < 6; t++) {
      int factor = 1 + random.nextInt(Math.min(4, racks.size() - 1));
      int stray = random.nextInt(5) == 0 ? 1 : 0;
      long size = 100_000L << random.nextInt(5);
      List<Replicas> lists =
          IntStream.range(0, 2 + random.nextInt(6))
              .mapToObj(p -> Scenario.anyList(cluster, factor + (p == 0 ? stray : 0), random))
              .toList();
      cluster.create("t" + t, lists, () -> size);
      cluster.set(
          new SettingKey(Setting.MIN_ISR, "t" + t),
          "" + (1 + random.nextInt(Math.min(3, factor + 1))));
    }
    for (int broker = 1; broker <= racks.size() && seed % 3 == 0; broker++) {
      int id = broker;
      long used =
          cluster.partitions().stream()
              .filter(p -> p.replicas.contains(id))
              .mapToLong(p -> p.sizeOn(id, cluster.now()))
              .sum();
      cluster.disks.capacities.put(
          id, 1 + (long) (used * (1.05 + 2 * random.nextDouble() * random.nextDouble())));
    }
    if (random.nextInt(3) == 0) {
      cluster.stop(1 + random.nextInt(racks.size()));
    }
    cluster.sleep(5_000);
  }

  private CommandResult run(String line) {
    return new SimTool(cluster).run(line);
  }

  private JsonNode audit() {
    JsonNode audit =
        run("kafka-rf audit --format json --fail-on never" + auditFlags + live).expect(0).json();
    audit.at("/fix_details/left_out").forEach(left -> seen.add(left.get("name").asText()));
    return audit;
  }

  @Test
  void theFixIsAcceptedWeakensNothingAndLeavesNothingThatAPlanCouldMend() {
    for (int seed = Integer.getInteger("fix.first", 0); seed < SEEDS; seed++) {
      build(seed);
      try {
        if (seed % 4 == 1) {
          auditBesideAMove();
        }
        mend();
      } catch (AssertionError e) {
        throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
      }
    }
    assertThat(seen)
        .contains("rf-1", "rf-mixed", "min-isr-1", "shared-rack", "dead-replica", "off-policy");
    assertThat(seen).contains("disk", "offline", "needs-lowering", "other-reassignments");
  }

  /** Whatever is advised while somebody's copy is in flight has to be accepted then. */
  private void auditBesideAMove() {
    int up = cluster.read().brokers().ids(Broker::up).get(0);
    int other = cluster.read().brokers().ids(Broker::up).get(1);
    cluster.create("busy", List.of(Replicas.of(up)), () -> 100_000_000_000L);
    cluster.reassign(Map.of(new PartitionId("busy", 0), Replicas.of(up, other)));
    JsonNode audit = audit();
    audit
        .at("/fix_details/commands")
        .forEach(command -> run(command.asText() + " --dry-run").expect(0));
    audit.get("findings").findValues("commands").stream()
        .flatMap(JsonNode::valueStream)
        .map(JsonNode::asText)
        .filter(command -> command.startsWith("kafka-rf plan"))
        .forEach(command -> run(command + " --dry-run").expect(0));
    cluster.delete("busy");
  }

  private void mend() {
    ClusterState before = cluster.read();
    JsonNode audit = audit();
    long copies = 0;
    for (JsonNode command : audit.at("/fix_details/commands")) {
      assertThat(command.asText())
          .startsWith("kafka-rf apply")
          .doesNotContain("--allow", "--lower");
      Path plan = TestFiles.unchecked(() -> Files.createTempDirectory(folder, "plan"));
      CommandResult result = run(command.asText() + " --yes --format json --out " + plan);
      assertThat(result.exit())
          .as("%s of %s%n%s", command, audit.get("fix"), result.err() + result.events("end"))
          .isZero();
      assertThat(result.notices()).as(command.asText()).doesNotContain("weaker");
      copies +=
          CommandResult.parse(TestFiles.read(plan.resolve("plan.json")))
              .at("/figures/replicas_to_copy")
              .asLong();
      cluster.sleep(5_000);
    }
    audit.at("/fix_details/mends").forEach(name -> seen.add(name.asText()));
    assertThat(copies).isEqualTo(audit.at("/fix_details/replicas_to_copy").asLong());
    for (Topic old : before.topics()) {
      Topic now = cluster.read().topic(old.name());
      assertThat(now.settings().minIsr()).isGreaterThanOrEqualTo(old.settings().minIsr());
      assertThat(old.partitions())
          .allMatch(p -> now.partition(p.index()).replicas().size() >= p.replicas().size());
    }

    JsonNode after = audit();
    assertThat(after.get("fix").isNull())
        .as("%s, and then %s", audit.get("fix"), after.get("fix"))
        .isTrue();
    assertThat(after.at("/cluster/survives_assigned"))
        .isEqualTo(audit.at("/fix_details/survives_after"));
    if (auditFlags.isEmpty()) {
      after
          .get("findings")
          .forEach(finding -> assertThePlainCureFails(finding, after.get("fix_details")));
    }
  }

  private void assertThePlainCureFails(JsonNode finding, JsonNode fix) {
    String cure = PLAIN_CURES.get(finding.get("name").asText());
    for (JsonNode subject : cure == null ? List.<JsonNode>of() : finding.get("subjects")) {
      String topic = subject.asText().replaceFirst("-\\d+$", "");
      CommandResult tried =
          run(
              "kafka-rf apply --dry-run --hold-min-isr --format json --topic (%s) %s%s"
                  .formatted(topic, cure, live));
      if (tried.exit() == 0 && !tried.events("preview").isEmpty()) {
        assertThat(tried.notices())
            .as("%s %s, where the audit says %s", topic, cure, fix.get("left_out"))
            .containsAnyOf("weaker", "offline", "has-to-wait");
      }
    }
  }
}
