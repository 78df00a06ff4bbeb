package kafkarf.cli.command;

import java.nio.file.Path;
import kafkarf.app.PlanStatus;
import kafkarf.cli.view.Advice;
import kafkarf.cli.view.Metrics;
import kafkarf.cli.view.StatusView;
import kafkarf.cli.view.Terminal;
import kafkarf.rollout.state.Direction;
import kafkarf.store.PlanArgument;
import kafkarf.store.RunPlaces;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "status",
    header = "Show where each partition stands, why it is stuck, and what to type next.",
    customSynopsis =
        "kafka-rf status PLAN (--bootstrap-server HOSTS | --describe FILE | --snapshot FILE)"
            + " [OPTIONS]",
    footer = {
      "  kafka-rf status plans/rf3-1a2b3c4d --bootstrap-server kafka:9092",
      "  kafka-rf status plans/rf3-1a2b3c4d --bootstrap-server kafka:9092 --watch",
      "  kafka-rf status plans/rf3-1a2b3c4d --describe after.txt"
    })
public final class StatusCommand extends Subcommand {

  @Parameters(
      paramLabel = "PLAN",
      description = "A plan folder, a zip of one, or a reassignment file.")
  private Path path = Path.of("");

  @Mixin private ClusterOptions cluster = new ClusterOptions(backend);

  @Mixin private LeftoverOptions leftovers = new LeftoverOptions();
  @Mixin private ExitOptions exits = new ExitOptions();
  @Mixin private MetricsOptions metricsFile = new MetricsOptions();

  @Option(names = "--watch", description = "Follow the plan until it is done, or rolled back.")
  private boolean watch;

  public StatusCommand(Terminal terminal, Backend backend) {
    super(terminal, backend);
  }

  @Override
  public Integer call() {
    Metrics metrics =
        new Metrics(terminal, metricsFile.file(), "status", path.toString()).checked(false);
    return metrics.around(() -> check(metrics), Exit::of);
  }

  private int check(Metrics metrics) {
    PlanArgument plan = cluster.connection.open(path, RunPlaces.Use.READ, terminal);
    Advice advice =
        Advice.on(plan, cluster.connection.flags(), Direction.Goal.EXECUTE, leftovers.allowed());
    StatusView view = new StatusView(terminal, json(), advice, metrics);
    PlanStatus status =
        cluster.status(plan, leftovers.allowed(), watch ? view : null, terminal, verbose);
    if (status == null) {
      return Exit.NOT_FINISHED;
    }
    view.print(status, watch);
    return exits.code(status.cause());
  }
}
