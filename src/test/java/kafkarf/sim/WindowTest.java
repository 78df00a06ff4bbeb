package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import kafkarf.lab.CommandResult;
import kafkarf.model.PartitionId;
import kafkarf.model.Setting;
import org.junit.jupiter.api.Test;

/** Runs that have only so much time or bandwidth. */
class WindowTest extends OnSimulator {
  @Test
  void aChangeWindowLeavesNoSettingBehindAndTheNextRunKeepsItsThrottle() {
    topics.create("t", "1 2 3");
    topics.fill("t", 4_000_000);
    var before = topics.settings();
    Path plan = plan("--topic t --replication-factor 2");

    live("execute %s --throttle 1500kB --max-partitions 1 --stop-after 2s --yes", plan).expect(4);
    assertThat(topics.moving()).isEmpty();
    assertThat(topics.settings()).isEqualTo(before);
    assertThat(topics.lists("t").values())
        .anyMatch(list -> list.size() == 2)
        .anyMatch(list -> list.size() == 1);

    meanwhile(
            () ->
                topics.settings().values().stream()
                    .anyMatch(own -> "1500000".equals(own.get(LEADER_RATE))),
            () -> {},
            "execute %s --yes",
            plan)
        .expect(0);
    assertThat(topics.settings()).isEqualTo(before);
  }

  @Test
  void statusNamesAPartitionThatOutgrowsItsThrottle() {
    topics.create("hot", "1");
    topics.fill("hot", IN_FLIGHT);
    Path plan = plan("--topic hot --replication-factor 2");
    killWhen(
        () -> {
          if (!copying()) {
            return false;
          }
          cluster.write(new PartitionId("hot", 0), 1_000_000, SimLog.Cleanup.NONE);
          JsonNode status = live("status %s --format json", plan).expect(4).json();
          assertThat(status.at("/stalls/0/cause").asText()).isEqualTo("outgrows-throttle");
          assertThat(status.at("/stalls/0/cure").asText())
              .containsPattern("kafka-rf adjust .* --throttle [\\d.]+MB$");
          assertThat(status.get("seconds_left").isNull()).isTrue();
          return true;
        },
        "execute %s --yes" + CRAWL,
        plan);
    CommandResult watched =
        meanwhile(
            () -> true,
            () -> live("execute %s --throttle 100MB --yes", plan).expect(0),
            "status %s --watch",
            plan);
    assertThat(watched.expect(0).out()).contains("all in sync");
  }

  @Test
  void onlyTheCopiesThatLandInTimeAreStarted() {
    topics.create("t", "1 1 1");
    topics.fill("t", 40_000_000, 1_000_000);
    Path file = file("t", "1,2 1,2 1,2");
    live("execute %s --finish-by 2001-01-01T05:00 --yes", file).expect(2);
    assertThat(live("execute %s --throttle 1MB --finish-by 40s --yes", file).expect(4).out())
        .contains(
            "does not fit before --finish-by",
            "2 of 3 partitions done",
            "t-0: its copy would not land in time",
            "No setting is left borrowed");
    assertThat(topics.layout("t")).isEqualTo("1 1,2 1,2");
  }

  @Test
  void copiesThatAreCancelledAtTheStopLeaveNoSettingAndTheRollbackRestoresTheOrder() {
    topics.create("t", "3,1 2,1");
    topics.fill("t", IN_FLIGHT);
    var before = topics.settings();
    Path file = file("t", "2,1,3 2,1,4");
    meanwhile(
            () -> topics.moving().size() == 2,
            () -> {},
            "execute %s --stop-after 1m --cancel-at-stop --yes" + CRAWL,
            file)
        .expect(4);
    assertThat(topics.layout("t")).as("a cancel leaves the target's order").isEqualTo("1,3 2,1");
    assertThat(topics.settings()).isEqualTo(before);
    live("rollback %s --yes", file).expect(0);
    assertThat(topics.layout("t")).isEqualTo("3,1 2,1");
  }

  @Test
  void aPlanForAThrottleThatTheWritesOutrunAdvisesOneThatFinishes() {
    topics.create("t", "1,2,3");
    topics.fill("t", IN_FLIGHT);
    cluster.write(new PartitionId("t", 0), 1_500_000, SimLog.Cleanup.RETENTION);
    CommandResult planned =
        live("plan --topic t --replication-factor 4 --throttle 1MB --out %s", newFolder())
            .expect(0);
    assertThat(planned.all())
        .contains("never done at 1.0 MB/s", "t-0 cannot catch up at a throttle of 1MB");
    String faster = follow(planned.out(), "kafka-rf plan", " --out " + newFolder()).expect(0).out();
    follow(faster, "kafka-rf execute", " --yes").expect(0);
  }

  @Test
  void statusSaysWhoseThrottleHoldsAnOldReplicaBackAndHowToLiftIt() {
    topics.create("t", "1,2,3");
    topics.fill("t", IN_FLIGHT);
    Path file = file("t", "1,2,3,4");
    killInFlight("execute %s --yes" + CRAWL, file);
    cluster.fallBehind(cluster.partition(new PartitionId("t", 0)), 3);
    assertThat(live("status %s", file).expect(4).out())
        .contains("throttles an old replica of t-0 that is out of sync", "but none is going on");
    topics.set("t", Setting.LEADER_REPLICAS.key(), "*");
    assertThat(live("status %s", file).expect(4).out())
        .contains("is not kafka-rf's", "--delete-config " + Setting.LEADER_REPLICAS.key());
  }
}
