package kafkarf.rollout;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import kafkarf.rollout.state.Observation;
import org.jspecify.annotations.Nullable;

/**
 * The partitions outside a plan that have fallen under min ISR while it ran. The copies may be the
 * cause, so no more are started on their brokers.
 *
 * @param accepted those that were under min ISR before, and hold nothing back
 * @param byBroker for each broker that has a replica of a fallen partition, the first of those
 */
record Neighbours(
    Set<PartitionId> accepted, Set<PartitionId> fallen, Map<Integer, PartitionId> byBroker) {

  /** {@code first} is a run's first observation. */
  static Neighbours atStart(Observation first) {
    return new Neighbours(Set.copyOf(underMinIsr(first)), Set.of(), Map.of());
  }

  private static List<PartitionId> underMinIsr(Observation seen) {
    return Topic.partitionsWhere(seen.topics().values(), (t, p) -> !t.acceptsAcksAll(p));
  }

  /** The same by an observation that covers them. */
  Neighbours after(Observation seen, Predicate<PartitionId> inPlan) {
    SortedSet<PartitionId> now = new TreeSet<>(underMinIsr(seen));
    now.removeIf(id -> inPlan.test(id) || accepted.contains(id));
    Map<Integer, PartitionId> brokers = new HashMap<>();
    for (PartitionId id : now) {
      requireNonNull(seen.partition(id)).replicas().stream()
          .forEach(broker -> brokers.putIfAbsent(broker, id));
    }
    return new Neighbours(accepted, now, brokers);
  }

  /** Why a copy between these brokers has to wait, or null. */
  @Nullable String harmBy(Replicas endpoints) {
    Replicas shared = endpoints.filter(byBroker::containsKey);
    return shared.isEmpty()
        ? null
        : "shares broker %s with %s, which is outside the plan and has fallen under min ISR"
            .formatted(shared.first(), byBroker.get(shared.first()));
  }
}
