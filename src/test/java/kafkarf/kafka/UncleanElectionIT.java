package kafkarf.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import kafkarf.lab.ChildProcess;
import kafkarf.lab.LocalCluster;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.Slow;
import kafkarf.lab.Tool;
import kafkarf.lab.Topics;
import kafkarf.lab.Wait;
import kafkarf.model.Setting;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A leader goes away during a raise of topics that allow unclean elections. */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
@Slow
class UncleanElectionIT {
  private static final String UNCLEAN = Setting.UNCLEAN_ELECTION.key();
  private static final long BYTES = 20_000_000;
  private static final List<String> NAMES = List.of("own", "inherits");

  @TempDir Path plan;

  LocalCluster cluster() {
    return OnRealBrokers.sharedCluster();
  }

  @AfterEach
  void restore() {
    cluster().startAll();
    Topics.of(cluster()).set(Topics.broker(""), UNCLEAN, null);
    Topics.of(cluster()).clear();
  }

  @Test
  void noRecordIsLostToARestartACrashAKilledRunnerOrACancel() {
    LocalCluster cluster = cluster();
    Topics topics = Topics.of(cluster);
    String connect = " %s --bootstrap-server " + cluster.bootstrap();
    topics.set(Topics.broker(""), UNCLEAN, "true");
    topics.create("own", "4", Map.of(UNCLEAN, "true"));
    topics.create("inherits", "4");
    NAMES.forEach(name -> topics.fill(name, BYTES));
    long records = topics.highWatermark("own", 0);
    var before = topics.settings("own", "inherits");
    Runnable requireEveryRecord =
        () -> {
          cluster.startAll();
          for (String name : NAMES) {
            Wait.until(name + " is served", () -> topics.highWatermark(name, 0) >= 0);
            assertThat(topics.highWatermark(name, 0))
                .as("the records of " + name)
                .isEqualTo(records);
          }
        };
    Tool.run(
            "plan --all-topics --replication-factor 3 --throttle 50kB --max-disk-percent 100 --out"
                + connect,
            plan)
        .expect(0);

    try (ChildProcess run = Tool.start("execute --yes" + connect, plan)) {
      NAMES.forEach(topics::awaitMoving);
      cluster.stop(4);
      run.awaitOutput("broker 4 is down");
      requireEveryRecord.run();
    }
    assertThat(topics.moving()).as("the copies are still partial").hasSize(2);
    cluster.kill(4);
    assertThat(Tool.run("cancel --yes" + connect, plan).expect(4).out())
        .contains(
            UNCLEAN + " (was 'true') of topic own", UNCLEAN + " (was unset) of topic inherits");
    requireEveryRecord.run();

    Tool.run("execute --yes --throttle 50MB" + connect, plan).expect(0);
    requireEveryRecord.run();
    assertThat(topics.settings("own", "inherits")).isEqualTo(before);
  }
}
