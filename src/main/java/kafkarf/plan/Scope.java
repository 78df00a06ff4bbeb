package kafkarf.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kafkarf.message.Reason;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Topic;
import kafkarf.plan.placement.TopicTargets;
import org.jspecify.annotations.Nullable;

/**
 * The selected partitions, sorted into those to place and those to leave.
 *
 * @param moving selected partitions that are in mid-move
 * @param suspect selected partitions that look as if they were, though the input does not say so
 */
public record Scope(
    List<TopicTargets> targets,
    List<LeftAlone> leftAlone,
    List<Partition> atTarget,
    List<PartitionId> moving,
    List<PartitionId> suspect) {

  /** Selected partitions of one topic that do not change. */
  public record LeftAlone(String topic, int partitions, WhyLeft reason) {}

  /** Why a selected partition does not change. The names appear in JSON output. */
  public enum WhyLeft implements Reason {
    AT_TARGET,
    ABOVE_TARGET,
    INTERNAL,
    LEADERLESS,
    MARKED_FOR_DELETION
  }

  public static Scope of(ClusterState cluster, PlanRequest request) {
    Scope scope =
        new Scope(
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>());
    for (Selection.Selected selected : request.selection().resolve(cluster)) {
      scope.add(selected, request, cluster.brokers());
    }
    return scope;
  }

  private void add(Selection.Selected selected, PlanRequest request, Brokers brokers) {
    Topic topic = selected.topic();
    List<Partition> placed = new ArrayList<>(topic.partitions().size());
    Map<WhyLeft, Integer> left = new EnumMap<>(WhyLeft.class);
    int shortest = topic.partitions().stream().mapToInt(p -> p.replicas().size()).min().orElse(0);
    for (Partition partition : topic.partitions()) {
      if (!request.selection().includes(partition)) {
        continue;
      }
      WhyLeft reason = reasonToLeave(selected, partition, request);
      if (partition.moving() && !topic.settings().markedForDeletion()) {
        moving.add(topic.idOf(partition));
      } else if (reason == null) {
        placed.add(partition);
      } else {
        left.merge(reason, 1, Integer::sum);
        if (reason == WhyLeft.AT_TARGET) {
          atTarget.add(partition);
        }
      }
      if (partition.replicas().size() > shortest
          && partition.replicas().minus(partition.isr()).stream().anyMatch(brokers::isUp)) {
        suspect.add(topic.idOf(partition));
      }
    }
    if (!placed.isEmpty()) {
      int factor = request.targetOf(topic.name()).replicationFactor();
      targets.add(new TopicTargets(topic, placed, Collections.nCopies(placed.size(), factor)));
    }
    left.forEach(
        (reason, partitions) -> leftAlone.add(new LeftAlone(topic.name(), partitions, reason)));
  }

  private static @Nullable WhyLeft reasonToLeave(
      Selection.Selected selected, Partition partition, PlanRequest request) {
    int size = partition.replicas().size();
    int factor = request.targetOf(selected.topic().name()).replicationFactor();
    if (selected.topic().settings().markedForDeletion()) {
      return WhyLeft.MARKED_FOR_DELETION;
    }
    if (size == factor && !request.rules().fixRacks()) {
      return WhyLeft.AT_TARGET;
    }
    if (!partition.hasLeader()) {
      return WhyLeft.LEADERLESS;
    }
    if (size <= factor || selected.byName()) {
      return null;
    }
    if (Topic.isInternal(selected.topic().name())) {
      return WhyLeft.INTERNAL;
    }
    return request.lower() ? null : WhyLeft.ABOVE_TARGET;
  }

  /** What was left out of placement, and what placement found no reason to change. */
  public List<LeftAlone> unchanged(Figures figures) {
    Map<String, Integer> changed = new HashMap<>();
    figures.topics().forEach(topic -> changed.put(topic.name(), topic.changed()));
    List<LeftAlone> all = new ArrayList<>(leftAlone);
    for (TopicTargets target : targets) {
      int same = target.partitions().size() - changed.getOrDefault(target.topic().name(), 0);
      if (same > 0) {
        all.add(new LeftAlone(target.topic().name(), same, WhyLeft.AT_TARGET));
      }
    }
    return all;
  }
}
