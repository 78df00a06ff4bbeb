package kafkarf.cli.command;

import java.util.Set;
import kafkarf.app.Adjusting;
import kafkarf.app.Changing;
import kafkarf.cli.view.Advice;
import kafkarf.cli.view.Ending;
import kafkarf.cli.view.RunLog;
import kafkarf.cli.view.RunReport;
import kafkarf.cli.view.RunView;
import kafkarf.cli.view.SteeringView;
import kafkarf.cli.view.Terminal;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.ExitCause;
import kafkarf.rollout.state.Steering;
import kafkarf.run.RunControl;
import kafkarf.store.PlanArgument;

/** What adjust and pause share. */
abstract class SteeringCommand extends RunCommand {
  SteeringCommand(Terminal terminal, Backend backend) {
    super(terminal, backend);
  }

  abstract Steering steering();

  @Override
  final int run(PlanArgument plan, RunControl control, RunLog log) {
    Steering steering = steering();
    Advice advice =
        Advice.on(
            plan, connection.flags(), Direction.of(plan.records().load().run()).goal(), Set.of());
    Adjusting.Outcome outcome;
    try (RunView view = view(advice, log)) {
      outcome = new Adjusting(plan, control, this::connect, backend.clock(), view).run(steering);
    }
    if (outcome == null) {
      return unchanged();
    }
    Changing.Outcome own = outcome.ownRun();
    boolean failed = own != null && own.result().outcome() == RunResult.Outcome.FAILED;
    Ending ending =
        own != null && (failed || (steering.pause() && !outcome.achieved()))
            ? exits.of(own.result())
            : exits.of(outcome.achieved() ? null : ExitCause.STUCK);
    if (own != null && (failed || steering.pause())) {
      RunReport report =
          new RunReport(terminal, advice.toward(own.options().direction().goal()), own, ending);
      log.ended(report);
      report.print(json());
    } else {
      log.ended(
          new SteeringView(terminal, json(), advice).print(outcome, steering.pause(), ending));
    }
    return ending.exitCode();
  }
}
