package kafkarf.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Jvm;
import kafkarf.lab.LocalCluster;
import kafkarf.lab.Slow;
import kafkarf.lab.SlowLink;
import kafkarf.lab.StockTools;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.lab.Topics;
import kafkarf.lab.Wait;
import org.apache.kafka.clients.admin.LogDirDescription;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two brokers with a policy, small pages, a slow link and, given root, uneven disks. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(value = 5, unit = TimeUnit.MINUTES)
@Slow
class UnevenClusterIT {
  private final SlowLink link = new SlowLink();
  private LocalCluster cluster;
  private Topics topics;
  @TempDir Path folder;

  @BeforeAll
  void start() {
    Map<String, String> settings = new HashMap<>(LocalCluster.IMPATIENT);
    settings.put("alter.config.policy.class.name", NoThrottlesPolicy.class.getName());
    settings.put("max.request.partition.size.limit", "2");
    settings.put("listeners", ",SLOW://127.0.0.1:{port}");
    settings.put(LocalCluster.ADVERTISED_PORT, "" + link.port());
    cluster =
        new LocalCluster(
            new LocalCluster.Spec(List.of("a", "b"), Jvm.OWN_CLASS_PATH, false, settings));
    topics = Topics.of(cluster);
  }

  @AfterEach
  void clear() {
    topics.clear();
  }

  @AfterAll
  void stop() throws IOException {
    cluster.close();
    link.close();
  }

  private CommandResult live(String line, Object... values) {
    return Tool.run(line + " --bootstrap-server " + cluster.bootstrap(), values);
  }

  private Path file(String list, String dirs) {
    return TestFiles.reassignment(folder, "named", list, dirs);
  }

  private Map<String, LogDirDescription> dirs() {
    return Wait.on(cluster.admin().describeLogDirs(List.of(2)).allDescriptions()).get(2);
  }

  /** It comes last, because its volumes end with the broker's process. */
  @Order(Integer.MAX_VALUE)
  @Test
  void aSmallVolumeIsNotFilledAndAFilesDirectoriesAreHonoured() {
    assumeTrue(
        CommandResult.of(new ProcessBuilder("sh", "-c", "unshare --mount true")).exit() == 0,
        "mounting a small disk takes root");
    List<String> paths =
        cluster.restartOnVolumes(
            2, Map.of("small", 60, "large", 600), "small/a", "large/b", "large/c");
    topics.create("t", "1 1 1 1 1 1");
    topics.fill("t", LongStream.generate(() -> 30_000_000).limit(6).toArray());
    JsonNode disk = live("snapshot --out -").expect(0).json().at("/brokers/1/disk");
    assertThat(disk.get("volumes")).hasSize(2);
    assertThat(disk.get("total_bytes").asLong())
        .as("the large volume counts once")
        .isEqualTo(660L << 20);
    Path plan = folder.resolve("plan");
    String raise = "plan --topic t --replication-factor 2 --out %s";
    assertThat(live(raise + " --max-disk-percent 25", plan).expect(3).err())
        .contains("a volume of broker 2");
    assertThat(live(raise, plan).expect(0).err()).contains("One of the volumes of broker 2");

    assertThat(live("execute %s --yes --throttle 100MB", plan).expect(0).err())
        .doesNotContain("has put its copy in");

    assertThat(dirs().values())
        .allMatch(
            dir -> dir.usableBytes().getAsLong() >= 0.15 * (double) dir.totalBytes().getAsLong());

    topics.create("named", "1");

    Path named = file("1,2", "any," + paths.get(1));
    live("execute %s --yes", named).expect(0);
    assertThat(dirs().get(paths.get(1)).replicaInfos()).containsKey(new TopicPartition("named", 0));
    assertThat(live("execute %s --yes", file("2,1", paths.get(2) + ",any")).expect(3).err())
        .contains("log-dir guard");

    String printed =
        StockTools.run(
            cluster.bootstrap(),
            "kafka-reassign-partitions.sh --execute --reassignment-json-file %s",
            file("2,1", "any,any"));
    topics.awaitLayout("named", "2,1");
    assertThat(printed).contains(paths.get(1));
    live("execute %s --yes", TestFiles.write(folder.resolve("back.json"), printed)).expect(0);
    assertThat(topics.layout("named")).isEqualTo("1,2");
  }

  @Test
  void aRefusalByAPolicyIsNotCalledAMissingAclAndItsCureWorks() {
    topics.create("guarded", "2");
    Path plan = folder.resolve("plan");
    live("plan --topic guarded --replication-factor 2 --max-disk-percent 100 --out %s", plan)
        .expect(0);
    String execute = "execute %s --yes --max-disk-percent 100";
    assertThat(live(execute, plan).expect(1).err())
        .contains("ask the platform team", "no ACL will help", "--throttle none")
        .doesNotContain("Grant");
    live(execute + " --throttle none", plan).expect(0);
  }

  /** Sixty pages at 150 ms take three times the timeout. Only broker 1 is behind the link. */
  @Test
  void pagingThroughALargeTopicMayTakeLongerThanOneCall() {
    topics.create("large", "1 ".repeat(120).strip());
    cluster.stop(2);
    try {
      link.forwardTo(cluster.secondAddress(1), 150);
      assertThat(
              Tool.run("snapshot --out - --timeout 3s --bootstrap-server 127.0.0.1:" + link.port())
                  .expect(0)
                  .json()
                  .get("partitions"))
          .hasSize(120);
    } finally {
      cluster.startAll();
    }
  }
}
