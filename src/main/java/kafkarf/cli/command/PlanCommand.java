package kafkarf.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import kafkarf.app.DescribedCluster;
import kafkarf.app.Planning;
import kafkarf.cli.view.Advice;
import kafkarf.cli.view.CommandText;
import kafkarf.cli.view.PlanFlags;
import kafkarf.cli.view.PlanReport;
import kafkarf.cli.view.PlanWording;
import kafkarf.cli.view.Terminal;
import kafkarf.format.Json;
import kafkarf.format.stored.AssignmentWriter;
import kafkarf.format.stored.StoredPlan;
import kafkarf.message.InputException;
import kafkarf.model.ClusterState;
import kafkarf.model.Plan;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Policy;
import kafkarf.plan.Proposal;
import kafkarf.plan.Staging;
import kafkarf.plan.Warning;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.placement.PlacementRules;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.traffic.Forecast;
import kafkarf.run.Cluster;
import kafkarf.store.PlanFolder;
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
      "               | --policy FILE | --replace-brokers IDS | --balance-leaders)",
      "         (--describe FILE | --snapshot FILE | --bootstrap-server HOSTS) [OPTIONS]"
    },
    footer = {
      "  kafka-rf plan --describe describe.txt --racks 1:a,2:b,3:c --all-topics"
          + " --replication-factor 3",
      "  kafka-rf plan --bootstrap-server kafka:9092 --topic 'orders.*' --replication-factor 3",
      "  kafka-rf plan --bootstrap-server kafka:9092 --topic orders --set-min-isr 2",
      "  kafka-rf plan --bootstrap-server kafka:9092 --policy policy.yaml",
      "  kafka-rf plan --snapshot prod.json --topic logs --replication-factor 2 --out plans/logs",
      "  kafka-rf plan --bootstrap-server kafka:9092 --replace-brokers 4"
    })
public final class PlanCommand extends Subcommand {
  @Option(
      names = "--replication-factor",
      paramLabel = "N",
      converter = OptionValues.Positive.class,
      description = "The number of replicas wanted. Without it, each partition keeps its own.")
  private int replicationFactor;

  @Option(
      names = "--set-min-isr",
      paramLabel = "N",
      converter = OptionValues.Positive.class,
      description = "The min.insync.replicas wanted, as a lasting part of the change.")
  private int setMinIsr;

  @Mixin private SourceOptions source = new SourceOptions(backend);
  @Mixin private SelectionOptions topics = new SelectionOptions();

  @Option(
      names = "--lower",
      description = "Also lower topics that were selected by a pattern, a policy or --all-topics.")
  private boolean lower;

  @Mixin private PlacementOptions placement = new PlacementOptions();
  @Mixin private RackOptions racks = new RackOptions();
  @Mixin private GuardOptions guards = new GuardOptions();

  @Option(
      names = "--fix-racks",
      description = "Also move the fewest existing followers needed for the best rack spread.")
  private boolean fixRacks;

  @Option(
      names = "--balance-leaders",
      description = "Also make the preferred leaders even, copying nothing for it.")
  private boolean balanceLeaders;

  @Option(
      names = "--step",
      description = "One replica at a time: every second copy before any third.")
  private boolean step;

  @Option(
      names = "--stage-partitions",
      paramLabel = "N",
      converter = OptionValues.Positive.class,
      description = "The most partitions in a stage. Default: 1000.")
  private int stagePartitions = Staging.DEFAULT_PARTITIONS;

