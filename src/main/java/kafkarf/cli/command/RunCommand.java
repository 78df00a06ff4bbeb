package kafkarf.cli.command;

import java.nio.file.Path;
import kafkarf.cli.options.ConnectionOptions;
import kafkarf.cli.view.Advice;
import kafkarf.cli.view.Terminal;
import kafkarf.cli.view.Wording;
import kafkarf.cli.view.run.RunView;
import kafkarf.run.Cluster;
import kafkarf.run.RunControl;
import kafkarf.store.PlanArgument;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What the commands that act on a plan's run share. */
abstract class RunCommand extends Subcommand {
  @Parameters(paramLabel = "PLAN", description = "A plan folder, or a reassignment file.")
  private Path path = Path.of("");

  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Option(names = "--yes", order = 600, description = "Do not ask. Required without a terminal.")
  private boolean yes;

  @Option(
      names = "--dry-run",
      order = 601,
      description = "Run every guard and show what would happen, changing nothing.")
  private boolean dryRun;

  RunCommand(Terminal terminal) {
    super(terminal);
  }

  abstract int run(PlanArgument plan, RunControl control);

  @Override
  public final Integer call() {
    PlanArgument plan = PlanArgument.open(path, Wording::of);
    try (InterruptibleControl control = new InterruptibleControl(plan.path(), terminal)) {
      return control.exit(run(plan, control));
    }
  }

  final Cluster connect() {
    return connection.connect(verbose);
  }

  final RunView view(Advice advice) {
    return new RunView(terminal, json(), advice, yes, dryRun);
  }

  /** The exit code when the operator did not go ahead. */
  final int unchanged() {
    return dryRun ? Exit.DONE : Exit.NOT_FINISHED;
  }
}
