package kafkarf.cli;

import kafkarf.model.RunRecord;
import kafkarf.rollout.Orders;
import kafkarf.rollout.Patience;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(
    name = "cancel",
    header = "Abort the copies in flight, keep what has finished, and put borrowed settings back.",
    customSynopsis = "kafka-rf cancel PLAN --bootstrap-server HOSTS [OPTIONS]",
    footer = "  kafka-rf cancel plans/rf3-1a2b3c4d --bootstrap-server kafka:9092")
final class CancelCommand extends ChangeCommand {
  CancelCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  Orders orders(@Nullable RunRecord record) {
    return Orders.toTheEnd(
        Orders.Goal.CANCEL,
        new LimitOptions().over(record, guards),
        guards.allowed(),
        Patience.BRIEF,
        false);
  }

  @Override
  boolean electsLeaders() {
    return false;
  }
}
