package kafkarf.plan.placement;

import java.util.Arrays;
import kafkarf.model.Replicas;

/**
 * Works out what each move of a rebalance costs in copies, and allows only the moves that lie on a
 * cheapest chain. A move costs 1 if it takes a replica from where it is today to a new broker, -1
 * if it brings a replica back, and else 0.
 *
 * <p>Within the partitions being worked on, a broker's <em>label</em> is the cost of the cheapest
 * chain of moves to that broker. Leaderships are priced alike: read "changed leader" for "copy".
 */
final class CopyPrices implements Swaps {
  private static final long UNREACHED = Long.MAX_VALUE / 2;

  /**
   * The weight of a broker's count of the topic's replicas in the cost of a chain of moves. It
   * outweighs any number of copies, so that no chain saves copies by making the topic less even.
   */
  private static final long REPLICA = 1L << 32;

  private final Slots slots;
  private final long[] label;

  /**
   * The brokers that some chain of moves can bring a replica to, and that so have a cost in {@code
   * label}. A small topic reaches few brokers, and only those are visited.
   */
  private final long[] labelled;

  /**
   * The work list of the shortest-path search in {@link #spread}: the brokers to which a cheaper
   * chain of moves has been found, so that the moves from them have to be tried again.
   */
  private final long[] fallen;

  /**
   * The distinct costs of the cheapest chains of moves to the brokers. There are few, so brokers
   * are grouped by cost and processed a set at a time. {@code sets} has the brokers for each cost:
   * during {@link #spread} those that have been offered the cost, and afterwards those that have
   * it.
   */
  private long[] values = new long[0];

  private long[][] sets = new long[0][];
  private int[] price = new int[0];

  CopyPrices(Slots slots) {
    this.slots = slots;
    label = new long[slots.brokers.size()];
    Arrays.fill(label, UNREACHED);
    labelled = new long[slots.words];
    fallen = new long[slots.words];
  }

  private int nextLabelled(int from) {
    return BrokerBits.next(labelled, from);
  }

  private void clearLabels() {
    for (int b = nextLabelled(0); b >= 0; b = nextLabelled(b + 1)) {
      label[b] = UNREACHED;
    }
    Arrays.fill(labelled, 0);
  }

  private void lower(int b, long value) {
    if (value < label[b]) {
      label[b] = value;
      BrokerBits.set(labelled, 0, b);
      BrokerBits.set(fallen, 0, b);
    }
  }

  /**
   * Finds the fewest copies with which a chain of moves can bring each broker a replica, within the
   * partitions from {@code first} up to {@code end}. {@code prices} gives each broker's starting
   * cost, and is lowered to the result.
   */
  void enter(int first, int end, int[] prices) {
    clearLabels();
    for (int b = 0; b < prices.length; b++) {
      if (prices[b] != CheapestChains.UNREACHED) {
        lower(b, prices[b]);
      }
    }
    spread(first, end);
    Arrays.setAll(prices, b -> (int) Math.min(label[b], CheapestChains.UNREACHED));
  }

  /**
   * Lowers each broker's price (the fewest copies known to bring it a replica) if moves within this
   * topic do so for less, and returns whether a price fell. To keep the topic even, a chain of
   * moves must end on a broker with one replica fewer of the topic than the broker that it starts
   * from.
   */
  boolean enterTopic(int topic, TopicCounts counts, int[] prices) {
    price = prices;
    reenterTopic(topic, counts);
    boolean fell = false;
    for (int b = nextLabelled(0); b >= 0; b = nextLabelled(b + 1)) {
      if (priceOfStepTo(b, counts) < price[b]) {
        price[b] = (int) priceOfStepTo(b, counts);
        fell = true;
      }
    }
    return fell;
  }

  /**
   * Prepares to move one topic's replicas, by working out the cheapest chain of moves to each
   * broker within that topic. Unlike {@link #enterTopic}, it leaves unchanged the brokers' prices,
   * which are their costs in copies across all topics.
   */
  void reenterTopic(int topic, TopicCounts counts) {
    clearLabels();
    for (int b = counts.next(0); b >= 0; b = counts.next(b + 1)) {
      lower(b, labelOfStepFrom(b, counts));
    }
    spread(slots.firstOfTopic[topic], slots.firstOfTopic[topic + 1]);
  }

  private long labelOfStepFrom(int b, TopicCounts counts) {
    return price[b] == CheapestChains.UNREACHED || counts.onBroker[b] == 0
        ? UNREACHED
        : price[b] - REPLICA * counts.onBroker[b];
  }

