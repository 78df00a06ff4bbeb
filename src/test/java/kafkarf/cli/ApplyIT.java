package kafkarf.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import kafkarf.lab.ChildProcess;
import kafkarf.lab.CommandResult;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.lab.Topics;
import org.junit.jupiter.api.Test;

/** Everyday use on real brokers: one command, and a status and a cancel that need no plan. */
class ApplyIT extends OnRealBrokers {
  @Test
  void anApplyIsFoundAfterAKillResumedAndUndone() {
    topics.create("orders", "1", Map.of("min.insync.replicas", "2"));
    topics.fill("orders", IN_FLIGHT);
    var before = topics.settings("orders");
    Path plan = folder.resolve("plan");
    Path config =
        TestFiles.write(
            folder.resolve("prod.properties"), "bootstrap.servers=" + cluster.bootstrap());
    String apply = "apply --topic orders --rf 3 --out %s --command-config %s" + UNATTENDED;
    killInFlight(apply + CRAWL, plan, config);

    assertThat(live("status").expect(4).out())
        .contains(
            "1 partition is moving",
            "min.insync.replicas=1",
            "borrowed by " + plan,
            "kafka-rf execute " + plan);
    CommandResult resumed = Tool.run(apply + " --throttle 50MB/s", plan, config).expect(0);
    assertThat(resumed.err()).contains("Resuming", " at " + cluster.bootstrap());
    topics.awaitFile(plan.resolve("reassignment.json"));
    assertThat(topics.settings("orders")).isEqualTo(before);
    live("status").expect(0);
    assertThat(Tool.run(apply, plan, config).expect(0).out()).contains("nothing to change");

    follow(resumed.out(), "kafka-rf rollback", " --yes").expect(0);
    topics.awaitLayout("orders", "1");
  }

  @Test
  void cancelAllStopsARunnerAndAbortsSomebodysMoveToo() {
    topics.create("ours", "1");
    topics.create("theirs", "1");
    topics.fill("ours", IN_FLIGHT);
    topics.fill("theirs", IN_FLIGHT);
    topics.set(Topics.topic("theirs"), "leader.replication.throttled.replicas", "*");
    var before = topics.settings("ours", "theirs");
    try (ChildProcess runner =
        spawn(
            "apply --topic ours --rf 2 --out %s --detailed-exit-codes" + UNATTENDED + CRAWL,
            folder.resolve("plan"))) {
      runner.awaitOutput("started ");
      topics.reassign("theirs", 0, "1,4");
      assertThat(live("status").expect(4).out())
          .contains("2 partitions are moving", "a kafka-rf is running it");

      assertThat(live("cancel --all --yes").expect(0).err()).contains("Stop", "2 reassignments");
      runner.await().expect(5);
    }
    topics.awaitLayout("ours", "1");
    topics.awaitLayout("theirs", "1");
    assertThat(topics.settings("ours", "theirs")).isEqualTo(before);
  }
}
