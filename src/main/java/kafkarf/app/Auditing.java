package kafkarf.app;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import kafkarf.audit.Audit;
import kafkarf.audit.PolicyChecks;
import kafkarf.audit.WhatIf;
import kafkarf.message.InputException;
import kafkarf.message.Words;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.RackRules;
import kafkarf.model.Route;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Policy;
import kafkarf.plan.Proposal;
import kafkarf.plan.Selection;
import kafkarf.plan.Staging;
import kafkarf.plan.TopicGoal;
import kafkarf.plan.Warning;
import kafkarf.plan.guard.RefusedException;
import kafkarf.plan.guard.Violation;
import kafkarf.plan.placement.PlacementRules;
import kafkarf.rollout.status.Hold;
import org.jspecify.annotations.Nullable;

/**
 * Audits a cluster as it is, or as a plan would leave it.
 *
 * @param lostBrokers with {@code lostRacks}, a loss to show the effect of
 */
public record Auditing(
    Selection selection,
    @Nullable Policy policy,
    RackRules racks,
    Audit.Options options,
    List<Integer> lostBrokers,
    List<String> lostRacks) {
  /** One state of the cluster, judged. */
  public record Side(Audit audit, @Nullable WhatIf whatIf) {}

  /**
   * An audit.
   *
   * @param subject the cluster as it is or, given a plan, as that would leave it
   * @param today given a plan, the cluster as it is
   */
  public record Result(
      Brokers brokers, Side subject, @Nullable Side today, List<Warning> warnings) {}

  public Result audit(DescribedCluster source, @Nullable PlanStore after) {
    List<Warning> warnings = new ArrayList<>(source.warnings());
    ClusterState cluster = Planning.withRacks(source.cluster(), racks, warnings);
    if (cluster.gaps().contains(ClusterState.Gap.ISR)) {
      warnings.add(
          Warning.of(
              "The input shows no leaders or ISR, so every replica is taken to be in sync."));
    }
    List<Topic> selected = selection.covered(goals(cluster).stream().map(TopicGoal::topic));
    warnings.addAll(selection.warnings(cluster));
    warnOf(
        cluster.topics(),
        TopicSettings::diskless,
        "Diskless, and so left out: %s. No broker holds their data.",
        warnings);
    warnOf(
        lostBrokers.isEmpty() && lostRacks.isEmpty() ? List.of() : selected,
        TopicSettings::managedPlacement,
        "Observers are not counted, and promoting them may keep acks=all writes going for %s.",
        warnings);
    boolean plannable = policy != null && isPlannable(source, policy, warnings);
    Side today = side(cluster, selected, source.holds(), plannable);
    if (after == null) {
      return new Result(cluster.brokers(), today, null, warnings);
    }
    ClusterState changed = afterPlan(after, cluster, warnings);
    List<Topic> moved = new ArrayList<>();
    for (Topic before : selected) {
      Topic topic = requireNonNull(changed.topic(before.name()));
      moved.add(topic.filterPartitions(p -> before.partition(p.index()) != null));
    }
    return new Result(
        cluster.brokers(), side(changed, moved, List.of(), plannable), today, warnings);
  }

  private static void warnOf(
      List<Topic> topics, Predicate<TopicSettings> test, String sentence, List<Warning> warnings) {
    List<String> names =
        topics.stream().filter(topic -> test.test(topic.settings())).map(Topic::name).toList();
    if (!names.isEmpty()) {
      warnings.add(Warning.of(sentence.formatted(Words.some(names))));
    }
  }

  private PlanRequest request(boolean lower) {
    return new PlanRequest(
        selection,
        PlanRequest.Target.SAME,
        policy,
        lower,
        PlacementRules.DEFAULT,
        racks,
        Staging.DEFAULT,
        Set.of(),
        null);
  }

  private List<TopicGoal> goals(ClusterState cluster) {
    return TopicGoal.of(cluster, request(false)).stream()
        .filter(goal -> !goal.topic().settings().isLeftAlone())
        .toList();
  }

  /** The plan that mends drift is advised only once it has been tried. */
  private boolean isPlannable(DescribedCluster source, Policy rules, List<Warning> warnings) {
    warnings.addAll(rules.warnings());
    PolicyChecks checks = new PolicyChecks(rules, goals(source.cluster()), false);

    try {
      Proposal plan =
          checks.anyDrift() ? Planning.plan(source, request(checks.needsLowering())) : null;
      if (plan != null && plan.isStuck()) {
        warnings.add(
            Warning.of("No plan can mend the drift yet: what is off its rule has no leader."));
      }
      return plan != null && !plan.plan().isEmpty();
    } catch (RefusedException e) {
      Violation first = e.violations().get(0);
      warnings.add(
          Warning.of(
              "No plan can mend the drift now: %s (%s). %s"
                  .formatted(first, first.guard().id(), first.guard().cure())));
    } catch (InputException e) {
      warnings.add(
          Warning.of("No plan can mend the drift now: %s %s".formatted(e.problem(), e.cure())));
    }
    return false;
  }

  private Side side(
      ClusterState cluster, List<Topic> selected, List<Hold> holds, boolean plannable) {
    List<Audit.Held> held =
        holds.stream()
            .map(hold -> new Audit.Held(hold.topic(), hold.plan(), hold.running()))
            .toList();
    return new Side(
        Audit.of(
            cluster,
            selected,
            held,
            options,
            policy == null ? null : new PolicyChecks(policy, goals(cluster), plannable)),
        lostBrokers.isEmpty() && lostRacks.isEmpty()
            ? null
            : WhatIf.of(cluster, selected, lostBrokers, lostRacks));
  }

  /** The cluster as execute would leave it, which skips partitions that have drifted. */
  private static ClusterState afterPlan(
      PlanStore store, ClusterState cluster, List<Warning> warnings) {
    Plan plan = ResolvedPlan.of(store, () -> cluster).plan();
    if (plan.clusterId() != null
        && cluster.id() != null
        && !plan.clusterId().equals(cluster.id())) {
      throw new InputException(
          "%s is a plan for cluster %s, not %s."
              .formatted(store.name(), plan.clusterId(), cluster.id()),
          "Audit the cluster that it was made for.");
    }
    if ((plan.clusterId() == null || cluster.id() == null) && plan.isAbsentFrom(cluster::topic)) {
      throw RefusedException.wrongCluster(cluster.id(), Violation.NONE_OF_THE_TOPICS);
    }
    cluster
        .brokers()
        .require(
            plan.moves().stream()
                .flatMapToInt(move -> move.to().stream())
                .distinct()
                .boxed()
                .toList(),
            "that --after fits this cluster, and that --racks declares its empty brokers");
    Map<PartitionId, Route> routes = Route.of(plan);
    List<Move> onRoute = new ArrayList<>();
    List<PartitionId> drifted = new ArrayList<>();
    for (Move move : plan.moves()) {
      Partition partition = cluster.partition(move.id());
      Route route = requireNonNull(routes.get(move.id()));
      if (partition != null && route.locate(partition) != Route.OFF) {
        onRoute.add(move);
      } else {
        drifted.add(move.id());
      }
    }
    if (!drifted.isEmpty()) {
      warnings.add(
          Warning.of(
              "The plan no longer fits %s, which are audited as they are."
                  .formatted(Words.some(drifted))));
    }
    Map<String, Integer> minIsrs = new HashMap<>(plan.minIsrTargets());
    drifted.forEach(id -> minIsrs.remove(id.topic()));
    return cluster.after(onRoute).withMinIsrs(minIsrs);
  }
}
