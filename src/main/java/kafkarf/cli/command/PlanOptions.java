package kafkarf.cli.command;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import kafkarf.app.DescribedCluster;
import kafkarf.cli.view.PlanWording;
import kafkarf.message.InputException;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Planner;
import kafkarf.plan.Policy;
import kafkarf.plan.Proposal;
import kafkarf.plan.Staging;
import kafkarf.plan.placement.PlacementRules;
import kafkarf.store.PlanFolder;
import kafkarf.store.PlanWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * The options of plan and apply that describe the change, with the steps that make a plan from them
 * and save it.
 */
public final class PlanOptions {
  /** The flags that ask for a change. */
  private static final List<String> CHANGES =
      List.of(
          "--rf",
          "--replication-factor",
          "--set-min-isr",
          "--policy",
          "--replace-brokers",
          "--rebalance",
          "--fix-racks",
          "--balance-leaders",
          "--demote-brokers",
          "--leader-racks");

  @Option(
      names = {"--rf", "--replication-factor"},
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

  @Mixin private SelectionOptions topics = new SelectionOptions();

  @Option(
      names = "--lower",
      description = "Also lower topics that were selected by a pattern, a policy or --all-topics.")
  private boolean lower;

  @Mixin PlacementOptions placement = new PlacementOptions();
  @Mixin RackOptions racks = new RackOptions();
  @Mixin GuardOptions guards = new GuardOptions();

  @Option(
      names = "--fix-racks",
      description = "Also move the fewest existing followers needed for the best rack spread.")
  private boolean fixRacks;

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

  PlanRequest request(@Nullable Long throttle, boolean ofText) {
    PlacementRules rules = placement.rules(fixRacks, guards.diskPercent());
    PlanRequest.Target target = new PlanRequest.Target(replicationFactor, setMinIsr);
    Policy policy = topics.policy();
    requireOneChange(target, policy, rules);
    return new PlanRequest(
        topics.selection(),
        target,
        policy,
        lower,
        rules,
        racks.rules(ofText),
        new Staging(step, stagePartitions, stageBytes),
        guards.allowed(),
        throttle);
  }

  private void requireOneChange(
      PlanRequest.Target target, @Nullable Policy policy, PlacementRules rules) {
    boolean byFlags = !target.equals(PlanRequest.Target.SAME);
    if (!byFlags && policy == null && !rules.changesLists()) {
      throw new InputException(
          "no change was asked for.",
          "Use --replication-factor N, or one of "
              + String.join(", ", CHANGES.subList(2, CHANGES.size()))
              + ".");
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

  /**
   * Plans the request on a cluster. {@code out} is the folder named for the plan, if any, which may
   * contain the same plan already.
   */
  Proposal plan(DescribedCluster cluster, PlanRequest request, @Nullable Path out) {
    return Planner.plan(
        cluster.warning(topics.warnings()).input(),
        request,
        out == null ? null : PlanFolder.stagedBy(request.staging(), out));
  }

  static PlanWriter.Saved save(Proposal proposal, @Nullable Path out) {
    PlanWriter writer = new PlanWriter(proposal, PlanWording.of(proposal), null);
    return out == null
        ? writer.writeNamedById(Path.of("plans", folderPrefix(requireNonNull(proposal.request()))))
        : writer.writeTo(out);
  }

  /**
   * Saves a plan for apply, which can need several plans for one request. If {@code out} has
   * another plan for the same request, the new plan goes beside it: none ever replaces another.
   */
  static PlanWriter.Saved saveNext(Proposal proposal, @Nullable Path out) {
    return out != null && PlanFolder.wasMadeFor(requireNonNull(proposal.request()), out)
        ? new PlanWriter(proposal, PlanWording.of(proposal), null).writeToOrBeside(out)
        : save(proposal, out);
  }

  private static String folderPrefix(PlanRequest request) {
    PlanRequest.Target target = request.target();
    if (target.replicationFactor() > 0) {
      return "rf" + target.replicationFactor() + "-";
    }
    if (target.minIsr() > 0) {
      return "min-isr" + target.minIsr() + "-";
    }
    if (request.policy() != null) {
      return "policy-";
    }
    PlacementRules rules = request.rules();
    if (!rules.replacedBrokers().isEmpty()) {
      return "replace-";
    }
    if (rules.rebalance()) {
      return "rebalance-";
    }
    return rules.fixRacks() ? "racks-" : "leaders-";
  }
}