  private long priceOfStepTo(int b, TopicCounts counts) {
    return label[b] + REPLICA * (counts.onBroker[b] + 1);
  }

  /**
   * Narrows the possible hand-overs of a replica to those that lie on a cheapest chain of moves, so
   * that a rebalance copies no more than it must. Row i of {@code rows} is a bit set of the brokers
   * that broker {@code from[i]} can hand a replica to.
   */
  void keepCheapest(int[] from, long[] rows, TopicCounts counts) {
    long[] ends = new long[slots.words];
    for (int b = nextLabelled(0); b >= 0; b = nextLabelled(b + 1)) {
      if (priceOfStepTo(b, counts) == price[b]) {
        BrokerBits.set(ends, 0, b);
      }
    }
    for (int i = 0; i < from.length; i++) {
      boolean starts = label[from[i]] == labelOfStepFrom(from[i], counts);
      for (int w = 0; w < ends.length; w++) {
        rows[i * ends.length + w] &= starts ? ends[w] : 0;
      }
    }
  }

  /**
   * Finds each broker's label: the fewest copies with which a chain of moves within these
   * partitions can bring it a replica. It tries the moves until no label falls further, which is
   * Bellman and Ford's algorithm for shortest paths.
   */
  private void spread(int first, int end) {
    values = new long[0];
    while (!BrokerBits.isEmpty(fallen, 0, fallen.length)) {
      long[] due = fallen.clone();
      Arrays.fill(fallen, 0);
      for (int p = first; p < end; p++) {
        for (int s = slots.firstFree[p]; s < slots.start[p + 1]; s++) {
          if (BrokerBits.has(due, 0, slots.broker[s])) {
            offer(p, s);
          }
        }
      }
    }
    values = new long[0];
    for (int b = nextLabelled(0); b >= 0; b = nextLabelled(b + 1)) {
      BrokerBits.set(setFor(label[b]), 0, b);
    }
  }

  private void offer(int p, int slot) {
    long back = leaving(slot);
    long[] offered = setFor(back + 1);
    long[] targets = slots.newTargets(slot);
    for (int w = 0; w < offered.length; w++) {
      for (long fresh = targets[w] & ~offered[w]; fresh != 0; fresh &= fresh - 1) {
        int to = w * 64 + Long.numberOfTrailingZeros(fresh);
        lower(to, back + 1);
      }
      offered[w] |= targets[w];
    }
    Replicas old = slots.mayReturn(p);
    for (int i = old.size() - 1; i >= 0; i--) {
      int to = slots.brokers.indexOf(old.get(i));
      if (back < label[to] && slots.canMove(slot, to)) {
        lower(to, back);
      }
    }
  }

  /**
   * The cost, in copies, of the cheapest chain of moves up to the point where this replica has left
   * its broker. That is the cost of reaching the broker, less the copy that is saved if the replica
   * was new there.
   */
  private long leaving(int slot) {
    return label[slots.broker[slot]] - copies(slot, slots.broker[slot]);
  }

  private int copies(int slot, int b) {
    return slots.existed(slots.partitionOf[slot], b) ? 0 : 1;
  }

  private int indexOf(long value) {
    int at = values.length - 1;
    while (at >= 0 && values[at] != value) {
      at--;
    }
    return at;
  }

  private long[] setFor(long value) {
    if (indexOf(value) < 0) {
      values = Arrays.copyOf(values, values.length + 1);
      sets = Arrays.copyOf(sets, values.length);
      values[values.length - 1] = value;
      sets[values.length - 1] = new long[slots.words];
    }
    return sets[indexOf(value)];
  }

  @Override
  public boolean canSwap(int slot, int to) {
    return label[slots.broker[slot]] != UNREACHED
        && leaving(slot) + copies(slot, to) == label[to]
        && slots.canMove(slot, to);
  }

  @Override
  public void addSwaps(int slot, long[] rows, int row) {
    if (label[slots.broker[slot]] == UNREACHED) {
      return;
    }
    int p = slots.partitionOf[slot];
    int at = indexOf(leaving(slot) + 1);
    if (at >= 0) {
      long[] targets = slots.newTargets(slot);
      for (int w = 0; w < slots.words; w++) {
        rows[row + w] |= targets[w] & sets[at][w];
      }
    }
    Replicas old = slots.mayReturn(p);
    for (int i = old.size() - 1; i >= 0; i--) {
      int to = slots.brokers.indexOf(old.get(i));
      if (canSwap(slot, to)) {
        BrokerBits.set(rows, row, to);
      }
    }
  }
}
