package kafkarf.rollout.status;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Topic;
import kafkarf.rollout.state.Baseline;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Observation;

/**
 * Partitions that the operator would expect a plan to cover, and that it has no move for.
 *
 * @param added those that came into a topic after planning, with another replication factor than
 *     the run gives the rest. Every partition of a recreated topic is new.
 * @param strayed those that a bare file lists, which were in place at its first run and have moved
 */
public record UnplannedPartitions(List<Added> added, List<PartitionId> strayed) {
  public static final UnplannedPartitions NONE = new UnplannedPartitions(List.of(), List.of());

  /** A new partition, with the replication factor that it has and the one that the rest get. */
  public record Added(PartitionId partition, int replicationFactor, int wanted) {}

  public static UnplannedPartitions of(
      Plan plan, Direction direction, Baseline baseline, Observation seen) {
    if (!direction.submitsMoves()) {
      return NONE;
    }
    Map<String, TreeSet<Integer>> factors = new LinkedHashMap<>();
    for (Move move : plan.moves()) {
      int factor = direction.oriented(move).to().size();
      factors.computeIfAbsent(move.id().topic(), name -> new TreeSet<>()).add(factor);
    }
    List<Added> added = new ArrayList<>();
    factors.forEach(
        (name, wanted) -> {
          Topic topic = seen.topics().get(name);
          if (topic == null || (direction.isBack() && baseline.recreated(topic) != null)) {
            return;
          }
          int known =
              baseline.recreated(topic) != null
                  ? 0
                  : plan.partitionCounts().getOrDefault(name, Integer.MAX_VALUE);
          topic.partitions().stream()
              .filter(p -> p.index() >= known && !wanted.contains(p.source().size()))
              .forEach(p -> added.add(new Added(topic.idOf(p), p.source().size(), wanted.last())));
        });
    List<PartitionId> strayed = new ArrayList<>();
    for (var listed : plan.alreadyInPlace().entrySet()) {
      Partition now = seen.partition(listed.getKey());
      if (now == null || now.moving() || !now.replicas().equals(listed.getValue())) {
        strayed.add(listed.getKey());
      }
    }
    return new UnplannedPartitions(added, direction.isForward() ? strayed : List.of());
  }

  public boolean isEmpty() {
    return added.isEmpty() && strayed.isEmpty();
  }
}
