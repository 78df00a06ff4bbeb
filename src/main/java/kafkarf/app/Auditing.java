package kafkarf.app;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import kafkarf.audit.Audit;
import kafkarf.audit.WhatIf;
import kafkarf.message.InputException;
import kafkarf.message.Reason;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Route;
import kafkarf.model.Topic;
import kafkarf.plan.BadRequest;
import kafkarf.plan.Selection;
import kafkarf.plan.Warning;
import kafkarf.rollout.status.Hold;
import org.jspecify.annotations.Nullable;

/**
 * Audits a cluster as it is, or as a plan would leave it.
 *
 * @param lostBrokers with {@code lostRacks}, a loss to show the effect of
 */
public record Auditing(
    Selection selection,
    boolean ignoreRacks,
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
      Brokers brokers, Side subject, @Nullable Side today, List<Reason> warnings) {}

  public Result audit(DescribedCluster source, @Nullable PlanStore after) {
    List<Reason> warnings = new ArrayList<>(source.warnings());
    ClusterState cluster = Planning.withRacks(source.cluster(), ignoreRacks, warnings);
    if (cluster.gaps().contains(ClusterState.Gap.ISR)) {
      warnings.add(Warning.Plain.ISR_ASSUMED);
    }
    List<Topic> selected = selection.coveredIn(cluster);
    Side today = side(cluster, selected, source.holds());
    if (after == null) {
      return new Result(cluster.brokers(), today, null, warnings);
    }
    ClusterState changed = cluster.after(movesOf(after, cluster, warnings));
    List<Topic> moved =
        selected.stream()
            .map(
                topic -> topic.mapPartitions(p -> requireNonNull(changed.partition(topic.idOf(p)))))
            .toList();
    return new Result(cluster.brokers(), side(changed, moved, List.of()), today, warnings);
  }

  private Side side(ClusterState cluster, List<Topic> selected, List<Hold> holds) {
    List<Audit.Held> held =
        holds.stream()
            .map(hold -> new Audit.Held(hold.topic(), hold.plan(), hold.running()))
            .toList();
    return new Side(
        Audit.of(cluster, selected, held, options),
        lostBrokers.isEmpty() && lostRacks.isEmpty()
            ? null
            : WhatIf.of(cluster, selected, lostBrokers, lostRacks));
  }

  /** The moves that execute would make: it skips partitions that have drifted. */
  private static List<Move> movesOf(PlanStore store, ClusterState cluster, List<Reason> warnings) {
    Plan plan = ResolvedPlan.of(store, () -> cluster).plan();
    if (plan.clusterId() != null
        && cluster.id() != null
        && !plan.clusterId().equals(cluster.id())) {
      throw new InputException(
          new BadRequest.PlanForOtherCluster(store.name(), plan.clusterId(), cluster.id()));
    }
    BadRequest.requireBrokers(
        cluster.brokers(),
        plan.moves().stream().flatMapToInt(move -> move.to().stream()).distinct().boxed().toList(),
        BadRequest.Part.PLAN_TO_AUDIT);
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
      warnings.add(new Warning.PlanNoLongerFits(drifted));
    }
    return onRoute;
  }
}
