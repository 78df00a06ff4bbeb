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
import kafkarf.rollout.state.Stall;

/**
 * Partitions that the operator would expect a plan to cover, and that it has no move for.
 *
 * @param added the partitions that were added to a topic after planning, and whose replication
 *     factor differs from what the run gives the rest
 * @param recreated the partitions of a topic that was deleted and created again, whose replication
 *     factor differs from the planned one
 * @param strayed for a plan that is just a reassignment file, the listed partitions that were
 *     already in place at its first run, and have since moved or gone
 * @param neverEnding the strayed partitions whose move both adds and removes a broker, and so can
 *     never end
 */
public record UnplannedPartitions(
    List<Added> added, List<Added> recreated, List<PartitionId> strayed, List<Stall> neverEnding) {
  public static final UnplannedPartitions NONE =
      new UnplannedPartitions(List.of(), List.of(), List.of(), List.of());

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
    List<Added> recreated = new ArrayList<>();
    factors.forEach(
        (name, wanted) -> {
          Topic topic = seen.topics().get(name);
          if (topic == null || (direction.isBack() && baseline.recreated(topic) != null)) {
            return;
          }
          boolean same = baseline.recreated(topic) == null;
          int known = same ? plan.partitionCounts().getOrDefault(name, Integer.MAX_VALUE) : 0;
          topic.partitions().stream()
              .filter(p -> p.index() >= known && !wanted.contains(p.source().size()))
              .map(p -> new Added(topic.idOf(p), p.source().size(), wanted.last()))
              .forEach((same ? added : recreated)::add);
        });
    List<PartitionId> strayed = new ArrayList<>();
    List<Stall> neverEnding = new ArrayList<>();
    if (direction.isForward()) {
      for (var listed : plan.alreadyInPlace().entrySet()) {
        Partition now = seen.partition(listed.getKey());
        if (now == null || now.moving() || !now.replicas().equals(listed.getValue())) {
          strayed.add(listed.getKey());
        }
        if (now != null && !now.addedAndRemoved().isEmpty()) {
          neverEnding.add(
              new Stall(
                  listed.getKey(), Stall.Cause.ADDED_AND_REMOVED, now.addedAndRemoved().first()));
        }
      }
    }
    return new UnplannedPartitions(added, recreated, strayed, neverEnding);
  }

  public boolean isEmpty() {
    return added.isEmpty() && recreated.isEmpty() && strayed.isEmpty();
  }
}
