package kafkarf.cli.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import kafkarf.app.Cleaning;
import kafkarf.cli.view.Advice;
import kafkarf.cli.view.CleanupView;
import kafkarf.cli.view.RunLog;
import kafkarf.cli.view.RunReport;
import kafkarf.cli.view.RunView;
import kafkarf.cli.view.Terminal;
import kafkarf.plan.guard.RefusedException;
import kafkarf.rollout.state.Direction;
import kafkarf.run.RunControl;
import kafkarf.store.PlanArgument;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "cleanup",
    header =
        "Put back the settings that a run without a record left behind, as the plan found them.",
    customSynopsis = "kafka-rf cleanup PLAN --bootstrap-server HOSTS [OPTIONS]",
    footer = {
      "  kafka-rf cleanup plans/rf3-1a2b3c4d --bootstrap-server kafka:9092",
      "  kafka-rf cleanup plans/rf3-1a2b3c4d --bootstrap-server kafka:9092 --forget-brokers 4"
    })
public final class CleanupCommand extends RunCommand {
  @Mixin private LeftoverOptions leftovers = new LeftoverOptions();

  @Option(
      names = "--forget-brokers",
      paramLabel = "IDS",
      split = ",",
      hideParamSyntax = true,
      converter = OptionValues.BrokerId.class,
      description = "Write off what was borrowed from these brokers, which are gone for good.")
  private List<Integer> gone = new ArrayList<>();

  public CleanupCommand(Terminal terminal, Backend backend) {
    super(terminal, backend);
  }

  @Override
  int run(PlanArgument plan, RunControl control, RunLog log) {
    Advice advice = Advice.on(plan, connection.flags(), Direction.Goal.CANCEL, Set.of());
    Cleaning.Outcome outcome;
    try (RunView view = view(advice, log)) {
      outcome =
          new Cleaning(plan, control, this::connect, backend.clock(), view)
              .run(Set.copyOf(gone), leftovers.allowed());
    } catch (RefusedException refusal) {
      throw advice.complete(refusal, plan.parent());
    }
    if (outcome == null) {
      return unchanged();
    }
    RunReport report =
        new RunReport(terminal, advice, outcome.run(), exits.of(outcome.run().result()));
    log.ended(report);
    new CleanupView(terminal, json(), advice).print(outcome.preview(), report, leftovers.allowed());
    return report.ending().exitCode();
  }
}
