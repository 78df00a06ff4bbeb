package kafkarf.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import kafkarf.lab.ChildProcess;
import kafkarf.lab.LocalCluster;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.Slow;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.lab.Topics;
import kafkarf.lab.Traffic;
import kafkarf.lab.Wait;
import kafkarf.model.Setting;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * An apply is killed in mid-raise, under a producer. Whatever is lost or changed meanwhile, the
 * same line again gets there, and leaves every setting as it was.
 */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
@Slow
class AnyMachineIT {
  enum Meanwhile {
    COPIES_LAND_AND_THE_MACHINE_IS_LOST,
    THE_MACHINE_IS_LOST,
    THE_PLAN_FOLDER_IS_LOST,
    ANOTHER_TOPIC_IS_DELETED,
    A_PARTITION_OF_THREE_REPLICAS_IS_ADDED,
    A_PARTITION_OF_ONE_REPLICA_IS_ADDED
  }

  @TempDir Path machine;

  LocalCluster cluster() {
    return OnRealBrokers.sharedCluster();
  }

  /** A topic with one replica and this min ISR has to take writes. */
  String minIsr() {
    return "2";
  }

  @AfterEach
  void restore() {
    Topics.of(cluster()).clear();
  }

  @ParameterizedTest
  @EnumSource(Meanwhile.class)
  void oneMoreApplyEndsIt(Meanwhile meanwhile) {
    Topics topics = Topics.of(cluster());
    topics.create("t", "1 2", Map.of(Setting.UNCLEAN_ELECTION.key(), "true"));
    topics.fill("t", 6_000_000);
    topics.set(Topics.topic("t"), Setting.MIN_ISR.key(), minIsr());
    topics.create("u", "3");
    var before = topics.settings("t");
    String apply =
        "apply --topic t --topic u --rf 3 --throttle 2MB --yes --max-disk-percent 100 --out %s"
            + " --state-dir %s --bootstrap-server "
            + cluster().bootstrap();
    Path plan = machine.resolve("plan");
    Path state = machine.resolve("state");
    try (Traffic producer = new Traffic(cluster().bootstrap(), "t")) {
      try (ChildProcess run = Tool.start(apply, plan, state)) {
        run.awaitOutput("started t-");
      }
      assertThat(topics.own(Topics.topic("t")))
          .containsEntry(Setting.MIN_ISR.key(), "1")
          .containsEntry(Setting.UNCLEAN_ELECTION.key(), "false");
      assertThat(topics.isMoving("t")).isTrue();
      happen(meanwhile, topics);
      Tool.run(apply, plan, state).expect(0);
      producer.awaitMore();
      assertThat(producer.assertNothingLost()).isPositive();
      assertThat(producer.refused()).isZero();
    }
    assertThat(topics.lists("t").values()).allMatch(list -> list.size() == 3);
    Wait.until("every setting is back", () -> topics.settings("t").equals(before));
  }

  private void happen(Meanwhile meanwhile, Topics topics) {
    switch (meanwhile) {
      case COPIES_LAND_AND_THE_MACHINE_IS_LOST -> {
        awaitCopies(topics);
        TestFiles.delete(machine);
      }
      case THE_MACHINE_IS_LOST -> TestFiles.delete(machine);
      case THE_PLAN_FOLDER_IS_LOST -> TestFiles.delete(machine.resolve("plan"));
      case ANOTHER_TOPIC_IS_DELETED -> topics.delete("u");
      case A_PARTITION_OF_THREE_REPLICAS_IS_ADDED -> addPartition(topics, "2,3,4");
      case A_PARTITION_OF_ONE_REPLICA_IS_ADDED -> addPartition(topics, "2");
    }
  }

  private static void awaitCopies(Topics topics) {
    Wait.until("the copies land", () -> topics.moving().isEmpty());
  }

  /** ZooKeeper adds none to a topic that is moving, and Kafka only with partition 0's factor. */
  private static void addPartition(Topics topics, String list) {
    awaitCopies(topics);
    topics.extend("t", topics.lists("t").get("t-0").size() == 1 ? "2" : "2,3,4");
    topics.reassign("t", 2, list);
    Wait.until("the new partition rests", () -> topics.layout("t").endsWith(" " + list));
  }
}
