package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kafkarf.lab.CommandResult;
import kafkarf.model.PartitionId;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every command counts a plan's progress as status does. */
class ProgressTest extends OnSimulator {
  private Path plan;

  @BeforeEach
  void planARaise() {
    topics.create("t", "1 1 1 1");
    topics.fill("t", IN_FLIGHT);
    plan = plan("--topic t --rf 2");
  }

  private static List<Long> figures(JsonNode progress) {
    return Stream.of("done", "moving", "waiting", "skipped", "bytes_done", "bytes_total")
        .map(name -> progress.get(name).asLong())
        .toList();
  }

  private JsonNode status() {
    return live("status %s --format json", plan).json();
  }

  private void killInTheSecondCopy() {
    killWhen(
        () -> topics.moving().contains(new PartitionId("t", 1)),
        "execute %s --yes --max-partitions 1 --throttle 1MB",
        plan);
  }

  @Test
  void aResumedRunCountsWhatTheFirstHasCopied() {
    killInTheSecondCopy();

    CommandResult resumed = live("execute %s --yes --format json", plan).expect(0);

    JsonNode first = resumed.events("progress").get(0);
    assertThat(figures(first)).startsWith(1L, 1L, 2L, 0L).endsWith(4 * IN_FLIGHT);
    assertThat(first.get("bytes_done").asLong()).isBetween(IN_FLIGHT, 2 * IN_FLIGHT);
    assertThat(figures(resumed.end()))
        .containsExactly(4L, 0L, 0L, 0L, 4 * IN_FLIGHT, 4 * IN_FLIGHT)
        .isEqualTo(figures(status()));
  }

  @Test
  void aCancelCountsWhatHasFinished() {
    killInTheSecondCopy();
    assertThat(figures(live("cancel %s --yes --format json", plan).end()))
        .containsExactly(1L, 0L, 3L, 0L, IN_FLIGHT, 4 * IN_FLIGHT)
        .isEqualTo(figures(status()));

    live("execute %s --yes", plan).expect(0);
    assertThat(figures(live("cancel %s --yes --format json", plan).end()))
        .startsWith(4L, 0L, 0L, 0L)
        .isEqualTo(figures(status()));
  }

  @Test
  void aCancelOfEverythingShowsNoCountButThatOfTheRunsWhichItLeaves() {
    killInTheSecondCopy();

    assertThat(
            Pattern.compile("\\d+ of \\d+ partitions? done")
                .matcher(live("cancel --all --yes").expect(0).all())
                .results()
                .map(MatchResult::group))
        .containsExactly("1 of 4 partitions done");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"--until-stage 1", "--stop-after 25s", "--stop-after 25s --cancel-at-stop"})
  void aRunThatStopsShortEndsWithTheFiguresOfStatus(String stop) {
    plan = plan("--topic t --rf 3 --step");

    JsonNode end =
        live("execute %s --yes --format json --max-partitions 1 --throttle 1MB " + stop, plan)
            .expect(4)
            .end();

    assertThat(figures(end)).isEqualTo(figures(status())).endsWith(8 * IN_FLIGHT);
    assertThat(end.get("part_way")).isEqualTo(status().get("part_way"));
  }

  @Test
  void aResumedRaiseIsJudgedFromWhereThePlanBegan() {
    plan = plan("--topic t --rf 3 --set-min-isr 2");
    killInTheSecondCopy();

    assertThat(
            live("execute %s --dry-run --format json", plan)
                .expect(0)
                .events("preview")
                .get(0)
                .get("warnings"))
        .isEmpty();
  }
}
