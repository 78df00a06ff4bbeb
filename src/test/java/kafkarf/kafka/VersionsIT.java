package kafkarf.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import kafkarf.lab.ChildProcess;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Jvm;
import kafkarf.lab.LocalCluster;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.lab.Topics;
import kafkarf.lab.Traffic;
import kafkarf.lab.Wait;
import kafkarf.model.Setting;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** mvn verify -Pversions */
@Tag("versions")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class VersionsIT {
  @TempDir Path plan;

  @ParameterizedTest
  @ValueSource(strings = {"2.8.2", "3.9.1", "4.0.0", "4.4.0"})
  void aThrottledRaiseIsCancelledFinishedAndRolledBackWithABrokerDownForPartOfIt(String version) {
    try (LocalCluster cluster = Releases.start(version)) {
      Topics topics = Topics.of(cluster);
      String connect = " %s --bootstrap-server " + cluster.bootstrap();
      topics.create("t", "1 2 3");
      topics.fill("t", 12_000_000);
      topics.set(Topics.broker(1), Setting.LEADER_RATE.key(), "77000000");
      topics.set(Topics.topic("t"), Setting.LEADER_REPLICAS.key(), "9:9");
      var before = topics.settings("t");
      Tool.run("plan --topic t --replication-factor 3 --max-disk-percent 100 --out" + connect, plan)
          .expect(0);

      try (Traffic traffic = new Traffic(cluster.bootstrap(), "t")) {
        try (ChildProcess run =
            Tool.start("execute --yes --max-disk-percent 100 --throttle 50kB" + connect, plan)) {
          run.awaitOutput("3 moving");
          cluster.stop(4);
          run.awaitOutput("broker 4 is down");
          assertThat(topics.moving()).as("the throttle holds the copies back").hasSize(3);
          assertThat(Tool.run("cancel --yes" + connect, plan).expect(4).out())
              .contains("cannot be put back yet");
          run.await().expect(4);
        }
        topics.awaitLayout("t", "1 2 3");
        cluster.startAll();
        Tool.run("cancel --yes" + connect, plan).expect(0);
        assertThat(topics.settings("t")).isEqualTo(before);

        Tool.run("execute --yes --throttle 20MB" + connect, plan).expect(0);
        assertThat(topics.lists("t")).isEqualTo(Tool.lists(plan.resolve("reassignment.json")));
        cluster.stop(4);
        Tool.run("rollback --yes" + connect, plan).expect(0);
        cluster.startAll();
        assertThat(topics.layout("t")).isEqualTo("1 2 3");
        assertThat(topics.settings("t")).isEqualTo(before);
        traffic.assertNothingLost();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.8.2", "3.9.1", "4.0.0", "4.4.0"})
  void aDeadBrokerIsReplacedAloneAndInTheMiddleOfARaise(String version) {
    try (LocalCluster cluster = Releases.start(version)) {
      Topics topics = Topics.of(cluster);
      String connect = " %s --bootstrap-server " + cluster.bootstrap();
      topics.create("t", "4,2,3 2,4,3 3,2,4", Map.of("min.insync.replicas", "2"));
      topics.create("raised", "4,2 2,3 3,2");
      topics.create("pending", "1,4");
      topics.fill("t", 2_000_000);
      topics.fill("raised", 8_000_000);
      Path raise = plan.resolve("raise");
      Tool.run(
              "plan --topic raised --replication-factor 3 --max-disk-percent 100 --out" + connect,
              raise)
          .expect(0);
      try (ChildProcess run =
          Tool.start("execute --yes --max-disk-percent 100 --throttle 50kB" + connect, raise)) {
        run.awaitOutput("3 moving");
      }
      cluster.kill(4);
      try (Traffic traffic = new Traffic(cluster.bootstrap(), "t")) {
        List<String> advised = new ArrayList<>();
        Tool.run("status --format json" + connect, raise)
            .expect(4)
            .json()
            .at("/recovery/commands")
            .forEach(command -> advised.add(command.asText().replace("kafka-rf ", "")));
        assertThat(advised).hasSize(3);
        Tool.run(advised.get(0) + " --yes").expect(4);
        Tool.run(advised.get(1) + " --yes").expect(0);
        Tool.run(advised.get(2) + " --out %s", plan.resolve("onward")).expect(0);
        String execute = "execute --yes --max-disk-percent 100" + connect;
        Tool.run(execute, plan.resolve("onward")).expect(0);

        Tool.run(
                "plan --replace-brokers 4 --exclude-topic pending --step --max-disk-percent 100"
                    + " --out"
                    + connect,
                plan.resolve("rest"))
            .expect(0);
        Tool.run(execute, plan.resolve("rest")).expect(0);
        assertThat(topics.lists("t", "raised").values())
            .allSatisfy(list -> assertThat(list).containsExactlyInAnyOrder(1, 2, 3));
        traffic.awaitMore();
        traffic.assertNothingLost();
        assertThat(traffic.refused()).isZero();
      }
      // The manual's way out of a move that waits for a dead replica.
      topics.reassign("pending", 0, "1,4,2");
      Wait.until("the copy is in sync", () -> topics.describe("pending").get(0).isr().size() == 2);
      assertThat(topics.isMoving("pending")).isEqualTo(!version.equals("4.4.0"));
      topics.reassign("pending", 0, "1,2,3");
      topics.awaitLayout("pending", "1,2,3");
    }
  }

  @ParameterizedTest
  @CsvSource({"3.6.2, false", "3.7.0, true"})
  void minIsrIsCappedFrom37AndEachBrokerHasItsOwnDefault(String version, boolean capped) {
    try (LocalCluster cluster = Releases.start(version, List.of("a", "b"))) {
      Topics topics = Topics.of(cluster);
      String connect = " --bootstrap-server " + cluster.bootstrap();
      topics.create("t", "1", Map.of("min.insync.replicas", "2"));
      assertThat(topics.acceptsWrite("t", 0)).isEqualTo(capped);
      assertThat(Tool.run("audit" + connect).out().contains("under-min-isr")).isEqualTo(!capped);
      Tool.run(
              "plan --topic t --replication-factor 2 --max-disk-percent 100 --out %s" + connect,
              plan)
          .expect(0);
      Tool.run("execute %s --yes --hold-min-isr --max-disk-percent 100" + connect, plan).expect(0);
      Tool.run("rollback %s --yes" + connect, plan).expect(0);

      topics.create("inherits", "1,2 2,1");
      topics.set(Topics.broker(2), "min.insync.replicas", "2");
      CommandResult audit = Tool.run("audit --topic inherits --format json" + connect);
      assertThat(audit.err()).contains("different defaults");
      assertThat(audit.json().at("/topics/0/min_isr").asInt()).isEqualTo(2);
    }
  }

  @Test
  void aRateThatKafka24HidesIsNeverOverwrittenAndOurOwnAreStillRemoved() {
    try (LocalCluster cluster = Releases.start("2.4.1", List.of("a", "b"))) {
      Topics topics = Topics.of(cluster);
      String connect = " %s --bootstrap-server " + cluster.bootstrap();
      topics.create("t", "1");
      topics.fill("t", 12_000_000);
      Tool.run("plan --topic t --replication-factor 2 --out" + connect, plan).expect(0);
      try (ChildProcess run = Tool.start("execute --yes --throttle 50kB" + connect, plan)) {
        run.awaitOutput("1 moving");
      }
      Tool.run("execute --yes --throttle 50MB" + connect, plan).expect(0);
      assertThat(topics.own(Topics.broker(1))).isEmpty();
      Tool.run("rollback --yes" + connect, plan).expect(0);

      var rate =
          new AlterConfigOp(
              new ConfigEntry(Setting.LEADER_RATE.key(), "77000000"), AlterConfigOp.OpType.SET);
      Wait.on(
          cluster.admin().incrementalAlterConfigs(Map.of(Topics.broker(1), List.of(rate))).all());
      Wait.until(
          "the rate shows",
          () -> topics.own(Topics.broker(1)).containsKey(Setting.LEADER_RATE.key()));
      assertThat(Tool.run("execute --yes" + connect, plan).expect(1).err())
          .contains("do not reveal its value");
      Tool.run("execute --yes --throttle none" + connect, plan).expect(0);
      assertThat(topics.own(Topics.broker(1))).containsOnlyKeys(Setting.LEADER_RATE.key());
    }
  }

  @Test
  void whetherTheStockCancelStopsARaiseDependsOnTheScriptsAndNotOnTheBrokers() {
    try (LocalCluster cluster = Releases.start("4.4.0", List.of("a", "b"))) {
      Topics topics = Topics.of(cluster);
      topics.create("t", "1");
      cluster.stop(2);
      topics.reassign("t", 0, "1,2");
      Path file =
          TestFiles.write(
              plan.resolve("raise.json"),
              "{\"version\":1,\"partitions\":[{\"topic\":\"t\",\"partition\":0,\"replicas\":[1,2]}]}");
      for (String scripts : List.of("3.7.0", "4.0.0", "4.4.0")) {
        CommandResult.of(
                new ProcessBuilder(
                    Jvm.command(
                        Releases.classPath(scripts),
                        "org.apache.kafka.tools.reassign.ReassignPartitionsCommand",
                        Tool.words(
                            "--cancel --preserve-throttles --reassignment-json-file %s"
                                + " --bootstrap-server %s",
                            file, cluster.address(1)))))
            .expect(0);
        assertThat(topics.isMoving("t")).as(scripts).isEqualTo(!scripts.equals("4.4.0"));
      }
    }
  }
}
