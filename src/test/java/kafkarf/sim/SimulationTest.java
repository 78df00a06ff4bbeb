package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Run more with {@code -Dsim.seeds=100000}, or one with {@code -Dsim.first=SEED -Dsim.seeds=1}. */
class SimulationTest {
  @Test
  void thePromisesHoldWhateverFails() {
    long first = Long.getLong("sim.first", 0);
    OptionalLong failed =
        LongStream.range(first, first + Long.getLong("sim.seeds", 2_000))
            .parallel()
            .filter(seed -> failure(seed) != null)
            .findFirst();
    if (failed.isPresent()) {
      throw failure(failed.getAsLong());
    }
  }

  private static AssertionError failure(long seed) {
    Simulation simulation = new Simulation(seed);
    try {
      simulation.run();
      return null;
    } catch (AssertionError | RuntimeException e) {
      return new AssertionError(
          "seed "
              + seed
              + ": "
              + e.getMessage()
              + "\n"
              + String.join("\n", simulation.transcript()),
          e);
    }
  }

  @Test
  void aSeedAlwaysPlaysOutTheSameWayAndEveryKindOfFaultOccurs() {
    StringBuilder all = new StringBuilder();
    for (long seed = 0; seed < 150; seed++) {
      Simulation once = new Simulation(seed);
      Simulation again = new Simulation(seed);
      once.run();
      again.run();
      assertThat(again.transcript()).isEqualTo(once.transcript());
      all.append(once.transcript());
    }
    assertThat(
            List.of(
                "kill -9",
                "reply is lost",
                "request fails",
                "run.json fails",
                " stops",
                " crashes",
                " starts",
                "leader moves",
                "are stuck",
                " fills",
                "is recreated",
                "is deleted",
                "gains a partition",
                "somebody reassigns",
                "somebody sets",
                "somebody cancels",
                "== CANCEL",
                "== ROLLBACK",
                "holding min.insync",
                "writes to",
                "adjusted:",
                "pausing:"))
        .allMatch(fault -> all.indexOf(fault) >= 0);
  }
}
