package kafkarf.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Figures;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Proposal;
import kafkarf.model.Topic;
import org.jspecify.annotations.Nullable;

/**
 * The selected partitions, sorted into those to place and those to leave.
 *
 * @param moving selected partitions that are in mid-move
 * @param suspect selected partitions that look as if they were, though the input does not say so
 */
public record Scope(
    List<Job> jobs,
    List<Proposal.LeftAlone> leftAlone,
    List<Partition> atTarget,
    List<PartitionId> moving,
    List<PartitionId> suspect) {

  /**
   * What the operator asked for.
   *
   * @param lower whether topics that were not named exactly may be lowered
   */
  public record Request(
      Selection selection, int replicationFactor, boolean lower, boolean fixRacks) {}

  public static Scope of(ClusterState cluster, Request request) {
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

  private void add(Selection.Selected selected, Request request, Brokers brokers) {
    Topic topic = selected.topic();
    List<Partition> placed = new ArrayList<>(topic.partitions().size());
    Map<Proposal.Reason, Integer> left = new EnumMap<>(Proposal.Reason.class);
    int shortest = Integer.MAX_VALUE;
    for (Partition partition : topic.partitions()) {
      shortest = Math.min(shortest, partition.replicas().size());
    }
    for (Partition partition : topic.partitions()) {
      if (!request.selection().includes(partition)) {
        continue;
      }
      Proposal.Reason reason = reasonToLeave(selected, partition, request);
      if (partition.moving() && !topic.settings().markedForDeletion()) {
        moving.add(topic.idOf(partition));
      } else if (reason == null) {
        placed.add(partition);
      } else {
        left.merge(reason, 1, Integer::sum);
        if (reason == Proposal.Reason.AT_TARGET) {
          atTarget.add(partition);
        }
      }
      if (partition.replicas().size() > shortest
          && partition.replicas().minus(partition.isr()).stream().anyMatch(brokers::isUp)) {
        suspect.add(topic.idOf(partition));
      }
    }
    if (!placed.isEmpty()) {
      jobs.add(
          new Job(topic, placed, Collections.nCopies(placed.size(), request.replicationFactor())));
    }
    left.forEach(
        (reason, partitions) ->
            leftAlone.add(new Proposal.LeftAlone(topic.name(), partitions, reason)));
  }

  private static Proposal.@Nullable Reason reasonToLeave(
      Selection.Selected selected, Partition partition, Request request) {
    int size = partition.replicas().size();
    if (selected.topic().settings().markedForDeletion()) {
      return Proposal.Reason.MARKED_FOR_DELETION;
    }
    if (size == request.replicationFactor() && !request.fixRacks()) {
      return Proposal.Reason.AT_TARGET;
    }
    if (!partition.hasLeader()) {
      return Proposal.Reason.LEADERLESS;
    }
    if (size <= request.replicationFactor() || selected.byName()) {
      return null;
    }
    return Topic.isInternal(selected.topic().name())
        ? Proposal.Reason.INTERNAL
        : request.lower() ? null : Proposal.Reason.ABOVE_TARGET;
  }

  /** What was left out of placement, and what placement found no reason to change. */
  public List<Proposal.LeftAlone> unchanged(Figures figures) {
    Map<String, Integer> changed = new HashMap<>();
    figures.topics().forEach(topic -> changed.put(topic.name(), topic.changed()));
    List<Proposal.LeftAlone> all = new ArrayList<>(leftAlone);
    for (Job job : jobs) {
      int same = job.partitions().size() - changed.getOrDefault(job.topic().name(), 0);
      if (same > 0) {
        all.add(new Proposal.LeftAlone(job.topic().name(), same, Proposal.Reason.AT_TARGET));
      }
    }
    return all;
  }
}
