package kafkarf.cli.command;

import java.nio.file.Path;
import java.util.Set;
import kafkarf.app.StatusChecking;
import kafkarf.app.StatusResult;
import kafkarf.cli.options.ConnectionOptions;
import kafkarf.cli.view.Advice;
import kafkarf.cli.view.Terminal;
import kafkarf.cli.view.Wording;
import kafkarf.cli.view.run.StatusView;
import kafkarf.rollout.state.Direction;
import kafkarf.run.Clock;
import kafkarf.store.PlanArgument;
import kafkarf.store.RunLock;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "status",
    header = "Show where each partition stands, why it is stuck, and what to type next.",
    customSynopsis = "kafka-rf status PLAN --bootstrap-server HOSTS [OPTIONS]",
    footer = {
      "  kafka-rf status plans/rf3-1a2b3c4d --bootstrap-server kafka:9092",
      "  kafka-rf status plans/rf3-1a2b3c4d --bootstrap-server kafka:9092 --watch"
    })
public final class StatusCommand extends Subcommand {

  @Parameters(paramLabel = "PLAN", description = "A plan folder, or a reassignment file.")
  private Path path = Path.of("");

  @Mixin private ConnectionOptions connection = new ConnectionOptions();

  @Option(names = "--watch", description = "Follow the plan until it is done, or rolled back.")
  private boolean watch;

  public StatusCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  public Integer call() {
    PlanArgument plan = PlanArgument.open(path, Wording::of);
    Advice advice = Advice.on(plan, connection.flags(), Direction.Goal.EXECUTE, Set.of());
    StatusView view = new StatusView(terminal, json(), advice);
    StatusResult status =
        new StatusChecking(
                plan, new RunLock(plan.path()), () -> connection.connect(verbose), Clock.SYSTEM)
            .check(watch ? view : null);
    if (status == null) {
      return Exit.NOT_FINISHED;
    }
    view.print(status, watch);
    return status.state() == StatusResult.State.DONE ? Exit.DONE : Exit.NOT_FINISHED;
  }
}
