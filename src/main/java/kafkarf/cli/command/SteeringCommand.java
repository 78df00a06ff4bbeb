package kafkarf.cli.command;

import java.util.Set;
import kafkarf.app.Adjusting;
import kafkarf.app.Changing;
import kafkarf.cli.view.Advice;
import kafkarf.cli.view.Terminal;
import kafkarf.cli.view.run.RunReport;
import kafkarf.cli.view.run.RunView;
import kafkarf.cli.view.run.SteeringView;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Steering;
import kafkarf.run.Clock;
import kafkarf.run.RunControl;
import kafkarf.store.PlanArgument;

/** What adjust and pause share. */
abstract class SteeringCommand extends RunCommand {
  SteeringCommand(Terminal terminal) {
    super(terminal);
  }

  abstract Steering steering();

  @Override
  final int run(PlanArgument plan, RunControl control) {
    Steering steering = steering();
    Advice advice =
        Advice.on(plan, connection.flags(), Direction.of(plan.records().load()).goal(), Set.of());
    Adjusting.Outcome outcome;
    try (RunView view = view(advice)) {
      outcome = new Adjusting(plan, control, this::connect, Clock.SYSTEM, view).run(steering);
    }
    if (outcome == null) {
      return unchanged();
    }
    Changing.Outcome own = outcome.ownRun();
    boolean failed = own != null && own.result().outcome() == RunResult.Outcome.FAILED;
    int shortfall = failed ? Exit.FAILED : Exit.NOT_FINISHED;
    int exit = outcome.achieved() && !failed ? Exit.DONE : shortfall;
    if (own != null && (failed || steering.pause())) {
      new RunReport(terminal, advice, own).print(json(), exit);
    } else {
      new SteeringView(terminal, json(), advice).print(outcome, steering.pause(), exit);
    }
    return exit;
  }
}
