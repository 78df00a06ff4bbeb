package kafkarf.cli.command;

import java.time.Duration;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.MinIsrHold;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * The options that set a run's pace, whether it may lower min ISR or elect leaders, and how long it
 * waits. A limit that is not given is taken from the plan's last run, or else from the plan.
 */
public final class LimitOptions {
  @Mixin private PaceOptions pace = new PaceOptions();

  @Option(
      names = "--hold-min-isr",
      negatable = true,
      description =
          "Lower a topic's min.insync.replicas while its copies would stop acks=all writes and"
              + " consumers, and put it back. Default: only where no partition of it gets a lower"
              + " effective min ISR.")
  private @Nullable Boolean holdMinIsr;

  @Option(
      names = "--elect-leaders",
      description = "At the end, make each new preferred leader the leader.")
  public boolean electLeaders;

  @Option(
      names = "--max-wait",
      paramLabel = "DURATION",
      converter = OptionValues.Time.class,
      description =
          "How long to wait while nothing can proceed, before exiting 4. Default: 10m; for"
              + " rollback, 10s.")
  private @Nullable Duration maxWait;

  public Limits over(Limits last, GuardOptions guards) {
    Limits paced = pace.steering(guards.maxDiskPercent).over(last).electing(electLeaders);
    return holdMinIsr == null
        ? paced
        : paced.holding(holdMinIsr ? MinIsrHold.ALWAYS : MinIsrHold.NEVER);
  }

  /**
   * The rate given with {@code --throttle}, to be stored in a new plan; null if no rate was given.
   */
  @Nullable Long rate() {
    Long throttle = pace.steering(null).throttle();
    return throttle == null || throttle == Limits.NO_THROTTLE ? null : throttle;
  }

  public long maxWaitOr(long millis) {
    return maxWait == null ? millis : maxWait.toMillis();
  }
}
