package kafkarf.cli.command;

import kafkarf.app.ChangeRequest;
import kafkarf.app.Changing;
import kafkarf.cli.view.Advice;
import kafkarf.cli.view.RunLog;
import kafkarf.cli.view.RunReport;
import kafkarf.cli.view.RunView;
import kafkarf.cli.view.Terminal;
import kafkarf.plan.guard.RefusedException;
import kafkarf.run.RunControl;
import kafkarf.store.PlanArgument;
import picocli.CommandLine.Mixin;

/** What execute, rollback and cancel share. */
abstract class ChangeCommand extends RunCommand {
  @Mixin GuardOptions guards = new GuardOptions();

  ChangeCommand(Terminal terminal, Backend backend) {
    super(terminal, backend);
  }

  abstract ChangeRequest request();

  @Override
  final int run(PlanArgument plan, RunControl control, RunLog log) {
    ChangeRequest request = request();
    Advice advice =
        Advice.on(plan, connection.flags(), request.direction().goal(), request.allowed())
            .forTopics(request.direction().topics());
    Changing.Outcome outcome;
    try (RunView view = view(advice, log)) {
      outcome = new Changing(plan, control, this::connect, backend.clock(), view).run(request);
    } catch (RefusedException refusal) {
      throw advice.complete(refusal, plan.parent());
    }
    if (outcome == null) {
      return unchanged();
    }
    RunReport report = new RunReport(terminal, advice, outcome, exits.of(outcome.result()));
    log.ended(report);
    report.print(json());
    return report.ending().exitCode();
  }
}
