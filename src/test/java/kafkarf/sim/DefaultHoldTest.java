package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import kafkarf.lab.TestFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Min ISR is held with no flag wherever that weakens no partition. */
class DefaultHoldTest extends OnSimulator {
  private void assertWritable() {
    assertThat(cluster.partitions()).allMatch(p -> cluster.accepts(p.id));
  }

  private Path raise(String layout, String flags) {
    topics.create("t", layout, Map.of(MIN_ISR, "2"));
    topics.fill("t", 2_000_000);
    return plan("--topic t --replication-factor 3 --throttle 1MB " + flags);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--stage-partitions 1", "--step"})
  void aRaiseFromOneReplicaNeedsNoFlagInAnyOfItsRunsOrItsRollback(String staging) {
    Path plan = raise("1 2 3", staging);
    var before = topics.settings();
    assertThat(TestFiles.read(plan.resolve("RUNBOOK.md"))).doesNotContain("--hold-min-isr");
    assertThat(live("execute %s --dry-run", plan).expect(0).out())
        .contains("min.insync.replicas of t at 1");
    watching(this::assertWritable, "execute %s --yes --until-stage 1", plan).expect(4);
    killInFlight("execute %s --yes", plan);
    assertThat(live("status %s", plan).expect(4).out()).doesNotContain("--hold-min-isr");
    watching(this::assertWritable, "execute %s --yes", plan).expect(0);
    assertThat(watching(this::assertWritable, "rollback %s --yes", plan).expect(0).err())
        .contains("holding min.insync.replicas of t at 1");
    assertThat(topics.settings()).isEqualTo(before);
  }

  @Test
  void aTopicWithAStrongerPartitionStillNeedsTheFlagAndIsAdvisedIt() {
    Path plan = raise("1 2,3", "");
    assertThat(live("execute %s --yes", plan).expect(3).err())
        .contains("write-outage", "t-0", "--hold-min-isr");
    assertThat(TestFiles.read(plan.resolve("RUNBOOK.md"))).contains("--hold-min-isr");
    follow(live("status %s", plan).out(), "kafka-rf execute ", " --yes").expect(0);
  }

  @Test
  void aRefusalToHoldIsKeptToAndRemembered() {
    Path plan = raise("1 2", "--stage-partitions 1");
    live("execute %s --yes --no-hold-min-isr", plan).expect(3);
    assertThat(
            live("execute %s --yes --no-hold-min-isr --allow write-outage --until-stage 1", plan)
                .expect(4)
                .err())
        .doesNotContain("holding");
    live("execute %s --yes", plan).expect(3);
    follow(live("status %s", plan).out(), "kafka-rf execute ", " --yes").expect(0);
  }
}
