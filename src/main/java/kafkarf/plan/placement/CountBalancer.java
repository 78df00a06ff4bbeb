package kafkarf.plan.placement;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import kafkarf.model.ClusterState;

/**
 * Chooses brokers for the replicas that are still to be placed, so that replica counts are as even
 * as possible, in each topic (placement rule 5) and in the cluster (rule 6). It places them
 * greedily, and then follows chains of swaps until none improves the counts. The result is exact.
 */
final class CountBalancer {
  /**
   * The penalty for each replica of the same topic that a broker already has, when the broker for a
   * replica is chosen. It outweighs any number of other topics' replicas, which add 1 each, so that
   * spreading the topic comes first.
   */
  static final long SAME_TOPIC = 1L << 32;

  private final ReplicaSlots slots;
  private final int[] total;
  private final long[] cost;

  CountBalancer(ReplicaSlots slots, ClusterState cluster) {
    this.slots = slots;
    total = new int[slots.brokers.size()];
    cost = new long[total.length];
    slots.visitCluster(cluster, (broker, partition) -> cost[broker] = ++total[broker]);
  }

  /**
   * Chooses brokers for the replicas so that the brokers' totals are even (placement rule 6),
   * without regard to each topic's spread.
   */
  void byCluster() {
    // Lowerings have the fewest choices, so they go first.
    for (int pass = 0; pass < 2; pass++) {
      for (int p = 0; p < slots.partitions.length; p++) {
        boolean lowering = slots.start[p + 1] - slots.start[p] < slots.staying[p].size();
        if (lowering == (pass == 0)) {
          slots.fill(p, cost);
          book(p, p + 1);
        }
      }
    }
    SwapLeveller chains = new SwapLeveller(slots, slots);
    chains.open(0, slots.partitions.length);
    chains.level(total, total);
  }

  /**
   * Chooses brokers for the replicas so that each topic is spread evenly (placement rule 5), and
   * then so that the brokers' totals are even (rule 6).
   */
  void byTopic() {
    TopicCounts counts = new TopicCounts(slots);
    ClusterLeveller chains = new ClusterLeveller(slots, counts, slots);
    for (int topic : largestFirst(slots)) {
      placeTopic(topic, counts, chains);
    }
    chains.level(total, total);
  }

  private void placeTopic(int topic, TopicCounts counts, ClusterLeveller chains) {
    counts.load(topic);
    for (int b = counts.next(0); b >= 0; b = counts.next(b + 1)) {
      cost[b] += SAME_TOPIC * counts.onBroker[b];
    }
    for (int p = slots.firstOfTopic[topic]; p < slots.firstOfTopic[topic + 1]; p++) {
      slots.fill(p, cost);
      for (int s = slots.firstFree[p]; s < slots.start[p + 1]; s++) {
        counts.add(slots.broker[s]);
        cost[slots.broker[s]] += SAME_TOPIC + 1;
      }
    }
    for (int b = counts.next(0); b >= 0; b = counts.next(b + 1)) {
      cost[b] = total[b];
    }
    chains.levelTopic(topic, total);
    book(slots.firstOfTopic[topic], slots.firstOfTopic[topic + 1]);
  }

  private void book(int first, int end) {
    for (int p = first; p < end; p++) {
      for (int s = slots.firstFree[p]; s < slots.start[p + 1]; s++) {
        cost[slots.broker[s]] = ++total[slots.broker[s]];
      }
    }
  }

  /**
   * The indexes of the topics, those with the most partitions to place first. Small topics can go
   * anywhere, so placing them last evens out what the large topics leave.
   */
  static List<Integer> largestFirst(Slots slots) {
    return IntStream.range(0, slots.topics.size())
        .boxed()
        .sorted(Comparator.comparingInt(t -> slots.firstOfTopic[t] - slots.firstOfTopic[t + 1]))
        .toList();
  }
}
