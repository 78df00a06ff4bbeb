package kafkarf.cli.command;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import kafkarf.cli.view.PlanReport;
import kafkarf.cli.view.RunLog;
import kafkarf.cli.view.Terminal;
import kafkarf.format.stored.PlanManifest;
import kafkarf.model.Broker;
import kafkarf.plan.Figures;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Proposal;
import kafkarf.rollout.state.ExitCause;
import kafkarf.rollout.state.RunOptions;
import kafkarf.run.Cluster;
import kafkarf.store.MetricsFile;
import kafkarf.store.PlanArgument;
import kafkarf.store.PlanWriter;
import kafkarf.store.RunPlaces;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "apply",
    header =
        "Plan a change, save it with its rollback, ask once, and run it. Run it again to resume.",
    customSynopsis =
        "kafka-rf apply (--topic T --rf N | --policy FILE | ...) --bootstrap-server HOSTS"
            + " [OPTIONS]",
    footer = {
      "  kafka-rf apply --bootstrap-server kafka:9092 --topic orders --rf 3",
      "  kafka-rf apply --bootstrap-server kafka:9092 --policy policy.yaml --yes",
      "  kafka-rf apply --bootstrap-server kafka:9092 --replace-brokers 4 --finish-by 3h"
    })
public final class ApplyCommand extends ChangeCommand {
  @Mixin private PlanOptions change = new PlanOptions();
  @Mixin private ExecuteOptions options = new ExecuteOptions();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "The plan folder. Default: plans/rf<N>-<hash>, or the like.")
  private @Nullable Path out;

  public ApplyCommand(Terminal terminal, Backend backend) {
    super(terminal, backend);
  }

  @Override
  @Nullable MetricsFile metricsFile() {
    return options.metrics.file();
  }

  @Override
  int act(RunLog log) {
    log.metrics().aboutCluster(connection.printableAddress());
    long start = backend.clock().now();
    RunOptions.Stop stop = options.stop(start);
    PlanRequest request = change.request(options.limits.rate(), false);
    // As the command that plan advises does.
    options.limits.electLeaders |= request.rules().choosesLeaders();
    Path unfinished = unfinishedRunOf(request);
    if (unfinished != null) {
      terminal.note("Resuming the unfinished run of the same request.");
      int exit =
          run(
              options.job(stop, Set.of(), change.guards, null),
              open(unfinished, log),
              consent(),
              log);
      if (exit != Exit.DONE || dryRun) {
        return exit;
      }
      // The request may cover topics that have come since, and they get what is left of the time.
      stop = stop.less(backend.clock().now() - start);
    }
    Proposal proposal = change.plan(connection.read(this::warn), request, out);
    if (!proposal.plan().isEmpty()) {
      PlanArgument plan = dryRun ? unsaved(proposal, request) : save(proposal, log);
      // The same plan may have run before, and had its topics rolled back by name.
      Set<String> topics =
          plan.records().load().undone().isEmpty() ? Set.of() : proposal.plan().topics().keySet();
      return run(options.job(stop, topics, change.guards, proposal), plan, consent(), log);
    }
    int exit = exits.code(proposal.isStuck() ? ExitCause.STUCK : null);
    if (unfinished == null || proposal.isStuck()) {
      PlanReport.printIdle(terminal, json(), proposal, exit);
      log.metrics().write(exit);
    }
    return exit;
  }

  private @Nullable Path unfinishedRunOf(PlanRequest request) {
    try (Cluster cluster = connection.connect()) {
      return connection
          .checking(cluster, RunPlaces.Use.READ)
          .unfinishedRunOf(request)
          .map(run -> Path.of(run.path()))
          .orElse(null);
    }
  }

  private PlanArgument save(Proposal proposal, RunLog log) {
    PlanWriter.Saved saved = PlanOptions.save(proposal, out);
    terminal.warn(saved.warnings());
    return open(saved.folder(), log);
  }

  private PlanArgument unsaved(Proposal proposal, PlanRequest request) {
    List<Broker> brokers =
        proposal.figures().brokers().stream().map(Figures.BrokerChange::broker).toList();
    return PlanArgument.unsaved(
        "this plan",
        proposal.plan(),
        request,
        PlanManifest.approvalOf(request, brokers),
        connection.state(),
        RunPlaces.Use.RUN,
        this::warn);
  }
}
