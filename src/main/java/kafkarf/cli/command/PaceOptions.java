package kafkarf.cli.command;

import kafkarf.rollout.state.Steering;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The options for a run's throttle and its number of moves at once. Adjust can also change these in
 * mid-run.
 */
public final class PaceOptions {
  @Option(
      names = "--throttle",
      paramLabel = "RATE|none",
      converter = OptionValues.Throttle.class,
      description =
          "Bytes a second for each broker, in and out. Default: the last run's, else the plan's,"
              + " else 50MB.")
  private @Nullable Long throttle;

  @Option(
      names = "--max-partitions",
      paramLabel = "N",
      converter = OptionValues.Positive.class,
      description =
          "The most partitions in flight. Default: the last run's, else the plan's"
              + " --stage-partitions, up to 1000.")
  private @Nullable Integer maxPartitions;

  @Option(
      names = "--max-per-broker",
      paramLabel = "N",
      converter = OptionValues.Positive.class,
      description =
          "The most that one broker sends or receives at once. Default: the last run's, or 200.")
  private @Nullable Integer maxPerBroker;

  public Steering steering(@Nullable Integer maxDiskPercent) {
    return new Steering(false, throttle, maxPartitions, maxPerBroker, maxDiskPercent);
  }
}
