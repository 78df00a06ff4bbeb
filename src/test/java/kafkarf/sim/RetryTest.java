package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import kafkarf.lab.CommandResult;
import kafkarf.model.PartitionId;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A scheduler retries on exit 1, 6 and 7. That must not get a run past what stopped it. */
class RetryTest extends OnSimulator {
  private static final String RUN =
      "execute %s --yes --max-partitions 1 --max-wait 10s --detailed-exit-codes --format json";

  private Path plan;

  @BeforeEach
  void planARaise() {
    topics.create("t", "1 1 1");
    topics.fill("t", IN_FLIGHT);
    topics.create("neighbour", "1,4", Map.of(MIN_ISR, "2"));
    plan = plan("--topic t --rf 2 --throttle 500kB --exclude-brokers 4");
  }

  private void cancelTheMove() {
    topics.reassign("t", topics.moving().iterator().next().partition(), "");
  }

  @Test
  void aMoveThatSomebodyCancelsIsAStopAsAsked() {
    CommandResult run = meanwhile(this::copying, this::cancelTheMove, RUN, plan);

    assertThat(run.expect(5).reasonName()).isEqualTo("move-cancelled");
    assertThat(topics.layout("t")).isEqualTo("1 1 1");
  }

  @Test
  void aPausedRunThatThenStallsIsStillAStopAsAsked() {
    Runnable pauseAndStall =
        () -> {
          live("pause %s --yes", plan).expect(0);
          cluster.stop(2);
          cluster.stop(3);
        };

    assertThat(beside(pauseAndStall, RUN, plan).expect(5).reasonName()).isEqualTo("paused");
  }

  private void fallBehind() {
    cluster.fallBehind(cluster.partition(new PartitionId("neighbour", 0)), 4);
  }

  private void stopForTheNeighbour() {
    meanwhile(this::copying, this::fallBehind, RUN, plan).expect(6);
  }

  @Test
  void aNeighbourThatFellUnderMinIsrHoldsTheRetryUntilItHasRecovered() {
    stopForTheNeighbour();
    String layout = topics.layout("t");

    for (String between : List.of("cleanup", "cancel", "pause")) {
      live(between + " %s --yes", plan).expect(0);
      assertThat(
              live(RUN, plan)
                  .expect(6)
                  .end()
                  .get("held_partitions")
                  .findValuesAsText("reason_name"))
          .containsOnly("neighbour-under-min-isr");
    }
    live(RUN + " --dry-run", plan).expect(6);
    live("apply --topic t --rf 2 --exclude-brokers 4 --yes --max-wait 10s --detailed-exit-codes")
        .expect(6);
    assertThat(topics.layout("t")).isEqualTo(layout);

    startAll();
    live(RUN, plan).expect(0);
  }

  @Test
  void statusSaysHowToAcceptIt() {
    stopForTheNeighbour();
    cluster.write(new PartitionId("t", 2), 1_000, SimLog.Cleanup.NONE);

    JsonNode status = live("status %s --format json --detailed-exit-codes", plan).expect(6).json();

    assertThat(status.get("blocked").toString()).contains("neighbour-0");
    follow(status.get("override").asText(), "kafka-rf execute", " --yes").expect(0);
  }

  @Test
  void aNeighbourThatWasUnderMinIsrBeforeTheFirstRunHoldsNothing() {
    fallBehind();

    live(RUN, plan).expect(0);
  }
}
