package kafkarf.cli.options;

import java.time.Duration;
import java.util.Objects;
import kafkarf.rollout.state.Limits;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How hard a run pushes. What is not given is taken from the plan's last run. */
public final class LimitOptions {
  @Option(
      names = "--throttle",
      paramLabel = "RATE|none",
      converter = OptionValues.Throttle.class,
      description = "Bytes a second for each broker, in and out. Default: 50MB.")
  private @Nullable Long throttle;

  @Option(
      names = "--max-partitions",
      paramLabel = "N",
      converter = OptionValues.Positive.class,
      description = "The most partitions in flight. Default: 1000.")
  private @Nullable Integer maxPartitions;

  @Option(
      names = "--max-per-broker",
      paramLabel = "N",
      converter = OptionValues.Positive.class,
      description = "The most that one broker sends or receives at once. Default: 200.")
  private @Nullable Integer maxPerBroker;

  @Option(
      names = "--hold-min-isr",
      negatable = true,
      description =
          "Lower a topic's min.insync.replicas while its copies would stop acks=all writes and"
              + " consumers, and put it back.")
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
    return new Limits(
        Objects.requireNonNullElse(throttle, last.throttle()),
        Objects.requireNonNullElse(maxPartitions, last.maxPartitions()),
        Objects.requireNonNullElse(maxPerBroker, last.maxPerBroker()),
        Objects.requireNonNullElse(guards.maxDiskPercent, last.maxDiskPercent()),
        Objects.requireNonNullElse(holdMinIsr, last.holdMinIsr()));
  }

  public long maxWaitOr(long millis) {
    return maxWait == null ? millis : maxWait.toMillis();
  }
}
