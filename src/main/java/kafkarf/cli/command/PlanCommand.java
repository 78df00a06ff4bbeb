package kafkarf.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import kafkarf.app.DescribedCluster;
import kafkarf.app.Planning;
import kafkarf.cli.advice.Advice;
import kafkarf.cli.advice.CommandText;
import kafkarf.cli.advice.PlanFlags;
import kafkarf.cli.view.PlanReport;
import kafkarf.cli.view.Terminal;
import kafkarf.format.Json;
import kafkarf.format.stored.AssignmentWriter;
import kafkarf.format.stored.StoredPlan;
import kafkarf.message.InputException;
import kafkarf.model.ClusterState;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Planner;
import kafkarf.plan.Proposal;
import kafkarf.plan.guard.Guard;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.traffic.Forecast;
import kafkarf.run.Cluster;
import kafkarf.store.PlanWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "plan",
    header = "Read a cluster and write a plan folder, with its rollback and runbook.",
    customSynopsis = {
      "kafka-rf plan (--replication-factor N [--set-min-isr N] (--topic T | --all-topics)",
      "               | --policy FILE | --replace-brokers IDS | --rebalance | ...)",
      "         (--describe FILE | --snapshot FILE | --bootstrap-server HOSTS) [OPTIONS]"
    },
    footer = {
      "  kafka-rf plan --bootstrap-server kafka:9092 --topic 'orders.*' --rf 3 --set-min-isr 2",
      "  kafka-rf plan --describe describe.txt --racks 1:a,2:b,3:c --all-topics --rf 3",
      "  kafka-rf plan --snapshot prod.json --policy policy.yaml --dry-run"
    })
public final class PlanCommand extends Subcommand {
  @Mixin private PlanOptions change = new PlanOptions();
  @Mixin private SourceOptions source = new SourceOptions(this);

  @Option(names = "--dry-run", description = "Print the summary, and write nothing.")
  private boolean dryRun;

  @Option(
      names = "--throttle",
      paramLabel = "RATE",
      converter = OptionValues.Rate.class,
      description = "The rate that the plan is to run at, for each broker. Default: 50MB.")
  private @Nullable Long throttle;

  @Option(
      names = "--out",
      paramLabel = "DIR|-",
      description =
          "The plan folder. Default: plans/rf<N>-<hash>, or the like. With -, print only the"
              + " reassignment JSON.")
  private @Nullable String out;

  public PlanCommand(Terminal terminal, Backend backend) {
    super(terminal, backend);
  }

  @Override
  public Integer call() throws IOException {
    PlanRequest request = change.request(throttle, source.isText());
    // Jackson is slow to set up, and is not needed until the plan is written.
    new Thread(() -> Json.prepare(StoredPlan.class)).start();
    DescribedCluster cluster = source.read(change.racks, change.placement.brokerList);
    Path folder = out == null ? null : Path.of(out);
    Proposal proposal = change.plan(cluster, request, folder);
    int exit = proposal.isStuck() ? Exit.NOT_FINISHED : Exit.DONE;
    if ("-".equals(out) && !dryRun) {
      if (!proposal.plan().minIsrTargets().isEmpty()) {
        throw new InputException(
            "this plan changes min.insync.replicas, which reassignment JSON cannot hold.",
            "Give --out a folder.");
      }
      ByteArrayOutputStream json = new ByteArrayOutputStream();
      AssignmentWriter.write(proposal.plan().moves(), false, json);
      terminal.warn(proposal.warnings());
      terminal.document(json.toString(UTF_8));
      return exit;
    }
    Forecast forecast = forecast(cluster.cluster(), proposal);
    PlanWriter.Saved saved = dryRun ? null : PlanOptions.save(proposal, folder);
    Set<Guard> allowed = new TreeSet<>(proposal.allowed());
    Advice advice =
        new Advice(
            saved == null ? "" : saved.folder().toString(),
            source.cluster.connection.flags(),
            Direction.Goal.EXECUTE,
            allowed,
            request);
    Long needed = forecast == null ? null : forecast.throttleNeeded();
    CommandText next =
        advice.first(
            Direction.Goal.EXECUTE,
            proposal,
            change.guards.maxDiskPercent,
            needed != null ? needed : throttle);
    PlanRequest remedy = proposal.remedy();
    PlanRequest better =
        remedy != null && Planner.accepts(cluster.input(), remedy) ? remedy : request;
    // Advise a new plan with the higher throttle, since this plan's runbook and its procedure for
    // Kafka's own scripts have the throttle that is too low.
    better = needed == null ? better : better.throttledAt(needed);
    PlanReport.Instead instead =
        better.equals(request)
            ? null
            : new PlanReport.Instead(
                better, PlanFlags.of(source.planCommand(change.racks), better));
    new PlanReport(terminal, proposal, saved, forecast, next, instead).print(json());
    return exit;
  }

  /**
   * Forecasts the plan's copies under the current writes; null unless the cluster is live and fully
   * readable, and the plan copies something. The forecast stays out of the plan folder, so that a
   * cluster and its snapshot give the same folder.
   */
  private @Nullable Forecast forecast(ClusterState state, Proposal proposal) {
    if (!source.cluster.isLive()
        || !state.hasSizes()
        || !state.gaps().isEmpty()
        || proposal.figures().copies() == 0) {
      return null;
    }
    try (Cluster cluster = source.cluster.connection.connect()) {
      return Planning.forecast(proposal.plan(), proposal.throttle(), cluster, backend.clock());
    }
  }
}
