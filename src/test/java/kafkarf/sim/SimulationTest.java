package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import kafkarf.lab.Seeded;
import kafkarf.lab.Slow;
import kafkarf.plan.guard.Guard;
import org.junit.jupiter.api.Test;

/** Run more with {@code -Dsim.seeds=100000}, or one with {@code -Dsim.first=SEED -Dsim.seeds=1}. */
@Seeded
class SimulationTest {
  /** The seeds of every build. -Pslow goes on from there. */
  private static final int FEW = 250;

  @Test
  void thePromisesHoldWhateverFails() {
    play(Simulation::new, 2_000);
  }

  @Test
  void severalPlansLeaveEverySettingAsItWas() {
    play(SeveralPlans::new, 750);
  }

  @Test
  void onceTheFaultsStopOneApplyEndsIt() {
    play(RepeatedApply::new, 30, 300);
  }

  private static void play(LongFunction<Playable> kind, int many) {
    play(kind, FEW, many);
  }

  private static void play(LongFunction<Playable> kind, int few, int many) {
    long first = Long.getLong("sim.first", Seeded.MANY ? few : 0);
    OptionalLong failed =
        LongStream.range(first, first + Long.getLong("sim.seeds", Seeded.MANY ? many - few : few))
            .parallel()
            .filter(seed -> failure(kind, seed) != null)
            .findFirst();
    if (failed.isPresent()) {
      throw failure(kind, failed.getAsLong());
    }
  }

  private static AssertionError failure(LongFunction<Playable> kind, long seed) {
    Playable simulation = kind.apply(seed);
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
  @Slow
  void aSeedAlwaysPlaysOutTheSameWayAndEveryKindOfFaultOccurs() {
    // The rarest fault, somebody's cancel, needs a move in flight at that very moment.
    String all = transcripts(Simulation::new, 600);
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
                "somebody sets the leader",
                "somebody sets the min.insync",
                "somebody sets the unclean",
                "== cleanup",
                "throttle=0",
                "somebody cancels",
                "== CANCEL",
                "== ROLLBACK",
                "holding min.insync",
                "turning unclean elections off",
                "set min.insync",
                "is inherited again",
                "writes to",
                "adjusted:",
                "pausing:",
                "the state folder is lost",
                "an older loans.json",
                "a late write"))
        .allMatch(all::contains);
    String several = transcripts(SeveralPlans::new, 150);
    for (String lines : List.of(all, several)) {
      assertThat(Guard.values())
          .filteredOn(Guard::liftable)
          .allMatch(guard -> lines.contains(guard.name()));
    }
    assertThat(several)
        .contains(
            "somebody sets the",
            "kill -9",
            "every record is lost",
            "taking over",
            "stays so",
            "a late write");
  }

  private static String transcripts(LongFunction<Playable> kind, int seeds) {
    return LongStream.range(0, seeds)
        .parallel()
        .mapToObj(
            seed -> {
              String once = transcript(kind, seed);
              if (seed % 3 == 0) {
                assertThat(transcript(kind, seed)).as("seed %d again", seed).isEqualTo(once);
              }
              return once;
            })
        .collect(Collectors.joining());
  }

  private static String transcript(LongFunction<Playable> kind, long seed) {
    Playable simulation = kind.apply(seed);
    simulation.run();
    return String.join("\n", simulation.transcript());
  }
}
