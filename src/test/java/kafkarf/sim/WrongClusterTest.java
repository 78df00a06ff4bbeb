package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import kafkarf.lab.Clusters;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A plan made from text that shows no ids, and two clusters. */
class WrongClusterTest extends OnSimulator {
  private final SimCluster other = newCluster();
  private final SimTopics elsewhere = new SimTopics(other);
  private Path plan;

  @BeforeEach
  void planFromText() {
    other.id = "other";
    topics.create("t", "1 2");
    plan =
        planFromText(
            Clusters.topic("t", "1 2"),
            "--racks 1:a,2:b,3:c,4:a --all-topics --replication-factor 2");
  }

  private void assertRefused(Path given, String... commands) {
    var files = TestFiles.contents(folder);
    for (String command : commands) {
      assertThat(on(other, command, given).expect(3).err()).as(command).contains("wrong-cluster");
    }
    assertThat(TestFiles.contents(folder)).isEqualTo(files);
  }

  @Test
  void oneWithoutItsTopicsIsRefusedByEveryCommandAndTheRightOneStillRuns() {
    elsewhere.create("u", "1");
    assertRefused(
        plan,
        "execute %s --yes --allow drift",
        "rollback %s --yes",
        "cancel %s --yes",
        "cleanup %s --yes",
        "status %s",
        "report %s",
        "audit --after %s");
    Tool.runWith(Clusters.topic("u", "1"), false, Tool.words("status %s --describe -", plan))
        .expect(3);
    live("execute %s --yes", plan).expect(0);
  }

  @Test
  void soIsOneWhoseTopicsHaveOtherIds() {
    elsewhere.create("u", "1");
    elsewhere.create("t", "1 2");
    assertRefused(
        planFromText(describe(), "--all-topics --replication-factor 2"),
        "execute %s --yes",
        "rollback %s --yes",
        "cancel %s --yes");
  }

  @Test
  void topicsOfTheSameNamesDoNotTieItToACluster() {
    elsewhere.create("t", "1 3,4");
    assertRefused(plan, "rollback %s --yes", "cancel %s --yes", "cleanup %s --yes");
    live("execute %s --yes", plan).expect(0);
  }

  @Test
  void aZipIsTiedByTheStateFolderAndTheCureWorks() {
    elsewhere.create("t", "1 2");
    Path zip = TestFiles.zip(plan, "", folder.resolve("plan.zip"));
    on(other, "execute %s --dry-run", zip).expect(0);
    live("execute %s --yes", zip).expect(0);
    assertRefused(
        zip,
        "execute %s --yes",
        "rollback %s --yes",
        "cancel %s --yes",
        "pause %s --yes",
        "status %s");
    live("rollback %s --yes", zip).expect(0);
    Path own = newFolder();
    on(other, "plan --all-topics --replication-factor 2 --out %s", own).expect(0);
    on(other, "execute %s --yes", own).expect(0);
  }

  @Test
  void aCancelThatFindsNothingDoesNotTieABareFile() {
    elsewhere.create("t", "3 4");
    Path file = file("t", "1,2 2,3");
    on(other, "cancel %s --yes", file).expect(0);
    live("execute %s --yes", file).expect(0);
  }

  @Test
  void itsOwnClusterGetsItsRatesBackAfterTheTopicsAreDeleted() {
    topics.fill("t", IN_FLIGHT);
    killInFlight("execute %s --yes" + CRAWL, plan);
    topics.delete("t");
    live("cancel %s --yes", plan).expect(0);
    assertThat(topics.settings().values()).allMatch(Map::isEmpty);
  }
}
