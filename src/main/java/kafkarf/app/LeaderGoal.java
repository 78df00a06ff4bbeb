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
 * Says which brokers should lead partitions after a run's elections, and finds the partitions that
 * have another leader.
 *
 * @param topics the topics whose leaders are checked
 * @param reordered the partitions that have been given another preferred leader
 * @param arrived the replica list of each partition that the run has seen finish, by which a stale
 *     read is recognised
 */
public record LeaderGoal(
    Set<String> topics,
    Brokers brokers,
    PlacementRules rules,
    Set<PartitionId> reordered,
    Map<PartitionId, Replicas> arrived) {
  /**
   * The leader goal for a request that needs no move: only the request's rules for leaders apply.
   */
  public static LeaderGoal of(PlanRequest request, Set<String> topics, Brokers brokers) {
    return new LeaderGoal(
        topics, request.racks().over(brokers), request.rules(), Set.of(), Map.of());
  }

  /**
   * The leader goal for a plan: each new preferred leader should lead. When the plan goes forward,
   * the request's rules for leaders also apply to the partitions whose lists were right already.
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
    // A stored policy does not say which topics it ignores, so only the plan's own are checked.
    // The apply command checks the policy's other topics.
    topics.addAll(request.policy() == null ? request.selection().among(allTopics.get()) : Set.of());
    topics.removeIf(
        name ->
            plan.undone().contains(name)
                || !(direction.topics().isEmpty() || direction.topics().contains(name)));
    return new LeaderGoal(
        topics, request.racks().over(brokers), request.rules(), reordered, arrived);
  }

  /**
   * Whether these topics were read before the run's moves had finished. Such a stale read says
   * nothing about the leaders.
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
   * The partitions that have a wrong leader for a plan, going by the observation in its assessment.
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
