package kafkarf.rollout.settings;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Replicas;
import kafkarf.model.Timeouts;
import kafkarf.model.Topic;
import kafkarf.plan.guard.MinIsrGuard;
import kafkarf.rollout.state.Baseline;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Events;
import kafkarf.rollout.state.Observation;

/**
 * Takes dropped replicas out of the eligible leader replicas (ELR) of a plan's topics, by
 * submitting a partition's present replica list again. While a dropped replica is in the ELR,
 * neither a run nor an operator can safely change the topic's min ISR.
 */
public final class ElrCleanup {
  private static final int MOST_TRIES = 3;

  private final Plan plan;
  private final Baseline baseline;
  private final Events events;
  private final long startedAt;

  /**
   * When each recently moved partition last moved. An observation may still show its old replica
   * list.
   */
  private final Map<PartitionId, Long> movedAt = new HashMap<>();

  private final Map<PartitionId, Integer> tries = new HashMap<>();
  private final Set<PartitionId> reported = new HashSet<>();

  /**
   * The replica lists that one step submits again, to take dropped replicas out of the ELR.
   *
   * @param pending whether another partition's ELR can be cleared in a moment
   */
  public record Resubmissions(Map<PartitionId, Replicas> lists, boolean pending) {
    public static final Resubmissions NONE = new Resubmissions(Map.of(), false);
  }

  public ElrCleanup(Plan plan, Baseline baseline, Events events, long now) {
    this.plan = plan;
    this.baseline = baseline;
    this.events = events;
    startedAt = now;
  }

  public void moved(Set<PartitionId> partitions, long now) {
    partitions.forEach(id -> movedAt.put(id, now));
  }

  /**
   * Chooses the partitions whose replica lists are submitted again now, to clear their ELRs.
   *
   * @param starting the partitions that this step moves anyway
   * @param lastCheck whether the run has made its moves, so that an ELR which cannot be cleared now
   *     is reported to the operator
   */
  public Resubmissions resubmissions(
      Observation seen, Set<PartitionId> starting, boolean lastCheck) {
    movedAt.values().removeIf(at -> seen.now() - at >= Timeouts.LAG);
    moved(seen.reassignments().keySet(), seen.now());
    moved(starting, seen.now());
    boolean pending = false;
    Map<PartitionId, Replicas> lists = new TreeMap<>();
    for (Topic topic : seen.topics().values()) {
      if (!plan.topics().containsKey(topic.name()) || baseline.recreated(topic) != null) {
        continue;
      }
      for (Partition partition : topic.partitions()) {
        if (partition.droppedInElr().isEmpty()) {
          continue;
        }
        PartitionId id = topic.idOf(partition);
        if (!MinIsrGuard.resubmittingClearsElr(topic, partition)
            || tries.getOrDefault(id, 0) == MOST_TRIES) {
          if (lastCheck && reported.add(id)) {
            events.add(
                Event.Kind.NOTICE,
                id,
                "a dropped replica is still in the ELR. Do not change the topic's"
                    + " min.insync.replicas until it is out; see docs/safety.md");
          }
        } else if (movedAt.containsKey(id) || seen.now() - startedAt < Timeouts.LAG) {
          pending = true;
        } else {
          tries.merge(id, 1, Integer::sum);
          lists.put(id, partition.replicas());
          events.add(
              Event.Kind.NOTICE,
              id,
              "submitting the same list again, to take dropped replicas out of the ELR");
        }
      }
    }
    return new Resubmissions(lists, pending);
  }
}
