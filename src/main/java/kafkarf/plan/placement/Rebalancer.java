package kafkarf.plan.placement;

import java.util.Arrays;
import kafkarf.model.ClusterState;
import kafkarf.model.Replicas;

/**
 * Evens out the replica counts of each topic and of the cluster (placement rules 5 and 6) in a
 * rebalance, where any replica that is up may move. The result is exact, and takes the fewest
 * copies. Every list starts at the best rack spread that it can have for the fewest copies, and the
 * {@link SlotLeveller} does the rest.
 */
final class Rebalancer {
  private final ReplicaSlots slots;
  private final SlotLeveller leveller;

  /**
   * The number of replicas on each broker. A partition whose new replica list is not chosen yet
   * counts on its present brokers.
   */
  private final int[] total;

  Rebalancer(ReplicaSlots slots, ClusterState cluster) {
    this.slots = slots;
    total = cluster.replicasPerBroker();
    leveller = new SlotLeveller(slots, total);
  }

  void balance() {
    if (slots.rules.balance() == PlacementRules.Balance.TOPIC) {
      byTopic();
    } else {
      byCluster();
    }
  }

  private void byCluster() {
    fill(0, slots.partitions.length, new int[total.length]);
    leveller.levelCluster();
  }

  private void byTopic() {

    for (int topic : CountBalancer.largestFirst(slots)) {
      int first = slots.firstOfTopic[topic];
      int end = slots.firstOfTopic[topic + 1];
      int[] today = new int[total.length];
      slots
          .topics
          .get(topic)
          .topic()
          .partitions()
          .forEach(p -> p.replicas().stream().forEach(id -> today[slots.brokers.indexOf(id)]++));
      fill(first, end, today);
      leveller.levelTopic(topic);
    }
    leveller.levelAcrossTopics();
  }

  /**
   * Chooses a broker for each replica of the partitions from {@code first} up to {@code end}. Where
   * a copy has to be made, it goes to the broker with the lowest count in {@code group} (the
   * replicas of the topic), and then with the fewest replicas in all.
   */
  private void fill(int first, int end, int[] group) {
    long[] cost = new long[total.length];
    Arrays.setAll(cost, b -> CountBalancer.SAME_TOPIC * group[b] + total[b]);
    for (int p = first; p < end; p++) {
      Replicas today = slots.partitions[p].replicas();
      for (int i = 0; i < today.size(); i++) {
        book(slots.brokers.indexOf(today.get(i)), -1, cost);
      }
      slots.fill(p, cost);
      for (int s = slots.start[p]; s < slots.start[p + 1]; s++) {
        book(slots.broker[s], 1, cost);
      }
    }
  }

  private void book(int b, int sign, long[] cost) {
    total[b] += sign;
    cost[b] +=
        sign
            * (slots.rules.balance() == PlacementRules.Balance.TOPIC
                ? CountBalancer.SAME_TOPIC + 1
                : 1);
  }
}
