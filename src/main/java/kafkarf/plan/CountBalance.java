package kafkarf.plan;

import java.util.Arrays;
import kafkarf.model.ClusterState;

/** Placement rules 5 and 6, exactly: a greedy fill, then chains of swaps until none improves it. */
final class CountBalance {
  /** A replica of the same topic outweighs any number of others. */
  private static final long SAME_TOPIC = 1L << 32;

  private final Slots slots;
  private final int[] total;
  private final long[] cost;

  CountBalance(Slots slots, ClusterState cluster) {
    this.slots = slots;
    total = new int[slots.brokers.size()];
    cost = new long[total.length];
    slots.visitCluster(cluster, (broker, partition) -> cost[broker] = ++total[broker]);
  }

  /** Rule 6 alone. */
  void byCluster() {
    // Lowerings have the fewest choices, so they go first.
    for (int pass = 0; pass < 2; pass++) {
      for (int p = 0; p < slots.partitions.length; p++) {
        boolean lowering =
            slots.start[p + 1] - slots.start[p] < slots.partitions[p].replicas().size();
        if (lowering == (pass == 0)) {
          slots.fill(p, cost);
          book(p, p + 1);
        }
      }
    }
    SwapChains chains =
        new SwapChains(
            slots,
            (from, to) -> {
              total[from]--;
              total[to]++;
            });
    chains.open(0, slots.partitions.length);
    chains.level(total);
  }

  /** Rule 5, then rule 6. */
  void byTopic() {
    TopicCounts counts = new TopicCounts(slots);
    TopicChains chains = new TopicChains(slots, total, counts);
    for (int job : largestFirst()) {
      placeTopic(job, counts, chains);
    }
    chains.level(total);
  }

  private void placeTopic(int job, TopicCounts counts, TopicChains chains) {
    counts.load(job);
    for (int b = counts.next(0); b >= 0; b = counts.next(b + 1)) {
      cost[b] += SAME_TOPIC * counts.onBroker[b];
    }
    for (int p = slots.firstOfJob[job]; p < slots.firstOfJob[job + 1]; p++) {
      slots.fill(p, cost);
      for (int s = slots.firstFree[p]; s < slots.start[p + 1]; s++) {
        counts.add(slots.broker[s]);
        cost[slots.broker[s]] += SAME_TOPIC + 1;
      }
    }
    for (int b = counts.next(0); b >= 0; b = counts.next(b + 1)) {
      cost[b] = total[b];
    }
    chains.levelTopic(job);
    book(slots.firstOfJob[job], slots.firstOfJob[job + 1]);
  }

  private void book(int first, int end) {
    for (int p = first; p < end; p++) {
      for (int s = slots.firstFree[p]; s < slots.start[p + 1]; s++) {
        cost[slots.broker[s]] = ++total[slots.broker[s]];
      }
    }
  }

  /** Small topics can go anywhere, so placing them last evens out what the large ones leave. */
  private int[] largestFirst() {
    long[] keys = new long[slots.jobs.size()];
    for (int job = 0; job < keys.length; job++) {
      keys[job] = ((long) (slots.firstOfJob[job] - slots.firstOfJob[job + 1]) << 32) | job;
    }
    Arrays.sort(keys);
    int[] order = new int[keys.length];
    for (int i = 0; i < order.length; i++) {
      order[i] = (int) keys[i];
    }
    return order;
  }
}
