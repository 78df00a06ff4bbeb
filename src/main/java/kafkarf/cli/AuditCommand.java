package kafkarf.cli;

import static java.util.Objects.requireNonNull;
import static kafkarf.model.Words.some;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import kafkarf.audit.Audit;
import kafkarf.audit.WhatIf;
import kafkarf.format.Described;
import kafkarf.guard.Route;
import kafkarf.model.ClusterState;
import kafkarf.model.InputException;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Topic;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "audit",
    header = "Show what the cluster survives today, and what to change.",
    customSynopsis =
        "kafka-rf audit (--describe FILE | --snapshot FILE | --bootstrap-server HOSTS) [OPTIONS]",
    footer = {
      "  kafka-rf audit --bootstrap-server kafka:9092",
      "  kafka-rf audit --describe describe.txt --racks racks.csv --lose-racks a",
      "  kafka-rf audit --snapshot prod.json --after plans/rf3-1a2b3c4d --fail-on warning"
    })
final class AuditCommand extends Subcommand {
  @Mixin private SourceOptions source = new SourceOptions();
  @Mixin private SelectionOptions topics = new SelectionOptions();
  @Mixin private RackOptions racks = new RackOptions();
  @Mixin private VerdictOptions verdict = new VerdictOptions();

  @Option(
      names = "--lose-brokers",
      order = 400,
      paramLabel = "IDS",
      split = ",",
      hideParamSyntax = true,
      converter = Values.BrokerId.class,
      description = "Show what happens if these brokers are lost at once.")
  private List<Integer> lostBrokers = new ArrayList<>();

  @Option(
      names = "--lose-racks",
      order = 401,
      paramLabel = "NAMES",
      split = ",",
      hideParamSyntax = true,
      description = "The same for every broker in these racks.")
  private List<String> lostRacks = new ArrayList<>();

  @Option(
      names = "--after",
      order = 402,
      paramLabel = "PLAN",
      description =
          "Audit the cluster as a plan folder or reassignment file would leave it, beside today's"
              + " figures.")
  private @Nullable Path after;

  @Option(
      names = "--advise-partitions",
      order = 500,
      description = "Also apply rules of thumb to partition counts.")
  private boolean advisePartitions;

  @Option(
      names = "--consumers",
      order = 501,
      paramLabel = "N",
      converter = Values.Positive.class,
      description = "With --advise-partitions: the consumers in a group.")
  private int consumers;

  AuditCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  public Integer call() {
    if (consumers > 0 && !advisePartitions) {
      throw new InputException(
          "--consumers only matters to the advice on partitions.", "Add --advise-partitions.");
    }
    Described described = source.read(this, List.of());
    List<String> warnings = new ArrayList<>(described.warnings());
    ClusterState cluster = racks.apply(described.cluster(), warnings);
    if (cluster.gaps().contains(ClusterState.Gap.ISR)) {
      warnings.add("The input shows no leaders or ISR, so every replica is taken to be in sync.");
    }
    List<Topic> selected = Audit.select(cluster, topics.selection());
    AuditReport.Side today = side(cluster, selected);
    AuditReport.Side subject = today;
    if (after != null) {
      ClusterState changed =
          cluster.after(movesOf(new PlanArgument(after).plan(() -> cluster), cluster, warnings));
      subject =
          side(
              changed,
              selected.stream()
                  .map(
                      topic ->
                          topic.mapPartitions(
                              partition ->
                                  requireNonNull(changed.partition(topic.idOf(partition)))))
                  .toList());
    }
    terminal.warn(warnings);
    new AuditReport(
            terminal,
            cluster.brokers(),
            subject,
            after == null ? null : today,
            new Remedies(source, topics, racks.disabled),
            warnings)
        .print(json());
    return verdict.exit(subject.audit().findings());
  }

  private AuditReport.Side side(ClusterState cluster, List<Topic> selected) {
    return new AuditReport.Side(
        Audit.of(cluster, selected, new Audit.Options(advisePartitions, consumers)),
        lostBrokers.isEmpty() && lostRacks.isEmpty()
            ? null
            : WhatIf.of(cluster, selected, lostBrokers, lostRacks));
  }

  /** The moves that execute would make: it skips partitions that have drifted. */
  private List<Move> movesOf(Plan plan, ClusterState cluster, List<String> warnings) {
    if (plan.clusterId() != null
        && cluster.id() != null
        && !plan.clusterId().equals(cluster.id())) {
      throw new InputException(
          after + " is a plan for cluster " + plan.clusterId() + ", not " + cluster.id() + ".",
          "Audit the cluster that it was made for.");
    }
    cluster
        .brokers()
        .requireAll(
            plan.moves().stream()
                .flatMapToInt(move -> move.to().stream())
                .distinct()
                .boxed()
                .toList(),
            "that --after fits this cluster, and that --racks declares its empty brokers");
    Map<PartitionId, Route> routes = Route.of(plan);
    Map<Boolean, List<Move>> onRoute =
        plan.moves().stream()
            .collect(
                Collectors.partitioningBy(
                    move -> {
                      Partition partition = cluster.partition(move.id());
                      return partition != null
                          && requireNonNull(routes.get(move.id())).locate(partition) != Route.OFF;
                    }));
    List<PartitionId> drifted = requireNonNull(onRoute.get(false)).stream().map(Move::id).toList();
    if (!drifted.isEmpty()) {
      warnings.add("The plan no longer fits " + some(drifted) + ", which are audited as they are.");
    }
    return requireNonNull(onRoute.get(true));
  }
}
