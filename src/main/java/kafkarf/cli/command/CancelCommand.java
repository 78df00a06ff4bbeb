package kafkarf.cli.command;

import kafkarf.app.ChangeRequest;
import kafkarf.app.Changing;
import kafkarf.app.Session;
import kafkarf.cli.view.Terminal;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Timeouts;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "cancel",
    header = "Abort the copies in flight, keep what has finished, and put borrowed settings back.",
    customSynopsis = "kafka-rf cancel PLAN --bootstrap-server HOSTS [OPTIONS]",
    footer = "  kafka-rf cancel plans/rf3-1a2b3c4d --bootstrap-server kafka:9092")
public final class CancelCommand extends RunCommand {
  @Mixin private GuardOptions guards = new GuardOptions();

  public CancelCommand(Terminal terminal, Backend backend) {
    super(terminal, backend);
  }

  @Override
  Session.Job job() {
    return new Changing(
        ChangeRequest.toTheEnd(
            Direction.HALT,
            last -> new LimitOptions().over(last, guards),
            guards.allowed(),
            Timeouts.BRIEF),
        false);
  }

  @Override
  boolean undoes() {
    return true;
  }
}
