package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import kafkarf.lab.CommandResult;
import kafkarf.lab.LocalCluster;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Planning and running as one command that can be repeated. */
class ApplyTest extends OnSimulator {
  private Path plan;

  @BeforeEach
  void createTopic() {
    topics.create("orders", "1 2 3");
    topics.fill("orders", IN_FLIGHT);
    plan = folder.resolve("plan");
  }

  private String raise() {
    return "apply --topic orders --rf 3 --out " + plan;
  }

  private void assertRaised(String topic) {
    assertThat(topics.lists(topic).values()).allMatch(list -> list.size() == 3);
    assertThat(topics.moving()).isEmpty();
    assertThat(topics.settings().values()).allMatch(Map::isEmpty);
  }

  @Test
  void itAsksOnceRunsAndPrintsARollbackThatWorks() {
    CommandResult result =
        answering(
                Tool.answer("y", () -> assertThat(topics.layout("orders")).isEqualTo("1 2 3")),
                raise())
            .expect(0);
    assertThat(result.err())
        .containsOnlyOnce("Go ahead?")
        .containsOnlyOnce("Replication factor 3: 3 partitions")
        .containsOnlyOnce("6 replicas, ")
        .contains(" at sim:9092", "Broker losses survived");
    assertRaised("orders");
    assertThat(live("report %s", plan).out()).contains("kafka-rf apply");

    follow(result.out(), "kafka-rf rollback", " --yes").expect(0);
    assertThat(topics.layout("orders")).isEqualTo("1 2 3");
    live(raise() + " --yes").expect(0);
    assertRaised("orders");
  }

