package kafkarf.app;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import kafkarf.audit.Audit;
import kafkarf.audit.AuditScope;
import kafkarf.audit.WhatIf;
import kafkarf.message.InputException;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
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
import kafkarf.plan.PlanInput;
import kafkarf.plan.RackChoice;
import kafkarf.plan.guard.RefusedException;
import kafkarf.plan.guard.Violation;
import kafkarf.plan.placement.PlacementRules;
import kafkarf.rollout.status.Hold;
import org.jspecify.annotations.Nullable;

/**
 * Audits a cluster as it is, or as a plan would leave it.
 *
 * @param lostBrokers the brokers whose loss the audit is to show the effect of
 * @param lostRacks the racks or sites that are lost together with those brokers
 */
public record Auditing(
    AuditScope scope, RackRules racks, List<Integer> lostBrokers, List<String> lostRacks) {
  /**
   * The audit of one state of the cluster: as it is today, or as a plan would leave it.
   *
   * @param whatIf the effect of losing the given brokers and racks; null if none were given
   */
  public record Side(Audit audit, @Nullable WhatIf whatIf) {}

  /**
   * Everything that the audit command has found.
   *
   * @param subject the audit of the cluster as it is or, if a plan was given, as the plan would
   *     leave it
   * @param today if a plan was given, the audit of the cluster as it is, for comparison; else null
   */
  public record Result(
      Brokers brokers, Side subject, @Nullable Side today, List<Notice> warnings) {}

  public Result audit(DescribedCluster source, @Nullable PlanStore after) {
    List<Notice> warnings = new ArrayList<>(source.warnings());
    ClusterState cluster =
        RackChoice.apply(source.cluster(), racks, PlacementRules.DEFAULT::mayReceive, warnings);
    if (cluster.gaps().contains(ClusterState.Gap.ISR)) {
      warnings.add(
          Problem.ISR_UNKNOWN.notice(
              "The input shows no leaders or ISR, so every replica is taken to be in sync."));
    }
    List<Topic> selected = scope.topics(cluster);
    warnings.addAll(scope.selection().warnings(cluster));
    List<String> diskless = namesOf(cluster.topics(), TopicSettings::diskless);
    if (!diskless.isEmpty()) {
      warnings.add(
          Problem.DISKLESS.notice(
              "Diskless, and so left out: %s. No broker holds their data."
                  .formatted(Words.some(diskless))));
    }
    List<String> observed = namesOf(selected, TopicSettings::managedPlacement);
    if (hasWhatIf() && !observed.isEmpty()) {
      warnings.add(
          Problem.OBSERVERS.notice(
              "Observers are not counted, and promoting them may keep acks=all writes going for %s."
                  .formatted(Words.some(observed))));
    }
    if (scope.policy() != null) {
      warnings.addAll(scope.policy().warnings());
    }
    Side today = side(source.input().with(cluster), selected, source.holds());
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
        cluster.brokers(), side(source.input().with(changed), moved, List.of()), today, warnings);
  }

  private static List<String> namesOf(List<Topic> topics, Predicate<TopicSettings> test) {
    return topics.stream().filter(topic -> test.test(topic.settings())).map(Topic::name).toList();
  }

  private boolean hasWhatIf() {
    return !lostBrokers.isEmpty() || !lostRacks.isEmpty();
  }

  private Side side(PlanInput input, List<Topic> selected, List<Hold> holds) {
    List<Audit.Held> held =
        holds.stream()
            .map(hold -> new Audit.Held(hold.topic(), hold.plan(), hold.running()))
            .toList();
    return new Side(
        Audit.of(input, selected, held, scope),
        hasWhatIf() ? WhatIf.of(input.cluster(), selected, lostBrokers, lostRacks) : null);
  }

  /**
   * The cluster as it would be after executing a plan. Like execute, this skips the partitions that
   * have drifted: their replica lists are none that the plan expects.
   */
  private static ClusterState afterPlan(
      PlanStore store, ClusterState cluster, List<Notice> warnings) {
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
          Problem.DRIFT.notice(
              "The plan no longer fits %s, which are audited as they are."
                  .formatted(Words.some(drifted))));
    }
    Map<String, Integer> minIsrs = new HashMap<>(plan.minIsrTargets());
    drifted.forEach(id -> minIsrs.remove(id.topic()));
    return cluster.after(onRoute).withMinIsrs(minIsrs);
  }
}
