package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import kafkarf.lab.Intercepted;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.model.PartitionId;
import kafkarf.model.ReplicaId;
import kafkarf.rollout.state.Failure;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cordoned brokers, and files that name a directory. */
class LogDirsTest extends OnSimulator {
  private static final ReplicaId COPY = new ReplicaId(new PartitionId("t", 0), 2);

  @BeforeEach
  void giveEachBrokerTwoDirectories() {
    cluster.disks.paths = List.of("/a", "/b");
  }

  private Path naming(String list, String dirs) {
    return TestFiles.reassignment(folder, "t", list, dirs);
  }

  @Test
  void aCordonedBrokerGetsNothingNewAndBothWaysOutWork() {
    topics.create("free", "2,3 3,2");
    topics.create("stuck", "2,4");
    Path before = plan("--topic stuck --replication-factor 3");
    cluster.disks.cordoned.add(4);

    assertThat(
            Tool.lists(plan("--topic free --replication-factor 3").resolve("reassignment.json"))
                .values())
        .allMatch(list -> list.contains(1));
    assertThat(live("plan --topic stuck --replication-factor 3 --out -").expect(3).err())
        .contains("cordoned guard", "--replace-brokers");
    assertThat(live("execute %s --yes", before).expect(3).err()).contains("broker 4 (cordoned)");

    Path replaced = plan("--topic stuck --replication-factor 3 --replace-brokers 4");
    live("execute %s --yes", replaced).expect(0);
    assertThat(live("rollback %s --yes --max-wait 1s", replaced).expect(4).out())
        .contains("(cordoned)");
    cluster.disks.cordoned.clear();
    live("rollback %s --yes", replaced).expect(0);
    assertThat(topics.layout("stuck")).isEqualTo("2,4");
  }

  @Test
  void aNewReplicaGoesWhereTheFileSaysAndAnOldOneIsNotMovedBetweenDirectories() {
    topics.create("t", "1");
    assertThat(live("execute %s --yes", naming("1,2", "any,/nowhere")).expect(3).err())
        .contains("not one of its directories");
    assertThat(live("execute %s --yes", naming("1,2", "/a,/b")).expect(0).err())
        .doesNotContain("has put its copy in");
    assertThat(cluster.disks.chosen).isEqualTo(Map.of(COPY, "/b"));
    assertThat(live("execute %s --yes", naming("2,1", "/a,any")).expect(3).err())
        .contains("log-dir guard", "is in /b on broker 2");
  }

  @ParameterizedTest
  @CsvSource({"2, 0, '1,2,3', refused", "99, 4, 1, keeps refusing"})
  void aDirectoryThatIsRefusedIsAskedForAgainButNotForEver(
      int refusals, int exit, String layout, String said) {
    topics.create("t", "1");
    Failure offline = new Failure(Failure.Kind.REJECTED, "it is offline");
    AtomicInteger asked = new AtomicInteger();
    Intercepted refusing =
        (args, real) ->
            asked.incrementAndGet() > refusals
                ? real.call()
                : Map.of(COPY, offline, new ReplicaId(COPY.partition(), 3), offline);
    assertThat(
            answeredBy("chooseLogDirs", refusing, "execute %s --yes", naming("1,2,3", "any,/b,/b"))
                .expect(exit)
                .all())
        .contains(
            "asked for a log directory, " + said + ": it is offline",
            "No setting is left borrowed");
    assertThat(topics.layout("t")).isEqualTo(layout);
  }

  @Test
  void aCopyThatTurnsUpInAnotherDirectoryIsPointedOut() {
    topics.create("t", "1");
    topics.fill("t", IN_FLIGHT);
    assertThat(
            answeredBy(
                    "chooseLogDirs",
                    (args, real) -> Map.of(),
                    "execute %s --yes --throttle 1MB",
                    naming("1,2", "any,/b"))
                .expect(0)
                .err())
        .containsOnlyOnce("broker 2 has put its copy in /a, and not in /b");
  }

  @Test
  void aCopyThatWaitsForItsHoldIsCountedOnceAgainstADiskThatItJustFits() {
    topics.create("tight", "1", Map.of(MIN_ISR, "2"));
    topics.fill("tight", 600_000);
    cluster.racks.keySet().forEach(broker -> cluster.disks.capacities.put(broker, 1_000_000L));
    live("apply --topic tight --rf 3 --yes --out %s", newFolder()).expect(0);
    assertThat(topics.lists("tight").get("tight-0")).hasSize(3);
  }
}
