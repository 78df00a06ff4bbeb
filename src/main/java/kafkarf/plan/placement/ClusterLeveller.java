package kafkarf.plan.placement;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Evens out the whole cluster, by steps that leave every topic as even as it was. A step is a whole
 * chain of swaps inside one topic, from a broker to one that holds exactly one replica of it fewer.
 */
final class ClusterLeveller extends LoadLeveller {
  private final Slots slots;
  private final @Nullable CopyPrices prices;
  private final TopicCounts counts;
  private final SwapLeveller swaps;

  /**
   * For each topic, the brokers that a step can start from, in order, and a row of its ends for
   * each.
   */
  private final int[][] starts;

  private final long[][] ends;

  /** For each broker, the topics that a step from it may be in. It can be optimistic. */
  private final BitSet[] topicsFrom;

  private int cursor;

  /** Given {@link CopyPrices}, it takes only the steps that they allow. */
  ClusterLeveller(Slots slots, TopicCounts counts, Swaps allowed) {
    super(slots.brokers.size());
    this.slots = slots;
    prices = allowed instanceof CopyPrices priced ? priced : null;
    this.counts = counts;
    swaps = new SwapLeveller(slots, allowed);
    starts = new int[slots.topics.size()][];
    ends = new long[slots.topics.size()][];
    topicsFrom = new BitSet[slots.brokers.size()];
    Arrays.setAll(topicsFrom, b -> new BitSet());
  }

  /**
   * Rule 5 for one topic, whose slots are filled and counted in {@code counts} but not yet in the
   * total.
   */
  void levelTopic(int topic, int[] total) {
    open(topic);
    if (swaps.level(counts.onBroker, total)) {
      counts.load(topic);
      open(topic);
    }
    recordSteps(topic);
  }

  /**
   * Lowers each broker's price to that of the cheapest chain of steps to it, and finds the steps
   * that lie on such chains.
   */
  void reprice(int[] price) {
    CopyPrices copies = requireNonNull(prices);
    for (int topic = 0, agreeing = 0;
        agreeing < starts.length;
        topic = (topic + 1) % starts.length) {
      counts.load(topic);
      agreeing = copies.enterTopic(topic, counts, price) ? 0 : agreeing + 1;
      open(topic);
      recordSteps(topic);
    }
    Arrays.fill(edges, 0);
    for (int topic = 0; topic < starts.length; topic++) {
      addEdges(starts[topic], ends[topic]);
    }
  }

  private void open(int topic) {
    swaps.open(slots.firstOfTopic[topic], slots.firstOfTopic[topic + 1]);
  }

  private void recordSteps(int topic) {
    int size = BitSet.valueOf(swaps.sources).cardinality();
    int[] from = new int[size];
    long[] rows = new long[size * words];
    for (int i = 0, b = -1; i < size; i++) {
      b = BrokerBits.next(swaps.sources, b + 1);
      from[i] = b;
      System.arraycopy(swaps.edges, b * words, rows, i * words, words);
    }
    close(from, rows);
    counts.keepOneFewer(from, rows);
    if (prices != null) {
      prices.keepCheapest(from, rows, counts);
    }
    addEdges(from, rows);
    for (int b : from) {
      topicsFrom[b].set(topic);
    }
    starts[topic] = from;
    ends[topic] = rows;
  }

  private void addEdges(int[] from, long[] rows) {
    for (int i = 0; i < from.length; i++) {
      BrokerBits.set(sources, 0, from[i]);
      BrokerBits.or(edges, from[i] * words, rows, i * words, words);
    }
  }

  /** Warshall's transitive closure: from single swaps to chains of them. */
  private void close(int[] from, long[] rows) {
    for (int via = 0; via < from.length; via++) {
      int word = from[via] >>> 6;
      long bit = 1L << from[via];
      for (int row = 0; row < rows.length; row += words) {
        if ((rows[row + word] & bit) != 0) {
          BrokerBits.or(rows, row, rows, via * words, words);
        }
      }
    }
  }

  @Override
  int find(int from, int to) {
    long[] exact = new long[words];
    BitSet topics = topicsFrom[from];
    for (int left = topics.cardinality(); left > 0; left--) {
      int next = topics.nextSetBit(cursor + 1);
      cursor = next < 0 ? topics.nextSetBit(0) : next;
      int at = Arrays.binarySearch(starts[cursor], from);
      if (at < 0 || BrokerBits.isEmpty(ends[cursor], at * words, words)) {
        topics.clear(cursor);
      } else if (BrokerBits.has(ends[cursor], at * words, to)) {
        return cursor;
      } else {
        BrokerBits.or(exact, 0, ends[cursor], at * words, words);
      }
    }
    System.arraycopy(exact, 0, edges, from * words, words);
    return NO_STEP;
  }

  @Override
  void take(int topic, int from, int to) {
    counts.load(topic);
    if (prices != null) {
      prices.reenterTopic(topic, counts);
    }
    open(topic);
    swaps.carry(from, to);
    counts.move(from, to);
    if (prices != null) {
      prices.reenterTopic(topic, counts);
    }
    open(topic);
    recordSteps(topic);
  }
}
