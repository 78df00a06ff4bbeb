package kafkarf.cli;

import static kafkarf.lab.Topics.broker;
import static kafkarf.lab.Topics.topic;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Predicate;
import kafkarf.lab.ChildProcess;
import kafkarf.lab.CommandResult;
import kafkarf.lab.LocalCluster;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.Slow;
import kafkarf.lab.Tool;
import kafkarf.lab.Traffic;
import kafkarf.lab.Wait;
import org.junit.jupiter.api.Test;

/** The tool runs as a process of its own here, so that it can be killed. */
class FaultsIT extends OnRealBrokers {
  private static final String MIN_ISR = "min.insync.replicas";

  private CommandResult process(String line, Object... values) {
    try (ChildProcess child = spawn(line, values)) {
      return child.await();
    }
  }

  /** Somebody raises the rates in mid-run, which lets a crawling copy finish. Theirs stand. */
  private void speedUp(int... brokers) {
    for (int id : brokers) {
      topics.set(broker(id), "leader.replication.throttled.rate", "100000000");
      topics.set(broker(id), "follower.replication.throttled.rate", "100000000");
    }
  }

  @Test
  void holdingMinIsrRefusesNoWriteAndLeavesAnOwnAndAnInheritedSettingAsTheyWere() {
    topics.set(broker(""), MIN_ISR, "2");
    try {
      topics.create("own", "1 2", Map.of(MIN_ISR, "2"));
      topics.create("inherits", "3 4");
      topics.fill("own", 3_000_000);
      topics.fill("inherits", 3_000_000);
      var before = topics.settings("own", "inherits");
      Path plan = plan("--all-topics --replication-factor 3");
      try (Traffic traffic = new Traffic(cluster.bootstrap(), "own", "inherits")) {
        assertThat(process("execute %s --no-hold-min-isr --dry-run", plan).expect(3).err())
            .contains("write-outage", "own-0", "inherits-1", "--hold-min-isr");
        assertThat(process("execute %s --throttle 3MB" + UNATTENDED, plan).expect(0).err())
            .contains("holding min.insync.replicas of inherits at 1", "of own back to 2");
        assertThat(topics.settings("own", "inherits")).isEqualTo(before);
        process("rollback %s --yes", plan).expect(0);
        assertThat(topics.layout("own")).isEqualTo("1 2");
        assertThat(topics.describe("own"))
            .as("no dropped replica is left eligible")
            .allMatch(partition -> partition.elr().isEmpty());
        traffic.assertNothingLost();
        assertThat(traffic.refused()).isZero();
      }
    } finally {
      topics.set(broker(""), MIN_ISR, "1");
    }
  }

  @Test
  @Slow
  void killedAtAnyMomentARunResumesAndRollsBack() {
    topics.create("t", "1 2 3 4 1 2", Map.of(MIN_ISR, "2"));
    topics.fill("t", 2_500_000);
    var before = topics.settings("t");
    Path plan = plan("--topic t --replication-factor 3");
    String execute = "execute %s --hold-min-isr --throttle 2MB --max-partitions 2" + UNATTENDED;
    try (Traffic traffic = new Traffic(cluster.bootstrap(), "t")) {
      killWhen(execute, plan, run -> Files.exists(plan.resolve("run.json")));
      killWhen(execute, plan, run -> !topics.moving().isEmpty());
      killWhen(execute, plan, run -> run.output().contains("finished t-"));
      process("rollback %s --yes", plan).expect(0);
      assertThat(topics.layout("t")).isEqualTo("1 2 3 4 1 2");
      assertThat(topics.settings("t")).isEqualTo(before);

      killWhen(execute, plan, run -> run.output().contains("started t-"));
      killWhen("execute %s --throttle 50MB --yes", plan, run -> run.output().contains("back to 2"));
      process("execute %s --yes", plan).expect(0);
      assertThat(topics.lists("t")).isEqualTo(Tool.lists(plan.resolve("reassignment.json")));
      assertThat(topics.settings("t")).isEqualTo(before);
      traffic.assertNothingLost();
      assertThat(traffic.refused()).isZero();
    }
  }

  private void killWhen(String line, Path plan, Predicate<ChildProcess> moment) {
    try (ChildProcess run = spawn(line, plan)) {
      Wait.until("the moment to kill", () -> moment.test(run) || !run.isAlive());
      assertThat(moment.test(run) || run.isAlive()).as(run.output()).isTrue();
    }
  }

  @Test
  @Slow
  void aRunOutlivesItsTargetItsLeaderAndTheController() {
    topics.create("t", "1,2");
    topics.fill("t", IN_FLIGHT);
    Path file = file("t", "1,2,4");
    try (Traffic traffic = new Traffic(cluster.bootstrap(), "t");
        ChildProcess run =
            spawn("execute %s --timeout 5s --allow changed-rates" + CRAWL + UNATTENDED, file)) {
      topics.awaitMoving("t");
      cluster.kill(4);
      run.awaitOutput("stalled t-0: broker 4 is down");
      assertThat(live("status %s", file).expect(4).out())
          .contains("Stalled because broker 4 is down", "Start broker 4");
      cluster.stop(1);
      cluster.kill(LocalCluster.CONTROLLER);
      run.awaitOutput("Trying again");
      cluster.startAll();
      speedUp(1, 2, 4);
      run.await().expect(0);
      traffic.awaitMore();
      traffic.assertNothingLost();
    }
    topics.awaitLayout("t", "1,2,4");
    assertThat(topics.own(topic("t"))).isEmpty();
  }
}
