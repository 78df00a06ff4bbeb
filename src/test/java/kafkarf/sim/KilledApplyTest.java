package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Random;
import kafkarf.lab.Seeded;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Wherever an apply is killed, the same line again ends as a run with no faults does. */
@Seeded
class KilledApplyTest {
  /** Without -Pslow, only each so many writes is tried. */
  private static final int STRIDE = 7;

  @TempDir Path root;

  private Applies start(Request request, int seed) {
    Random random = new Random(seed);
    return new Applies(
        request,
        request.cluster(seed % 2 == 0, seed % 3 * Scenario.MOST_LAG / 2, random),
        root,
        random);
  }

  @ParameterizedTest
  @EnumSource(Request.class)
  void afterEachSingleWrite(Request request) {
    Applies undisturbed = start(request, 0);
    undisturbed.apply(Applies.Kept.NEITHER).expect(0);
    request.check(undisturbed.cluster);
    assertThat(undisturbed.writes()).isGreaterThanOrEqualTo(4);

    int cases = 0;
    for (int write = 1; write <= undisturbed.writes(); write++) {
      for (Applies.Kept kept : Applies.Kept.values()) {
        if (cases++ % STRIDE == 0 || Seeded.MANY) {
          Applies applies = start(request, cases / 2);
          try {
            killAndRepeat(applies, write, kept);
            request.check(applies.cluster);
            assertThat(applies.settings()).isEqualTo(undisturbed.settings());
          } catch (AssertionError e) {
            throw new AssertionError(
                "killed after write %s: %s%n%s"
                    .formatted(write, e.getMessage(), String.join("\n", applies.transcript)),
                e);
          }
        }
      }
    }
  }

  /** The copies land in between, or are still in flight, in turn. */
  private static void killAndRepeat(Applies applies, int write, Applies.Kept kept) {
    applies.killAfterWrite(write);
    applies.apply(Applies.Kept.NEITHER);
    applies.killAfterWrite(0);
    applies.world.sleep(write % 2 == 0 ? 1_000 : 60_000);
    assertThat(applies.apply(kept).exit()).isZero();
  }
}
