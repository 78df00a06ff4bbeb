package kafkarf.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static kafkarf.model.Words.some;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import kafkarf.format.AssignmentWriter;
import kafkarf.format.Described;
import kafkarf.format.Json;
import kafkarf.guard.ChangeGuards;
import kafkarf.model.Broker;
import kafkarf.model.ClusterState;
import kafkarf.model.Figures;
import kafkarf.model.Guard;
import kafkarf.model.InputException;
import kafkarf.model.Plan;
import kafkarf.model.Proposal;
import kafkarf.model.Replicas;
import kafkarf.plan.Cautions;
import kafkarf.plan.Placement;
import kafkarf.plan.Rules;
import kafkarf.plan.Scope;
import kafkarf.plan.Selection;
import kafkarf.plan.Staging;
import kafkarf.plan.Tally;
import kafkarf.rollout.Orders;
import kafkarf.store.PlanWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "plan",
    header = "Read a cluster and write a plan folder, with its rollback and runbook.",
    customSynopsis = {
      "kafka-rf plan --replication-factor N (--topic T | --all-topics)",
      "         (--describe FILE | --snapshot FILE | --bootstrap-server HOSTS) [OPTIONS]"
    },
    footer = {
      "  kafka-rf plan --describe describe.txt --racks 1:a,2:b,3:c --all-topics"
          + " --replication-factor 3",
      "  kafka-rf plan --bootstrap-server kafka:9092 --topic 'orders.*' --replication-factor 3"
          + " --step",
      "  kafka-rf plan --snapshot prod.json --topic logs --replication-factor 2 --out plans/logs"
    })
final class PlanCommand extends Subcommand {
  @Option(
      names = "--replication-factor",
      order = 1,
      required = true,
      paramLabel = "N",
      converter = Values.Positive.class,
      description = "The number of replicas wanted.")
  private int replicationFactor;

  @Mixin private SourceOptions source = new SourceOptions();
  @Mixin private SelectionOptions topics = new SelectionOptions();
  @Mixin private PlacementOptions placement = new PlacementOptions();
  @Mixin private RackOptions racks = new RackOptions();
  @Mixin private GuardOptions guards = new GuardOptions();

  @Option(
      names = "--lower",
      order = 210,
      description = "Also lower topics that were selected by a pattern or by --all-topics.")
  private boolean lower;

  @Option(
      names = "--fix-racks",
      order = 321,
      description = "Also move the fewest existing followers needed for the best rack spread.")
  private boolean fixRacks;

  @Option(
      names = "--step",
      order = 400,
      description = "One replica at a time: every second copy before any third.")
  private boolean step;

  @Option(
      names = "--stage-partitions",
      order = 401,
      paramLabel = "N",
      converter = Values.Positive.class,
      description = "The most partitions in a stage. Default: 1000.")
  private int stagePartitions = Staging.DEFAULT_PARTITIONS;

  @Option(
      names = "--stage-bytes",
      order = 402,
      paramLabel = "SIZE",
      converter = Values.Size.class,
      description = "The most bytes that a stage copies, such as 500GB.")
  private @Nullable Long stageBytes;

  @Option(
      names = "--out",
      order = 600,
      paramLabel = "DIR|-",
      description =
          "The plan folder. Default: plans/rf<N>-<hash>. With -, print only the reassignment JSON.")
  private @Nullable String out;

  PlanCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  public Integer call() throws IOException {
    if (!topics.given()) {
      throw new InputException(
          "no topics were chosen.",
          "Use --topic T, --all-topics or --topics-to-move-json-file FILE.");
    }
    Proposal proposal = propose(topics.selection(), source.read(this, placement.brokerList));
    if ("-".equals(out)) {
      ByteArrayOutputStream json = new ByteArrayOutputStream();
      AssignmentWriter.write(proposal.plan().moves(), false, json);
      terminal.warn(proposal.warnings());
      terminal.out().print(json.toString(UTF_8));
      return Exit.DONE;
    }
    PlanWriter writer = new PlanWriter(proposal, null);
    PlanWriter.Saved saved =
        out == null
            ? writer.writeNamedById(Path.of("plans", "rf" + replicationFactor + "-"))
            : writer.writeTo(Path.of(out));
    new PlanReport(terminal, proposal, saved, nextCommand(proposal, saved.folder())).print(json());
    return Exit.DONE;
  }

