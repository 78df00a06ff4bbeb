package kafkarf.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import kafkarf.lab.CommandResult;
import kafkarf.lab.LocalCluster;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.Slow;
import kafkarf.lab.Tool;
import kafkarf.lab.Topics;
import kafkarf.lab.Wait;
import org.junit.jupiter.api.Test;

/** Cordons, frozen brokers and wrong ports. */
@Slow
class RealClustersIT extends OnRealBrokers {
  @Test
  void theControllerRefusesAListThatKeepsACordonedBrokerAndTakesOneThatReplacesIt() {
    topics.create("t", "2,4");
    topics.set(Topics.broker(4), "cordoned.log.dirs", "*");
    try {
      Wait.until("the controller refuses", () -> refusesForACordon("2,4"));
      assertThat(live("plan --topic t --replication-factor 3 --out -").expect(3).err())
          .contains("cordoned guard");
      live("execute %s" + UNATTENDED, plan("--topic t --replication-factor 3 --replace-brokers 4"))
          .expect(0);
    } finally {
      topics.set(Topics.broker(4), "cordoned.log.dirs", null);
    }
    Wait.until("the cordon is lifted", () -> !refusesForACordon("2,4"));
    topics.awaitLayout("t", "2,4");
  }

  private boolean refusesForACordon(String list) {
    Throwable error = catchThrowable(() -> topics.reassign("t", 0, list));
    return error != null && String.valueOf(error.getCause()).contains("cordoned");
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
