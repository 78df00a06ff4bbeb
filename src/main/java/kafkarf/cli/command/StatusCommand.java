package kafkarf.cli.command;

import java.nio.file.Path;
import kafkarf.app.ClusterStatus;
import kafkarf.app.PlanStatus;
import kafkarf.cli.advice.Advice;
import kafkarf.cli.view.ClusterView;
import kafkarf.cli.view.Metrics;
import kafkarf.cli.view.StatusView;
import kafkarf.cli.view.Terminal;
import kafkarf.message.InputException;
import kafkarf.rollout.state.Direction;
import kafkarf.run.Cluster;
import kafkarf.store.PlanArgument;
import kafkarf.store.RunPlaces;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "status",
    header = "Show what is going on in a cluster, or where one plan stands, and what to type next.",
    customSynopsis = {
      "kafka-rf status --bootstrap-server HOSTS [OPTIONS]",
      "       kafka-rf status PLAN (--bootstrap-server HOSTS | --describe FILE | --snapshot FILE)"
          + " [OPTIONS]"
    },
    footer = {
      "  kafka-rf status --bootstrap-server kafka:9092",
      "  kafka-rf status plans/rf3-1a2b3c4d --bootstrap-server kafka:9092 --watch",
      "  kafka-rf status plans/rf3-1a2b3c4d --describe after.txt"
    })
public final class StatusCommand extends Subcommand {

  @Parameters(
      paramLabel = "PLAN",
      arity = "0..1",
      description =
          "A plan folder, a zip of one, or a reassignment file. Default: the whole cluster.")
  private @Nullable Path path;

  @Mixin private ClusterOptions cluster = new ClusterOptions(this);

  @Mixin private LeftoverOptions leftovers = new LeftoverOptions();
  @Mixin private ExitOptions exits = new ExitOptions();
  @Mixin private MetricsOptions metricsFile = new MetricsOptions();

  @Option(
      names = "--watch",
      description =
          "Follow the plan until it is done or rolled back, or the cluster until nothing moves.")
  private boolean watch;

  public StatusCommand(Terminal terminal, Backend backend) {
    super(terminal, backend);
  }

  @Override
  public Integer call() {
    Metrics metrics = new Metrics(terminal, metricsFile.file(), "status").checked(false);
    return metrics.around(
        () -> path == null ? checkCluster(metrics) : check(path, metrics), Exit::of);
  }

  private int checkCluster(Metrics metrics) {
    metrics.aboutCluster(cluster.name());
    if (cluster.isSaved()) {
      throw new InputException(
          "without a plan, status needs a live cluster.",
          "Name a plan, or use --bootstrap-server HOSTS. To judge a saved cluster, use audit.");
    }
    try (Cluster live = cluster.connection.connect()) {
      ClusterView view = new ClusterView(terminal, json(), cluster.connection.flags(), metrics);
      ClusterStatus status =
          cluster.connection.checking(live, RunPlaces.Use.READ).check(watch ? view : null);
      if (!view.hasGone()) {
        view.print(status, watch);
      }
      return exits.code(status.cause());
    }
  }

  private int check(Path given, Metrics metrics) {
    metrics.aboutPlan(given.toString());
    PlanArgument plan = cluster.connection.open(given, RunPlaces.Use.READ);
    Advice advice =
        Advice.forPlan(
            plan, cluster.connection.flags(), Direction.Goal.EXECUTE, leftovers.allowed());
    StatusView view = new StatusView(terminal, json(), advice, metrics);
    PlanStatus status = cluster.status(plan, leftovers.allowed(), watch ? view : null);
    if (status == null) {
      return Exit.NOT_FINISHED;
    }
    view.print(status, watch);
    return exits.code(status.cause());
  }
}
