package kafkarf.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import kafkarf.lab.ChildProcess;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.lab.Topics;
import kafkarf.lab.Traffic;
import kafkarf.lab.Wait;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;

/** Replication factors and min ISR change together, under producers. */
class PolicyIT extends OnRealBrokers {
  private static final String MIN_ISR = "min.insync.replicas";
  private static final String[] ALL = {"one", "held", "two", "big", "same"};

  private String minIsr(String topic) {
    return topics.own(Topics.topic(topic)).get(MIN_ISR);
  }

  @Test
  void onePolicyRaisesAndLowersAcrossAKillAndTheRollbackRestoresEverything() {
    topics.create("one", "1 2");
    topics.create("held", "3", Map.of(MIN_ISR, "3"));
    topics.create("two", "1,2 2,3", Map.of(MIN_ISR, "1"));
    topics.create("big", "1,2,3 2,3,4", Map.of(MIN_ISR, "3"));
    topics.create("same", "1,2,3");
    topics.fill("one", IN_FLIGHT);
    topics.fill("held", IN_FLIGHT);
    topics.fill("big", IN_FLIGHT, IN_FLIGHT);
    var settings = topics.settings(ALL);
    var lists = topics.lists(ALL);
    Path policy =
        TestFiles.write(
            folder.resolve("policy.yaml"),
            """
            version: 1
            rules:
              - topics: [big]
                replication-factor: 2
                min-isr: 1
              - topics: [one, held, two, same]
                replication-factor: 3
                min-isr: 2
            """);
    try (Traffic traffic = new Traffic(cluster.bootstrap(), ALL)) {
      Path plan = folder.resolve("plan");
      live("audit --policy %s", policy).expect(1);
      String planned =
          live("plan --policy %s --lower --max-disk-percent 100 --out %s", policy, plan)
              .expect(0)
              .out();
      assertThat(live("execute %s --dry-run --hold-min-isr" + UNATTENDED, plan).expect(0).out())
          .contains("of big: 3 -> 1", "of one, same, two: 1 -> 2");
      try (ChildProcess run = spawn("execute %s --hold-min-isr" + CRAWL + UNATTENDED, plan)) {
        run.awaitOutput("holding min.insync.replicas of held");
        topics.awaitMoving("held");
        topics.awaitMoving("one");
      }
      assertThat(minIsr("one")).isNull();
      assertThat(live("status %s", plan).expect(4).out()).containsPattern("of one.*: 1 -> 2");

      follow(planned, "kafka-rf execute ", " --yes --throttle 50MB").expect(0);
      assertThat(Stream.of(ALL).map(this::minIsr)).containsExactly("2", "2", "2", "1", "2");
      live("audit --policy %s", policy).expect(0);
      live("status %s", plan).expect(0);
      traffic.awaitMore();

      try (ChildProcess run = spawn("rollback %s --yes" + CRAWL, plan)) {
        run.awaitOutput("is inherited again");
        topics.awaitMoving("big");
      }
      assertThat(minIsr("big")).isEqualTo("1");
      live("rollback %s --yes --throttle 50MB", plan).expect(0);
      assertThat(topics.lists(ALL)).isEqualTo(lists);
      assertThat(topics.settings(ALL)).isEqualTo(settings);
      traffic.awaitMore();
      traffic.assertNothingLost();
      assertThat(traffic.refused()).isZero();
    }
  }

  @Test
  void auditWarnsOfTheBrokersDefaultsWhichAreWhatANewTopicGets() {
    Path snapshot = folder.resolve("snapshot.json");
    live("snapshot --out %s", snapshot).expect(0);
    assertThat(Tool.run("audit --fail-on never --snapshot %s", snapshot).out())
        .contains(
            "warning default-rf, default.replication.factor",
            "default.replication.factor=1",
            "warning default-min-isr");
    var created =
        cluster
            .admin()
            .createTopics(
                List.of(new NewTopic("fresh", Optional.empty(), Optional.empty())),
                new CreateTopicsOptions().validateOnly(true));
    assertThat(Wait.on(created.replicationFactor("fresh"))).isEqualTo(1);
  }
}
