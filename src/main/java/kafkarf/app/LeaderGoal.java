package kafkarf.app;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import kafkarf.model.Brokers;
import kafkarf.model.PartitionId;
import kafkarf.model.Topic;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.WrongLeader;
import kafkarf.plan.placement.PlacementRules;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.status.Assessment;
import org.jspecify.annotations.Nullable;

/**
 * Who is to lead once a run has held its elections.
 *
 * @param topics those that are judged
 * @param reordered the partitions that have been given another preferred leader
 */
public record LeaderGoal(
    Set<String> topics, Brokers brokers, PlacementRules rules, Set<PartitionId> reordered) {

  /** Of a request that needs no move, on the cluster that it was planned from. */
  public static LeaderGoal of(PlanRequest request, Set<String> topics, Brokers brokers) {
    return new LeaderGoal(topics, request.racks().over(brokers), request.rules(), Set.of());
  }

  /**
   * Of a plan. Its new preferred leaders are to lead. Going forward, so are those that its request
   * asks for in the lists that were right already.
   */
  static LeaderGoal of(
      Assessment plan, @Nullable PlanRequest request, Supplier<Set<String>> allTopics) {
    Brokers brokers = plan.seen().brokers();
    Set<PartitionId> reordered = Set.copyOf(plan.reordered());
    Set<String> topics = new HashSet<>(PartitionId.topicsOf(reordered));
    Direction direction = plan.direction();
    if (request == null || !direction.isForward() || !request.rules().choosesLeaders()) {
      return new LeaderGoal(topics, brokers, PlacementRules.DEFAULT, reordered);
    }
    // A stored policy does not say which topics it ignores. Its apply sees to the others.
    topics.addAll(request.policy() == null ? request.selection().among(allTopics.get()) : Set.of());
    topics.removeIf(
        name ->
            plan.undone().contains(name)
                || !(direction.topics().isEmpty() || direction.topics().contains(name)));
    return new LeaderGoal(topics, request.racks().over(brokers), request.rules(), reordered);
  }

  /** What falls short of a plan's, as far as its observation shows. */
  static List<WrongLeader> missedBy(Assessment plan, @Nullable PlanRequest request) {
    Map<String, Topic> seen = plan.seen().topics();
    return of(plan, request, seen::keySet).missedIn(seen.values());
  }

  /** What falls short of it, among some topics as they were seen. */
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
