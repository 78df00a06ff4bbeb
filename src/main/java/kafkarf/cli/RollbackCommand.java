package kafkarf.cli;

import kafkarf.model.RunRecord;
import kafkarf.rollout.Orders;
import kafkarf.rollout.Patience;
import org.jspecify.annotations.Nullable;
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
final class RollbackCommand extends ChangeCommand {
  @Mixin private LimitOptions limits = new LimitOptions();

  RollbackCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  Orders orders(@Nullable RunRecord record) {
    return Orders.toTheEnd(
        Orders.Goal.ROLLBACK,
        limits.over(record, guards),
        guards.allowed(),
        limits.maxWait == null ? Patience.BRIEF : limits.maxWait.toMillis(),
        limits.changesThrottle(record));
  }

  @Override
  boolean electsLeaders() {
    return limits.electLeaders;
  }
}
