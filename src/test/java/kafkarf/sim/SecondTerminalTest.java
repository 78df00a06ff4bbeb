package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.SortedMap;
import kafkarf.model.PartitionId;
import kafkarf.model.Setting;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A run is adjusted, paused and taken over from another terminal. */
class SecondTerminalTest extends OnSimulator {
  private static final String RATE = Setting.FOLLOWER_RATE.key();
  private static final String ONE_SLOW_COPY = "execute %s --max-partitions 1 --yes" + CRAWL;

  private SortedMap<String, SortedMap<String, String>> before;
  private Path file;

  @BeforeEach
  void createTopic() {
    topics.create("t", "3,1 3,1 3,1 3,1");
    topics.fill("t", IN_FLIGHT);
    before = topics.settings();
    file = file("t", "2,1,3 2,1,3 2,1,3 2,1,3");
  }

  @Test
  void anAdjustWithoutARunOrAGoodLimitChangesNothingAndNeitherDoesADryRun() {
    assertThat(live("adjust %s --throttle 1MB --yes", file).expect(2).err())
        .contains("is recorded here, so there is none to adjust");
    Runnable mistakes =
        () -> {
          live("adjust %s --throttle fast --yes", file).expect(2);
          live("adjust %s --throttle 0 --yes", file).expect(2);
          live("adjust %s --yes", file).expect(2);
          live("adjust %s --throttle 1MB --dry-run", file).expect(0);
          await(() -> topics.moving().contains(new PartitionId("t", 3)));
          assertThat(topics.own(2)).containsEntry(RATE, "50000");
        };
    beside(mistakes, ONE_SLOW_COPY, file).expect(0);
  }

  @Test
  void aRunTakesNewLimitsAndAfterAPauseStartsNothingMore() {
    Runnable steer =
        () -> {
          assertThat(
                  live("adjust %s --throttle 60kB --max-partitions 2 --yes", file).expect(0).out())
              .contains("in force");
          assertThat(topics.own(2)).containsEntry(RATE, "60000");
          await(() -> topics.moving().size() == 2);
          assertThat(live("pause %s --yes", file).expect(0).out()).contains("Pausing");
          live("adjust %s --throttle 100MB --yes", file).expect(0);
        };
    assertThat(beside(steer, ONE_SLOW_COPY, file).expect(4).all())
        .contains(
            "pausing: submitting nothing more", "Not finished: paused. 2 of 4 partitions done.");
    assertThat(topics.settings()).isEqualTo(before);
  }

  @Test
  void aThrottleThatIsGivenAnewOverridesSomebodysRateWhichIsPutBackAfterwards() {
    Runnable steer =
        () -> {
          topics.set(2, RATE, "40000");
          live("adjust %s --max-partitions 2 --yes", file).expect(0);
          await(() -> topics.moving().size() == 2);
          assertThat(topics.own(2)).containsEntry(RATE, "40000");
          live("adjust %s --throttle 1MB --yes", file).expect(0);
          assertThat(topics.own(2)).containsEntry(RATE, "1000000");
        };
    beside(steer, ONE_SLOW_COPY + " --allow changed-rates", file).expect(0);
    assertThat(topics.own(2)).isEqualTo(Map.of(RATE, "40000"));
  }

  @Test
  void theCopyOfADeadRunIsAdjustedAndPaused() {
    killInFlight(ONE_SLOW_COPY, file);
    assertThat(live("adjust %s --throttle 70kB --yes", file).expect(0).out())
        .contains("Nobody is running");
    assertThat(topics.own(2)).containsEntry(RATE, "70000");
    assertThat(live("pause %s --yes", file).expect(0).out())
        .contains("Paused: nothing of this plan is in flight. 1 of 4");
    assertThat(topics.settings()).isEqualTo(before);
  }

  /** A cancel leaves the old replicas in the order of the target. */
  @ParameterizedTest
  @CsvSource({"cancel, 5, '1,3 3,1 3,1 3,1'", "rollback, 8, '3,1 3,1 3,1 3,1'"})
  void aSecondExecuteIsRefusedButAnUndoTakesOver(String undo, int exit, String layout) {
    Runnable takeOver =
        () -> {
          assertThat(live("execute %s --yes", file).expect(3).err())
              .contains("is being run by another");
          live(undo + " %s --yes", file).expect(0);
        };
    assertThat(beside(takeOver, ONE_SLOW_COPY + " --detailed-exit-codes", file).expect(exit).out())
        .contains("taking over");
    assertThat(topics.moving()).isEmpty();
    assertThat(topics.layout("t")).isEqualTo(layout);
    assertThat(topics.settings()).isEqualTo(before);
  }

  @Test
  void aRunnerThatIsSuspendedIsNamedAndNothingIsDoneInItsPlace() {
    Runnable whileSuspended =
        () -> {
          assertThat(live("rollback %s --yes", file).expect(1).err())
              .contains("has not stopped", "kill -9 is safe");
          assertThat(live("adjust %s --throttle 1MB --yes", file).expect(1).err())
              .contains("did not take the request");
          assertThat(topics.own(2)).containsEntry(RATE, "50000");
          assertThat(copying()).isTrue();
        };
    meanwhile(this::copying, whileSuspended, ONE_SLOW_COPY, file).expect(0);
  }
}