  @Option(
      names = "--stage-bytes",
      paramLabel = "SIZE",
      converter = OptionValues.Size.class,
      description = "The most bytes that a stage copies, such as 500GB.")
  private long stageBytes = Staging.ANY_SIZE;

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
    PlacementRules rules =
        placement.rules(fixRacks, guards.diskPercent()).balancingLeaders(balanceLeaders);
    PlanRequest.Target target = new PlanRequest.Target(replicationFactor, setMinIsr);
    Policy policy = topics.policy();
    requireOneChange(target, policy, rules);
    // Jackson is slow to set up, and is not needed until the plan is written.
    new Thread(() -> Json.prepare(StoredPlan.class)).start();
    PlanRequest request =
        new PlanRequest(
            topics.selection(),
            target,
            policy,
            lower,
            rules,
            racks.disabled,
            new Staging(step, stagePartitions, stageBytes),
            guards.allowed(),
            throttle);
    DescribedCluster cluster =
        source.read(terminal, verbose, placement.brokerList).warning(topics.warnings());
    Plan earlier = out == null ? null : PlanFolder.stagedBy(request.staging(), Path.of(out));
    Proposal proposal = Planning.plan(cluster, request, earlier);
    int exit = proposal.isStuck() ? Exit.NOT_FINISHED : Exit.DONE;
    if ("-".equals(out)) {
      if (!proposal.plan().minIsrTargets().isEmpty()) {
        throw new InputException(
            "this plan changes min.insync.replicas, which reassignment JSON cannot hold.",
            "Give --out a folder.");
      }
      ByteArrayOutputStream json = new ByteArrayOutputStream();
      AssignmentWriter.write(proposal.plan().moves(), false, json);
      terminal.warn(Warning.texts(proposal.warnings()));
      terminal.document(json.toString(UTF_8));
      return exit;
    }
    Forecast forecast = forecast(cluster.cluster(), proposal);
    PlanWriter writer = new PlanWriter(proposal, PlanWording.of(proposal), null);
    PlanWriter.Saved saved =
        out == null
            ? writer.writeNamedById(Path.of("plans", folderPrefix(request)))
            : writer.writeTo(Path.of(out));
    String folder = saved.folder().toString();
    Set<Guard> allowed = new TreeSet<>(proposal.allowed());
    Advice advice =
        new Advice(
            folder, source.cluster.connection.flags(), Direction.Goal.EXECUTE, allowed, request);
    Long needed = forecast == null ? null : forecast.throttleNeeded();
    CommandText next =
        advice.first(
            Direction.Goal.EXECUTE,
            proposal,
            guards.maxDiskPercent,
            needed != null ? needed : throttle);
    PlanRequest fastEnough = needed == null ? request : request.throttledAt(needed);
    List<CommandText> instead =
        new ArrayList<>(PlanFlags.mending(proposal.warnings(), source.planCommand(), fastEnough));
    if (needed != null && instead.isEmpty()) {
      // The runbook and the stock procedure have the throttle that was too low.
      instead.add(PlanFlags.of(source.planCommand(), fastEnough));
    }
    new PlanReport(terminal, proposal, saved, forecast, next, instead).print(json());
    return exit;
  }

  private void requireOneChange(
      PlanRequest.Target target, @Nullable Policy policy, PlacementRules rules) {
    boolean byFlags = !target.equals(PlanRequest.Target.SAME);
    if (!byFlags && policy == null && rules.replacedBrokers().isEmpty() && !balanceLeaders) {
      throw new InputException(
          "no change was asked for.",
          "Use --replication-factor N, --set-min-isr N, --policy FILE, --replace-brokers IDS or"
              + " --balance-leaders.");
    }
    if (byFlags && policy != null) {
      throw new InputException(
          "--policy does not go with --replication-factor or --set-min-isr.",
          "Put those into a rule of the policy.");
    }
    if (byFlags && rules.replacedBrokers().isEmpty() && !topics.given()) {
      throw new InputException(
          "no topics were chosen.",
          "Use --topic T, --all-topics or --topics-to-move-json-file FILE.");
    }
    if (replicationFactor > 0 && setMinIsr > replicationFactor) {
      throw new InputException(
          "--set-min-isr %s is above the replication factor of %s."
              .formatted(setMinIsr, replicationFactor),
          "Lower it, or raise --replication-factor. With one to spare, as 2 of 3, a restart stops"
              + " no writes.");
    }
  }

  private String folderPrefix(PlanRequest request) {
    if (replicationFactor > 0) {
      return "rf" + replicationFactor + "-";
    }
    if (setMinIsr > 0 || request.policy() != null) {
      return setMinIsr > 0 ? "min-isr" + setMinIsr + "-" : "policy-";
    }
    return request.rules().replacedBrokers().isEmpty() ? "leaders-" : "replace-";
  }

  /**
   * Only a live cluster shows writes. They stay out of the folder, so that a cluster and its
   * snapshot give the same one.
   */
  private @Nullable Forecast forecast(ClusterState state, Proposal proposal) {
    if (!source.cluster.isLive()
        || !state.hasSizes()
        || !state.gaps().isEmpty()
        || proposal.figures().copies() == 0) {
      return null;
    }
    try (Cluster cluster = source.cluster.connection.connect(verbose)) {
      return Planning.forecast(proposal.plan(), proposal.throttle(), cluster, backend.clock());
    }
  }
}
