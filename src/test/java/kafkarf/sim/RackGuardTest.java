package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Brokers 1 and 4 share a rack. */
class RackGuardTest extends OnSimulator {
  private static final String RAISE = "--all-topics --replication-factor 2";

  @BeforeEach
  void create() {
    topics.create("t", "1 2 3 4 ".repeat(6));
  }

  private boolean sharesARack() {
    return topics.lists("t").values().stream().anyMatch(list -> list.containsAll(List.of(1, 4)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " --racks 1:a,2:a,3:c,4:b"})
  void aPlanForOtherRacksIsRefusedAndTheAdvisedOneIsSpread(String racks) {
    Path plan = planFromText(describe(), RAISE + racks);
    String refusal = live("execute %s --yes", plan).expect(3).err();
    assertThat(refusal).contains("rack-spread guard", "in rack 'a'", "--allow rack-spread");
    assertThat(topics.lists("t").values()).allMatch(list -> list.size() == 1);
    assertThat(live("status %s", plan).expect(4).out())
        .contains("Blocked by rack-spread", "kafka-rf plan ")
        .doesNotContain("Next:");

    follow(
            follow(refusal, "kafka-rf plan ", " --out " + newFolder()).expect(0).out(),
            "kafka-rf execute ",
            " --yes")
        .expect(0);
    assertThat(topics.lists("t").values()).allMatch(list -> list.size() == 2);
    assertThat(sharesARack()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"' --disable-rack-aware', ''", "'', ' --allow rack-spread'"})
  void itCanBeLiftedAtPlanningOrAtTheRunAndNeverStopsARollback(String planning, String running) {
    Path plan = planFromText(describe(), RAISE + planning);
    live("execute %s --yes" + running, plan).expect(0);
    assertThat(sharesARack()).isTrue();
    live("rollback %s --yes", plan).expect(0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        RAISE + " --racks 1:x,2:y,3:z,4:x",
        "--topic u --replication-factor 3",
        "--topic v --replication-factor 2 --broker-list 1,4"
      })
  void aPlanThatTheRealRacksCouldNotImproveRuns(String flags) {
    topics.create("u", "1,4");
    topics.create("v", "1");
    live("execute %s --yes", planFromText(describe(), flags)).expect(0);
  }

  @Test
  void aLoweringThatKeepsTheWrongFollowerIsRefused() {
    topics.create("u", "1,4,2");
    Path plan =
        planFromText(describe(), "--topic u --replication-factor 2 --racks 1:a,2:a,3:c,4:b");
    assertThat(live("execute %s --yes", plan).expect(3).err()).contains("u-0 would be on [1,4]");
  }

  @Test
  void aBareFileMayNotGiveUpARack() {
    topics.create("u", "1,2 1,2,4 1,2,3");
    assertThat(live("execute %s --yes", file("u", "1,4")).expect(3).err())
        .contains("u-0 would go from 2 racks, on [1,2], to 1, on [1,4]");
    String refusal = live("execute %s --yes", file("u", "1,2 1,4")).expect(3).err();
    follow(refusal, "kafka-rf plan ", " --out " + newFolder()).expect(0);
    live("execute %s --yes", file("u", "1,2,4 1,2 1,3")).expect(0);
  }
}
