package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.Set;
import kafkarf.lab.TestFiles;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A run keeps to the limits that its plan was approved with. */
class PlannedLimitsTest extends OnSimulator {
  private Path plan;

  @BeforeEach
  void planSlowly() {
    topics.create("t", "1 2 3 4");
    topics.fill("t", 2_000_000);
    plan =
        plan(
            "--topic t --replication-factor 2 --throttle 200kB --stage-partitions 2"
                + " --max-disk-percent 60");
  }

  private long throttleOf(String command, Path given) {
    return live(command + " %s --dry-run --format json", given)
        .expect(0)
        .events("preview")
        .get(0)
        .get("throttle")
        .asLong();
  }

  @Test
  void aFirstRunHasThePlansThrottleBreadthAndDiskLimit() {
    Set<String> rates = new HashSet<>();
    IntSummaryStatistics inFlight = new IntSummaryStatistics();
    watching(
            () -> {
              rates.addAll(topics.own(1).values());
              inFlight.accept(topics.moving().size());
            },
            "execute %s --yes",
            plan)
        .expect(0);
    assertThat(rates).containsExactly("200000");
    assertThat(inFlight.getMax()).isEqualTo(2);
    assertThat(TestFiles.read(plan.resolve("run.json"))).contains("\"max_disk_percent\": 60");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cancel", "cleanup", "rollback"})
  void anotherCommandThatComesFirstDoesNotLoseThem(String command) {
    live(command + " %s --yes", plan).expect(0);
    assertThat(throttleOf("execute", plan)).isEqualTo(200_000);
  }

  @Test
  void aZipAndAFileOfTheFolderHaveThemTooAndTheLastRunsComeFirst() {
    assertThat(throttleOf("execute", TestFiles.zip(plan, "", folder.resolve("plan.zip"))))
        .isEqualTo(200_000);
    assertThat(throttleOf("execute", plan.resolve("reassignment.json"))).isEqualTo(200_000);
    assertThat(throttleOf("execute", file("t", "1,2"))).isEqualTo(50_000_000);
    live("execute %s --yes --until-stage 1 --throttle 3MB", plan).expect(4);
    assertThat(throttleOf("execute", plan)).isEqualTo(3_000_000);
  }
}
