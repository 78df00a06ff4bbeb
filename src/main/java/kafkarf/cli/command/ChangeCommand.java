package kafkarf.cli.command;

import java.nio.file.Path;
import kafkarf.app.ChangeRequest;
import kafkarf.app.Changing;
import kafkarf.cli.options.ConnectionOptions;
import kafkarf.cli.options.GuardOptions;
import kafkarf.cli.view.Advice;
import kafkarf.cli.view.RunReport;
import kafkarf.cli.view.RunView;
import kafkarf.cli.view.Terminal;
import kafkarf.cli.view.Wording;
import kafkarf.plan.guard.RefusedException;
import kafkarf.run.Clock;
import kafkarf.store.PlanArgument;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What execute, rollback and cancel share. */
abstract class ChangeCommand extends Subcommand {

  @Parameters(paramLabel = "PLAN", description = "A plan folder, or a reassignment file.")
  private Path path = Path.of("");

  @Mixin private ConnectionOptions connection = new ConnectionOptions();
  @Mixin GuardOptions guards = new GuardOptions();

  @Option(names = "--yes", order = 600, description = "Do not ask. Required without a terminal.")
  private boolean yes;

  @Option(
      names = "--dry-run",
      order = 601,
      description = "Run every guard and show what would happen, changing nothing.")
  private boolean dryRun;

  ChangeCommand(Terminal terminal) {
    super(terminal);
  }

  abstract ChangeRequest request();

  @Override
  public final Integer call() {
    PlanArgument plan = PlanArgument.open(path, Wording::of);
    ChangeRequest request = request();
    Advice advice =
        Advice.on(plan, connection.flags(), request.direction().goal(), request.allowed());

    try (InterruptibleControl control = new InterruptibleControl(plan.path(), terminal)) {
      Changing.Outcome outcome;
      try (RunView view = new RunView(terminal, json(), advice, yes, dryRun)) {
        outcome =
            new Changing(plan, control, () -> connection.connect(verbose), Clock.SYSTEM, view)
                .run(request);
      } catch (RefusedException refusal) {
        throw advice.complete(refusal);
      }
      if (outcome == null) {
        return dryRun ? Exit.DONE : Exit.NOT_FINISHED;
      }
      int exit =
          switch (outcome.result().outcome()) {
            case COMPLETE -> Exit.DONE;
            case STOPPED -> Exit.NOT_FINISHED;
            case FAILED -> Exit.FAILED;
          };
      new RunReport(terminal, advice, outcome).print(json(), exit);
      return control.exit(exit);
    }
  }
}
