package kafkarf.cli.command;

import kafkarf.app.ChangeRequest;
import kafkarf.cli.options.LimitOptions;
import kafkarf.cli.view.Terminal;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Timeouts;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "rollback",
    header = "Go back to the original replica lists, in their original order.",
    customSynopsis = "kafka-rf rollback PLAN --bootstrap-server HOSTS [OPTIONS]",
    footer = {
      "  kafka-rf rollback plans/rf3-1a2b3c4d --bootstrap-server kafka:9092",
      "  kafka-rf rollback move.json --bootstrap-server kafka:9092 --elect-leaders --yes"
    })
public final class RollbackCommand extends ChangeCommand {
  @Mixin private LimitOptions limits = new LimitOptions();

  public RollbackCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  ChangeRequest request() {
    return ChangeRequest.toTheEnd(
        Direction.BACK,
        last -> limits.over(last, guards),
        guards.allowed(),
        limits.maxWaitOr(Timeouts.BRIEF),
        limits.electLeaders);
  }
}
