package kafkarf.cli.command;

import kafkarf.app.Changing;
import kafkarf.app.Session;
import kafkarf.cli.view.Terminal;
import kafkarf.store.MetricsFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "execute",
    header = "Run a plan folder, or any reassignment file. Run it again to resume.",
    customSynopsis = "kafka-rf execute PLAN --bootstrap-server HOSTS [OPTIONS]",
    footer = {
      "  kafka-rf execute plans/rf3-1a2b3c4d --bootstrap-server kafka:9092 --dry-run",
      "  kafka-rf execute plans/rf3-1a2b3c4d --bootstrap-server kafka:9092 --until-stage 1",
      "  kafka-rf execute move.json --bootstrap-server kafka:9092 --throttle 100MB --stop-after 2h"
          + " --yes"
    })
public final class ExecuteCommand extends RunCommand {
  @Mixin private GuardOptions guards = new GuardOptions();

  @Mixin private PartOptions part = new PartOptions();
  @Mixin private ExecuteOptions options = new ExecuteOptions();

  public ExecuteCommand(Terminal terminal, Backend backend) {
    super(terminal, backend);
  }

  @Override
  Session.Job job() {
    return new Changing(
        options.request(options.stop(backend.clock().now()), part.topics(), guards));
  }

  @Override
  @Nullable MetricsFile metricsFile() {
    return options.metrics.file();
  }
}
