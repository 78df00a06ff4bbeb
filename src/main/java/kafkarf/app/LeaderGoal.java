package kafkarf.app;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import kafkarf.model.Brokers;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.WrongLeader;
import kafkarf.plan.placement.PlacementRules;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.status.Assessment;
import kafkarf.rollout.status.PartitionStatus;
import org.jspecify.annotations.Nullable;

/**
 * Who is to lead once a run has held its elections.
 *
 * @param topics those that are judged
 * @param reordered the partitions that have been given another preferred leader
 * @param arrived the lists that the run has seen its partitions arrive on
 */
public record LeaderGoal(
    Set<String> topics,
    Brokers brokers,
    PlacementRules rules,
    Set<PartitionId> reordered,
    Map<PartitionId, Replicas> arrived) {
  /** The goal of a request that needs no move, on the cluster that it was planned from. */
  public static LeaderGoal of(PlanRequest request, Set<String> topics, Brokers brokers) {
    return new LeaderGoal(
        topics, request.racks().over(brokers), request.rules(), Set.of(), Map.of());
  }

  /**
   * The goal of a plan: its new preferred leaders are to lead. Going forward, the request's rules
   * for leaders also hold for the partitions whose lists were right already.
   */
  static LeaderGoal of(
      Assessment plan, @Nullable PlanRequest request, Supplier<Set<String>> allTopics) {
    Brokers brokers = plan.seen().brokers();
    Set<PartitionId> reordered = Set.copyOf(plan.reordered());
    Set<String> topics = new HashSet<>(PartitionId.topicsOf(reordered));
    Map<PartitionId, Replicas> arrived = new HashMap<>();
    for (PartitionStatus each : plan.in(PartitionStatus.State.DONE)) {
      arrived.put(each.id(), requireNonNull(each.partition()).replicas());
    }
    Direction direction = plan.direction();
    if (request == null || !direction.isForward() || !request.rules().choosesLeaders()) {
      return new LeaderGoal(topics, brokers, PlacementRules.DEFAULT, reordered, arrived);
    }
    // A stored policy does not say which topics it ignores. Its apply sees to the others.
    topics.addAll(request.policy() == null ? request.selection().among(allTopics.get()) : Set.of());
    topics.removeIf(
        name ->
            plan.undone().contains(name)
                || !(direction.topics().isEmpty() || direction.topics().contains(name)));
    return new LeaderGoal(
        topics, request.racks().over(brokers), request.rules(), reordered, arrived);
  }

  /**
   * Whether a read is from before the run's moves had landed, and so says nothing about leaders.
   */
  boolean predatesTheMoves(Collection<Topic> seen) {
    return !Topic.partitionsWhere(
            seen,
            (topic, partition) -> {
              Replicas list = arrived.get(topic.idOf(partition));
              return list != null && !list.equals(partition.replicas());
            })
        .isEmpty();
  }

  /**
   * The partitions with a wrong leader, by a plan's goal and the observation that it was judged by.
   */
  static List<WrongLeader> missedBy(Assessment plan, @Nullable PlanRequest request) {
    Map<String, Topic> seen = plan.seen().topics();
    return of(plan, request, seen::keySet).missedIn(seen.values());
  }

  /** The partitions of these topics that have a wrong leader. */
  public List<WrongLeader> missedIn(Collection<Topic> seen) {
    return WrongLeader.among(
        seen.stream()
            .filter(topic -> topics.contains(topic.name()) && !topic.settings().isLeftAlone())
            .toList(),
        brokers,
        rules,
        reordered::contains);
  }
}
