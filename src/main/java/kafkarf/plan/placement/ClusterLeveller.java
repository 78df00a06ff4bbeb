package kafkarf.plan.placement;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Evens out the brokers' total counts of replicas or leaderships over the whole cluster, while
 * leaving every topic as even as it was. A swap gives one replica or leadership to another broker.
 * A step is a chain of swaps inside one topic, from a broker to another that holds exactly one
 * fewer of that topic.
 */
final class ClusterLeveller extends LoadLeveller {
  private static final int[] NO_STARTS = {};
  private static final long[] NO_ENDS = {};

  private final Slots slots;
  private final @Nullable CopyPrices prices;
  private final TopicCounts counts;
  private final SwapLeveller swaps;

  /**
   * For each topic, the brokers that hold one of its replicas or leaderships that placement may
   * still move, in ascending order.
   */
  private final int[][] starts;

  /**
   * For each topic and each broker in its {@link #starts}, a bit set of the brokers to which that
   * broker can shift one replica or leadership without making the topic less even.
   */
  private final long[][] ends;

  /**
   * For each broker, the topics that may be able to shift a replica or leadership off that broker,
   * so that a search need not try every topic. A topic can stay listed after it no longer can.
   */
  private final BitSet[] topicsFrom;

  /**
   * A throwaway array of per-broker counts, which {@link SwapLeveller} needs to update as it moves
   * replicas within a topic. Its values do not matter, since the topic is counted afresh
   * afterwards.
   */
  private final int[] inTopic;

  private int cursor;

  /**
   * Makes a leveller that moves replicas or leaderships only as {@code allowed} permits. If that is
   * a {@link CopyPrices}, the leveller uses only the chains of moves that cost the fewest copies or
   * changed leaders.
   */
  ClusterLeveller(Slots slots, TopicCounts counts, Swaps allowed) {
    super(slots.brokers.size());
    this.slots = slots;
    prices = allowed instanceof CopyPrices priced ? priced : null;
    this.counts = counts;
    inTopic = new int[slots.brokers.size()];
    swaps = new SwapLeveller(slots, allowed);
    starts = new int[slots.topics.size()][];
    ends = new long[slots.topics.size()][];
    Arrays.fill(starts, NO_STARTS);
    Arrays.fill(ends, NO_ENDS);
    topicsFrom = new BitSet[slots.brokers.size()];
    Arrays.setAll(topicsFrom, b -> new BitSet());
  }

  /**
   * Spreads one topic evenly over the brokers (rule 5 in docs/placement.md), and records the moves
   * by which the topic can later help to even out the whole cluster. Its replicas or leaderships
   * must all have a broker, and be counted in {@code counts} but not yet in {@code total}.
   */
  void levelTopic(int topic, int[] total) {
    open(topic);
    if (swaps.level(counts.onBroker.clone(), total)) {
      counts.load(topic);
      open(topic);
    }
    recordSteps(topic);
  }

  /**
   * Lowers each broker's price to the least cost, in copies or changed leaders, of shifting one
   * replica or leadership to it along a chain of brokers. Only the moves on such cheapest chains
   * stay available.
   */
  void reprice(int[] price, boolean[] settled) {
    CopyPrices copies = requireNonNull(prices);
    for (int topic = 0, agreeing = 0;
        agreeing < starts.length;
        topic = (topic + 1) % starts.length) {
      // Late rounds reach few brokers that are not settled, and so can pass over most topics.
      if (!slots.hasFreeSlotOn(topic, b -> !settled[b] && price[b] != CheapestChains.UNREACHED)) {
        starts[topic] = NO_STARTS;
        ends[topic] = NO_ENDS;
        agreeing++;
        continue;
      }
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

  /**
   * Extends each broker's bit set in {@code rows} from the brokers that it can hand a replica or
   * leadership to directly, to those that it can reach through other brokers. This is Warshall's
   * transitive closure.
   */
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
    enter(topic);
    carryPromised(from, to);
    enter(topic);
    recordSteps(topic);
  }

  /**
   * Shifts one of a topic's replicas or leaderships between these two brokers, and makes other
   * useful shifts in that topic: each of the fuller brokers gives one to a broker with at least two
   * fewer in all, if it can. They are made together because preparing a topic takes a walk over all
   * its partitions. The other shifts stay as cheap as they were, since only the cheapest chains of
   * moves are followed.
   */
  @Override
  void takeWithOthers(int topic, int from, int to, int[] load) {
    enter(topic);
    carryPromised(from, to);
    long[] used = new long[words];
    BrokerBits.set(used, 0, from);
    BrokerBits.set(used, 0, to);
    int[] givers = starts[topic];
    for (int i = 0; i < givers.length; i++) {
      // Only the brokers near the top give, or what they give would have to be taken back.
      if (BrokerBits.has(used, 0, givers[i]) || 2 * load[givers[i]] <= load[from] + load[to]) {
        continue;
      }
      int taker = emptiestEnd(ends[topic], i * words, used, load);
      if (taker >= 0
          && load[taker] <= load[givers[i]] - 2
          && swaps.carry(givers[i], taker, inTopic)) {
        load[givers[i]]--;
        load[taker]++;
        BrokerBits.set(used, 0, givers[i]);
        BrokerBits.set(used, 0, taker);
      }
    }
    enter(topic);
    recordSteps(topic);
  }

  /**
   * The least loaded broker that is not {@code used}, among those in the bit set that starts at
   * {@code rows[row]}; -1 if there is none.
   */
  private int emptiestEnd(long[] rows, int row, long[] used, int[] load) {
    int emptiest = -1;
    for (int w = 0; w < words; w++) {
      for (long left = rows[row + w] & ~used[w]; left != 0; left &= left - 1) {
        int b = w * 64 + Long.numberOfTrailingZeros(left);
        if (emptiest < 0 || load[b] < load[emptiest]) {
          emptiest = b;
        }
      }
    }
    return emptiest;
  }

  private void carryPromised(int from, int to) {
    if (!swaps.carry(from, to, inTopic)) {
      throw new IllegalStateException("no chain of swaps where one was promised");
    }
  }

  /**
   * Prepares to move one topic's replicas or leaderships: counts them on each broker, works out
   * what each move would cost, and lists the moves that are allowed.
   */
  private void enter(int topic) {
    counts.load(topic);
    if (prices != null) {
      prices.reenterTopic(topic, counts);
    }
    open(topic);
  }
}
