package kafkarf.plan.placement;

import java.util.Arrays;

/**
 * Spreads replicas or leaderships (the slots) evenly over the brokers, for the fewest copies or
 * changed leaders. It evens out each topic and then the cluster, or the cluster alone. The slots
 * have to start at their least cost.
 */
final class SlotLeveller {
  private final Slots slots;
  private final CopyPrices prices;
  private final SwapLeveller moves;
  private final TopicCounts counts;
  private final int[] total;

  /**
   * Makes a leveller that spreads these replicas or leaderships (the slots) over the brokers.
   * {@code total} has each broker's number of them in the whole cluster, and is kept up to date.
   */
  SlotLeveller(Slots slots, int[] total) {
    this.slots = slots;
    this.total = total;
    prices = new CopyPrices(slots);
    moves = new SwapLeveller(slots, prices);
    counts = new TopicCounts(slots);
  }

  void levelCluster() {
    level(0, slots.partitions.length, total);
  }

  void levelTopic(int topic) {
    counts.load(topic);
    if (counts.most() > 1 && slots.hasFreeSlotOn(topic, any -> true)) {
      int[] load = counts.onBroker.clone();
      Arrays.setAll(total, b -> total[b] - load[b]);
      level(slots.firstOfTopic[topic], slots.firstOfTopic[topic + 1], load);
      Arrays.setAll(total, b -> total[b] + load[b]);
    }
  }

  /**
   * Evens out the brokers' totals, by steps that leave each topic as even as it is. Call it after
   * {@link #levelTopic} has evened out every topic.
   */
  void levelAcrossTopics() {
    ClusterLeveller steps = new ClusterLeveller(slots, counts, prices);
    new CheapestChains(steps, steps::reprice).balance(total, total);
  }

  private void level(int first, int end, int[] load) {
    CheapestChains.Pricing reprice =
        (price, settled) -> {
          prices.enter(first, end, price);
          moves.open(first, end);
        };
    new CheapestChains(moves, reprice).balance(load, total);
  }
}
