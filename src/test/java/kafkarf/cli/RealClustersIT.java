package kafkarf.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import kafkarf.lab.CommandResult;
import kafkarf.lab.LocalCluster;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.Slow;
import kafkarf.lab.Tool;
import kafkarf.lab.Topics;
import kafkarf.lab.Wait;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** Cordons, frozen brokers and wrong ports. */
@Slow
class RealClustersIT extends OnRealBrokers {
  @Test
  void aCordonedBrokerGetsNothingNewAndBothWaysOutWork() {
    topics.create("free", "2,3 3,2");
    topics.create("stuck", "2,4");
    Path before = plan("--topic stuck --replication-factor 3");
    topics.set(Topics.broker(4), "cordoned.log.dirs", "*");
    Wait.until(
        "the controller refuses",
        () ->
            cluster
                .admin()
                .alterPartitionReassignments(
                    Map.of(
                        new TopicPartition("stuck", 0),
                        Optional.of(new NewPartitionReassignment(List.of(2, 4)))))
                .all()
                .toCompletionStage()
                .handle((done, error) -> String.valueOf(error).contains("cordoned"))
                .toCompletableFuture()
                .get());

    assertThat(
            Tool.lists(plan("--topic free --replication-factor 3").resolve("reassignment.json"))
                .values())
        .allMatch(list -> list.contains(1));
    assertThat(live("plan --topic stuck --replication-factor 3 --out -").expect(3).err())
        .contains("cordoned guard", "--replace-brokers");
    assertThat(live("execute %s" + UNATTENDED, before).expect(3).err())
        .contains("broker 4 (cordoned)");
    Path replaced = plan("--topic stuck --replication-factor 3 --replace-brokers 4");
    live("execute %s" + UNATTENDED, replaced).expect(0);
    assertThat(live("rollback %s --yes --max-wait 1s", replaced).expect(4).out())
        .contains("(cordoned)");

    topics.set(Topics.broker(4), "cordoned.log.dirs", null);
    Wait.until("the rollback is done", () -> live("rollback %s --yes", replaced).exit() == 0);
    assertThat(topics.layout("stuck")).isEqualTo("2,4");
  }

  /** A client picks one of the two at random, so several are started. */
  @Test
  void aFrozenBootstrapServerFailsNoCommand() {
    topics.create("t", "1,2,3");
    cluster.freeze(4);
    String bootstrap = cluster.address(4) + "," + cluster.address(1);
    List<CompletableFuture<CommandResult>> audits =
        IntStream.range(0, 6)
            .mapToObj(
                i ->
                    CompletableFuture.supplyAsync(
                        () -> Tool.run("audit --fail-on never --bootstrap-server " + bootstrap),
                        task -> new Thread(task).start()))
            .toList();
    audits.forEach(audit -> audit.join().expect(0));
  }

  @Test
  void aControllersPortIsCalledThat() {
    assertThat(
            Tool.run("audit --bootstrap-server " + cluster.address(LocalCluster.CONTROLLER))
                .expect(1)
                .err())
        .contains("port of a controller")
        .doesNotContain("zookeeper");
  }

  @Test
  void theStockVerifyDeletesTheLimitOnMovesBetweenDisksAndARunDoesNot() {
    String limit = "replica.alter.log.dirs.io.max.bytes.per.second";
    topics.create("t", "1");
    topics.set(Topics.broker(1), limit, "1000000");
    Path file = file("t", "1,2");
    live("execute %s" + UNATTENDED, file).expect(0);
    assertThat(topics.own(Topics.broker(1))).containsKey(limit);
    stock("kafka-reassign-partitions.sh --verify --reassignment-json-file %s", file);
    Wait.until("the limit is gone", () -> !topics.own(Topics.broker(1)).containsKey(limit));
  }
}
