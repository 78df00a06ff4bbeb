package kafkarf.cli.command;

import java.time.Duration;
import java.util.Set;
import kafkarf.app.ChangeRequest;
import kafkarf.app.Changing;
import kafkarf.app.Session;
import kafkarf.cli.view.Terminal;
import kafkarf.message.InputException;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.Timeouts;
import kafkarf.store.MetricsFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "execute",
    header = "Run a plan folder, or any reassignment file. Run it again to resume.",
    customSynopsis = "kafka-rf execute PLAN --bootstrap-server HOSTS [OPTIONS]",
    footer = {
      "  kafka-rf execute plans/rf3-1a2b3c4d --bootstrap-server kafka:9092 --dry-run",
      "  kafka-rf execute plans/rf3-1a2b3c4d --bootstrap-server kafka:9092 --until-stage 1",
      "  kafka-rf execute move.json --bootstrap-server kafka:9092 --throttle 100MB --stop-after 2h"
          + " --yes"
    })
public final class ExecuteCommand extends RunCommand {
  @Mixin private GuardOptions guards = new GuardOptions();

  @Mixin private PartOptions part = new PartOptions();
  @Mixin private LimitOptions limits = new LimitOptions();
  @Mixin private MetricsOptions metrics = new MetricsOptions();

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

  public ExecuteCommand(Terminal terminal, Backend backend) {
    super(terminal, backend);
  }

  @Override
  Session.Job job() {
    if (cancelAtStop && stopAfter == null && finishBy == null) {
      throw new InputException(
          "--cancel-at-stop has no stop to act at.",
          "Add --stop-after DURATION or --finish-by TIME, or leave it out: --until-stage stops only"
              + " once its copies have landed.");
    }
    var request =
        new ChangeRequest(
            new Direction(Direction.Goal.EXECUTE, untilStage, part.topics()),
            last -> limits.over(last, guards),
            guards.allowed(),
            new RunOptions.Stop(
                stopAfter == null ? RunOptions.NO_STOP : stopAfter.toMillis(),
                finishBy == null ? RunOptions.NO_STOP : backend.clock().now() + finishBy.toMillis(),
                cancelAtStop),
            limits.maxWaitOr(Timeouts.LONG),
            Set.of());
    return new Changing(request, limits.electLeaders);
  }

  @Override
  @Nullable MetricsFile metricsFile() {
    return metrics.file();
  }
}
