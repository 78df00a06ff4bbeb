package kafkarf.cli.command;

import java.time.Duration;
import java.util.Set;
import kafkarf.app.ChangeRequest;
import kafkarf.message.InputException;
import kafkarf.model.Timeouts;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.RunOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of execute and apply that say how fast a plan runs, and when it stops. */
final class ExecuteOptions {
  @Mixin LimitOptions limits = new LimitOptions();
  @Mixin MetricsOptions metrics = new MetricsOptions();

  @Option(
      names = "--until-stage",
      paramLabel = "N",
      converter = OptionValues.Positive.class,
      description = "Stop after stage N, with every setting put back.")
  private int untilStage = Direction.ALL_STAGES;

  @Option(
      names = "--stop-after",
      paramLabel = "DURATION",
      converter = OptionValues.Time.class,
      description = "Submit nothing more after this long, such as 2h, and let the copies finish.")
  private @Nullable Duration stopAfter;

  @Option(
      names = "--finish-by",
      paramLabel = "TIME|DURATION",
      converter = TimeLeft.class,
      description =
          "Start only the copies that will land by then: 05:00, an ISO date and time, or 3h.")
  private @Nullable Duration finishBy;

  @Option(
      names = "--cancel-at-stop",
      description = "With --stop-after or --finish-by: abort the copies that are in flight then.")
  private boolean cancelAtStop;

  /** When the run is to stop, for a command that starts at {@code now}. */
  RunOptions.Stop stop(long now) {
    if (cancelAtStop && stopAfter == null && finishBy == null) {
      throw new InputException(
          "--cancel-at-stop has no stop to act at.",
          "Add --stop-after DURATION or --finish-by TIME, or leave it out: --until-stage stops only"
              + " once its copies have landed.");
    }
    return new RunOptions.Stop(
        stopAfter == null ? RunOptions.NO_STOP : stopAfter.toMillis(),
        finishBy == null ? RunOptions.NO_STOP : now + finishBy.toMillis(),
        cancelAtStop);
  }

  /** The request to execute a plan with these options. */
  ChangeRequest request(RunOptions.Stop stop, Set<String> topics, GuardOptions guards) {
    return new ChangeRequest(
        new Direction(Direction.Goal.EXECUTE, untilStage, topics),
        last -> limits.over(last, guards),
        guards.allowed(),
        stop,
        maxWait(),
        Set.of());
  }

  long maxWait() {
    return limits.maxWaitOr(Timeouts.LONG);
  }
}
