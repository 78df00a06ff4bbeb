package kafkarf.cli.command;

import kafkarf.app.ChangeRequest;
import kafkarf.app.Changing;
import kafkarf.app.Session;
import kafkarf.cli.view.Terminal;
import kafkarf.model.Timeouts;
import kafkarf.rollout.state.Direction;
import kafkarf.store.MetricsFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "rollback",
    header = "Go back to the original replica lists, in their original order.",
    customSynopsis = "kafka-rf rollback PLAN --bootstrap-server HOSTS [OPTIONS]",
    footer = {
      "  kafka-rf rollback plans/rf3-1a2b3c4d --bootstrap-server kafka:9092",
      "  kafka-rf rollback plans/rf3-1a2b3c4d --bootstrap-server kafka:9092 --topic orders",
      "  kafka-rf rollback move.json --bootstrap-server kafka:9092 --elect-leaders --yes"
    })
public final class RollbackCommand extends RunCommand {
  @Mixin private GuardOptions guards = new GuardOptions();
  @Mixin private PartOptions part = new PartOptions();
  @Mixin private LimitOptions limits = new LimitOptions();
  @Mixin private MetricsOptions metrics = new MetricsOptions();

  public RollbackCommand(Terminal terminal, Backend backend) {
    super(terminal, backend);
  }

  @Override
  Session.Job job() {
    var request =
        ChangeRequest.toTheEnd(
            Direction.BACK.forTopics(part.topics()),
            last -> limits.over(last, guards),
            guards.allowed(),
            limits.maxWaitOr(Timeouts.BRIEF));
    return new Changing(request);
  }

  @Override
  @Nullable MetricsFile metricsFile() {
    return metrics.file();
  }

  @Override
  boolean undoes() {
    return true;
  }
}
