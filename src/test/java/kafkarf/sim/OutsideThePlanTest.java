package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kafkarf.model.Setting;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing outside a plan stops its rollback. */
class OutsideThePlanTest extends OnSimulator {
  private Path lowering;

  @BeforeEach
  void planALowering() {
    topics.create("t", "1,2 2,3");
    topics.create("other", "1,4", Map.of(MIN_ISR, "2"));
    topics.fill("t", 2_000_000);
    topics.fill("other", IN_FLIGHT);
    lowering = plan("--topic t --replication-factor 1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aTopicThatTheUserMayNotReadStopsNoRunEvenIfAnotherPlanLeftItThrottled(boolean described) {
    Path other = plan("--topic other --replication-factor 3");
    killInFlight("execute %s --yes" + CRAWL, other);
    await(() -> !copying());
    Set<String> denied = described ? cluster.withoutConfigAcl : cluster.withoutAnyAcl;
    denied.add("other");
    live("execute %s --yes", lowering).expect(0);
    assertThat(live("rollback %s --yes", lowering).expect(0).out())
        .contains("for the run of another plan to put back");
    assertThat(topics.layout("t")).isEqualTo("1,2 2,3");
    denied.clear();
    live("execute %s --yes", other).expect(0);
    assertThat(topics.settings().toString()).doesNotContain("throttled");
  }

  @Test
  void theSettingsOfThePlansOwnTopicHaveToBeReadable() {
    cluster.withoutConfigAcl.addAll(List.of("t", "other"));
    assertThat(live("execute %s --yes", lowering).expect(1).err())
        .contains("the settings of t cannot be read");
  }

  @Test
  void aRollbackCopiesBesideSomebodysMoveAndLeavesTheirRate() {
    live("execute %s --yes", lowering).expect(0);
    topics.set("other", Setting.LEADER_REPLICAS.key(), "0:1");
    topics.set(1, LEADER_RATE, "100000");
    topics.reassign("other", 0, "1,4,2");
    var before = topics.settings();
    assertThat(live("rollback %s --yes", lowering).expect(0).all()).doesNotContain("Blocked");
    assertThat(topics.isMoving("other")).isTrue();
    assertThat(topics.settings()).isEqualTo(before);
  }

  @Test
  void aNeighbourThatFallsUnderMinIsrDoesNotHoldARollbackBack() {
    topics.create("u", "1,2 ".repeat(8));
    topics.fill("u", 2_000_000);
    Path plan = plan("--topic u --replication-factor 1");
    live("execute %s --yes", plan).expect(0);
    meanwhile(
            this::copying,
            () -> cluster.stop(4),
            "rollback %s --yes --max-partitions 1" + CRAWL,
            plan)
        .expect(0);
  }
}