  @Test
  void withNothingToChangeItWritesNothing() {
    String same = "apply --topic orders --rf 1 --out " + plan;
    assertThat(live(same).expect(0).out()).contains("nothing to change");
    assertThat(live(same + " --format json").events("end"))
        .singleElement()
        .matches(end -> end.get("result").asText().equals("complete"));
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aDryRunADeclineAndARefusalChangeNothing() {
    assertThat(live(raise() + " --dry-run").expect(0).out())
        .contains("Replication factor 3:", "Dry run: nothing was changed");
    assertThat(live("plan --topic orders --rf 3 --dry-run --out %s", plan).expect(0).out())
        .contains("Replicas to copy", "nothing was written")
        .doesNotContain("kafka-rf execute");
    assertThat(folder).isEmptyDirectory();

    answering(Tool.answer("n", () -> {}), raise()).expect(4);
    live(raise()).expect(2);
    topics.create("other", "1");
    topics.fill("other", 100 * IN_FLIGHT);
    topics.reassign("other", 0, "2");
    assertThat(live(raise() + " --yes").expect(3).err()).contains("other-reassignments");
    assertThat(topics.layout("orders")).isEqualTo("1 2 3");
    assertThat(topics.settings().values()).allMatch(Map::isEmpty);
  }

  @Test
  void afterAKillItResumesWhateverTheLimitsAndKeepsTheWholeRollback() {
    killInFlight(raise() + " --yes --max-partitions 1" + CRAWL);
    assertThat(live("apply --topic orders --rf 2 --yes").expect(3).err())
        .as("another request")
        .contains("mid-move");

    CommandResult resumed =
        live("apply --topic=orders --replication-factor 3 --throttle 50mb --max-disk-percent 90"
                + " --yes")
            .expect(0);
    assertThat(resumed.err()).contains("Resuming", plan.toString());
    assertRaised("orders");
    follow(resumed.out(), "kafka-rf rollback", " --yes").expect(0);
    assertThat(topics.layout("orders")).isEqualTo("1 2 3");
  }

  @Test
  void afterAClosedWindowItResumesAndIsThenIdle() {
    live(raise() + " --yes --throttle 1MB --max-partitions 1 --stop-after 5s").expect(4);
    assertThat(live(raise() + " --dry-run").expect(0).out()).contains("2 partitions of orders");
    live(raise() + " --yes").expect(0);
    assertRaised("orders");
    assertThat(live(raise()).expect(0).all())
        .contains("nothing to change")
        .doesNotContain("Resuming");
  }

  @Test
  void aPolicyIsTheSameRequestWhereverItLiesButNotOnceItsRulesDiffer() {
    String rule = "version: 1\nrules:\n  - topics: orders\n    replication-factor: ";
    killInFlight(
        "apply --yes --out %s --policy %s" + CRAWL,
        plan,
        TestFiles.write(folder.resolve("a.yaml"), rule + "3\n"));
    live("apply --yes --policy %s", TestFiles.write(folder.resolve("a.yaml"), rule + "2\n"))
        .expect(3);
    live(
            "apply --yes --throttle 50MB --policy %s",
            TestFiles.write(folder.resolve("b.yaml"), "# moved\n" + rule + "3\n"))
        .expect(0);
    assertRaised("orders");
  }

  @Test
  void aResumedRequestAlsoCoversTheTopicsThatHaveComeSince() {
    killInFlight("apply --all-topics --rf 3 --yes --out %s" + CRAWL, plan);
    topics.create("later", "4");
    live("apply --all-topics --rf 3 --yes --throttle 50MB --out %s", folder.resolve("next"))
        .expect(0);
    assertRaised("orders");
    assertRaised("later");
  }

  @Test
  void aRunThatHasDriftedIsPlannedAfresh() {
    live(raise() + " --yes --throttle 1MB --max-partitions 1 --stop-after 5s").expect(4);
    topics.reassign("orders", 2, "4");
    await(() -> !copying());
    live("apply --topic orders --rf 3 --yes --out %s", folder.resolve("next")).expect(0);
    assertRaised("orders");
    live("status").expect(0);
  }

  @Test
  void itRedoesATopicThatWasRolledBackByName() {
    live(raise() + " --yes").expect(0);
    live("rollback %s --topic orders --yes", plan).expect(0);
    live(raise() + " --yes").expect(0);
    assertRaised("orders");
  }

  @Test
  void itIsNotDoneWhileAPartitionHasToBeLeftAlone() {
    cluster.stop(3);
    String two = "apply --topic orders --rf 2 --yes --out " + plan;
    live(two + " --dry-run").expect(4);
    assertThat(live(two).expect(4).out()).contains("has to wait").doesNotContain("Done");
    assertThat(live(two).expect(4).out()).contains("nothing can be changed now");
  }

  @Test
  void whatChangesSafetyComesLastBesideTheQuestion() {
    topics.create("held", "1 2", Map.of(MIN_ISR, "2"));
    List<String> lines =
        answering(Tool.answer("n", () -> {}), "apply --topic held --rf 3 --out %s", newFolder())
            .err()
            .lines()
            .toList();
    assertThat(lines.get(lines.size() - 2)).contains("Hold", "held");
    assertThat(lines).filteredOn(line -> line.startsWith("warning: ")).isNotEmpty();
  }

  @Test
  void anApplyThatLeavesATopicOffItsRuleNamesIt() {
    topics.create("wide", "1,2,3");
    Path policy =
        TestFiles.write(
            folder.resolve("p.yaml"),
            "{version: 1, rules: [{topics: [wide], replication-factor: 2}]}");
    CommandResult result = live("apply --policy %s --yes --format json", policy).expect(0);
    assertThat(result.end().at("/off_rule/0/topic").asText()).isEqualTo("wide");
    assertThat(result.notice("off-policy")).contains("wide", "--lower");
    assertThat(live("apply --policy %s --yes", policy).all())
        .contains("wide")
        .doesNotContain("nothing to change");
  }

  @Test
  void aReplacementEndsWellThoughTheClusterThenForgetsTheDeadBroker() {
    SimCluster old = new SimCluster(false, LocalCluster.FOUR_IN_THREE_RACKS, 0, new Random(1));
    new SimTopics(old).create("t", "1,2,3 2,3,1");
    old.stop(1);
    on(old, "apply --replace-brokers 1 --yes --out %s", newFolder()).expect(0);
    assertThat(old.partitions()).noneMatch(partition -> partition.replicas.contains(1));
  }
}