  private Proposal propose(Selection selection, Described described) {
    List<String> warnings = new ArrayList<>(described.warnings());
    ClusterState cluster = racks.apply(described.cluster(), warnings);
    requireFeasible(cluster);
    Rules rules = placement.rules(cluster, fixRacks, guards.diskPercent());
    Scope scope =
        Scope.of(cluster, new Scope.Request(selection, replicationFactor, lower, fixRacks));
    Proposals.requireAtRest(scope.moving(), described);
    Placement placed = Placement.of(cluster, scope.jobs(), rules);
    List<Guard> allowed = Proposals.guard(cluster, placed.moves(), guards, warnings);
    Staging staging =
        new Staging(step, stagePartitions, Objects.requireNonNullElse(stageBytes, Long.MAX_VALUE));
    Plan plan = Plan.of(cluster, placed.moves(), staging.stages(cluster, placed.moves()));
    Figures figures = Tally.of(cluster, plan, rules::mayReceive, placed.byteBalance());
    warnings.addAll(ChangeGuards.unanswered(cluster, plan.topics().keySet()));
    warnings.addAll(Proposals.missingSizes(cluster, plan.moves()));
    warnings.addAll(Cautions.of(cluster, plan, figures));
    warnings.addAll(Cautions.ofPlacement(cluster, scope, rules, placed, figures));
    return new Proposal(
        plan, figures, options(selection, rules), scope.unchanged(figures), allowed, warnings);
  }

  private void requireFeasible(ClusterState cluster) {
    List<Integer> up = cluster.brokers().ids(Broker::up);
    if (replicationFactor > Math.min(up.size(), Replicas.MAX_SIZE)) {
      throw new InputException(
          "replication factor "
              + replicationFactor
              + " needs "
              + replicationFactor
              + " brokers, but only "
              + up.size()
              + (up.size() == 1 ? " is" : " are")
              + " up: "
              + some(up)
              + ".",
          "Choose a lower one, or add brokers. Describe text does not show empty brokers; declare"
              + " them with --racks or --broker-list.");
    }
    if (fixRacks && cluster.brokers().rackNames().isEmpty()) {
      throw new InputException(
          "--fix-racks needs racks, and none are in use.",
          "Give them with --racks, and leave out --disable-rack-aware.");
    }
    if (stageBytes != null) {
      PlacementOptions.requireSizes(cluster, "--stage-bytes");
    }
  }

  private Map<String, @Nullable Object> options(Selection selection, Rules rules) {
    return Json.object(
        "replication-factor",
        replicationFactor,
        "all-topics",
        selection.all(),
        "topic",
        selection.topics(),
        "topics-to-move",
        selection.names(),
        "exclude-topic",
        selection.excluded(),
        "exclude-internal",
        selection.excludeInternal(),
        "current-rf",
        selection.currentRf() == 0 ? null : selection.currentRf(),
        "lower",
        lower,
        "broker-list",
        rules.brokerList(),
        "exclude-brokers",
        rules.excludedBrokers(),
        "disable-rack-aware",
        racks.disabled,
        "balance",
        rules.balance(),
        "fix-racks",
        fixRacks,
        "step",
        step,
        "stage-partitions",
        stagePartitions,
        "stage-bytes",
        stageBytes,
        "allow",
        guards.allowed(),
        "max-disk-percent",
        rules.maxDiskPercent());
  }

  private String nextCommand(Proposal proposal, Path folder) {
    Advice advice =
        new Advice(
            folder.toString(),
            source.connection,
            Orders.Goal.EXECUTE,
            new TreeSet<>(proposal.allowed()),
            proposal.options());
    return advice.run("execute", proposal.plan())
        + (guards.maxDiskPercent == null ? "" : " --max-disk-percent " + guards.maxDiskPercent);
  }
}
