package kafkarf.plan.placement;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Counts one topic's replicas, or leaderships, on each broker. {@link #load} turns the counts to
 * another topic.
 */
final class TopicCounts {
  final int[] onBroker;

  private final Slots slots;
  private final long[] present;

  TopicCounts(Slots slots) {
    this.slots = slots;
    onBroker = new int[slots.brokers.size()];
    present = new long[slots.words];
  }

  void load(int topic) {
    for (int b = next(0); b >= 0; b = next(b + 1)) {
      onBroker[b] = 0;
    }
    Arrays.fill(present, 0);
    slots.visitTopic(topic, (broker, partition) -> add(broker));
  }

  void add(int broker) {
    onBroker[broker]++;
    BrokerBits.set(present, 0, broker);
  }

  /** The most replicas, or leaderships, of the topic that one broker holds. */
  int most() {
    int most = 0;
    for (int b = next(0); b >= 0; b = next(b + 1)) {
      most = Math.max(most, onBroker[b]);
    }
    return most;
  }

  /**
   * Iterates over the brokers that have been counted for the topic since {@link #load}: returns the
   * first at or after index {@code start}, or -1.
   */
  int next(int start) {
    return BrokerBits.next(present, start);
  }

  /**
   * Narrows the brokers that may take a replica to those that leave the topic as even as it is. Row
   * i of {@code rows} is a bit set, and keeps only the brokers that hold exactly one replica fewer
   * of the topic than the giving broker, {@code from[i]}.
   */
  void keepOneFewer(int[] from, long[] rows) {
    int words = slots.words;
    Map<Integer, long[]> holding = new HashMap<>();
    for (int i = 0; i < from.length; i++) {
      long[] fewer = holding.computeIfAbsent(onBroker[from[i]] - 1, this::holding);
      for (int w = 0; w < words; w++) {
        rows[i * words + w] &= fewer[w];
      }
    }
  }

  private long[] holding(int replicas) {
    long[] set = new long[slots.words];
    for (int w = 0; replicas == 0 && w < set.length; w++) {
      set[w] = ~present[w];
    }
    for (int b = next(0); b >= 0; b = next(b + 1)) {
      if (onBroker[b] == replicas) {
        BrokerBits.set(set, 0, b);
      }
    }
    return set;
  }
}
