package kafkarf.plan.placement;

import java.util.Arrays;

/**
 * Evens out a load by carrying single replicas, or leaderships, along chains of steps from broker
 * to broker. If broker 1 is too full and cannot hand a replica to 3, it may hand one to 2, and 2
 * another to 3.
 *
 * <p>The loads that steps can reach form an M-convex set, so they are as even as possible exactly
 * when no chain leads from a broker to one that holds at least two fewer (Frank and Murota,
 * "Decreasing Minimization on M-convex Sets"). Only shortest chains are taken: with no shortcut
 * between them, their steps do not get in each other's way.
 */
abstract class LoadLeveller {
  static final int NO_STEP = -1;

  final int words;

  /**
   * The graph of steps: row u has the brokers that a step from broker u may reach. A row may list
   * steps that are not possible any more. If it lacks a step, the load ends only as even as the
   * other steps can make it.
   */
  final long[] edges;

  /** The brokers that a step may start from, which are those with a row in {@link #edges}. */
  final long[] sources;

  private final long[] reached;
  private final int[] queue;
  private final int[] parent;
  private int reachedCount;

  LoadLeveller(int brokers) {
    words = BrokerBits.words(brokers);
    edges = new long[brokers * words];
    sources = new long[words];
    reached = new long[words];
    queue = new int[brokers];
    parent = new int[brokers];
  }

  /**
   * Finds a step between the two brokers that is possible now. If there is none, it corrects the
   * row of {@code from} in {@link #edges}, and returns {@link #NO_STEP}.
   */
  abstract int find(int from, int to);

  /**
   * Takes a step that {@link #find} returned, and adds to {@link #edges} the steps that become
   * possible.
   */
  abstract void take(int step, int from, int to);

  /**
   * Takes a step that is a whole chain by itself, and is already counted in {@code load}. Where a
   * step is costly to prepare, a subclass can take further steps that even out the load, and count
   * them in {@code load} too.
   */
  void takeWithOthers(int step, int from, int to, int[] load) {
    take(step, from, to);
  }

  /**
   * Makes the load as even as it can be, and says whether it has changed. Among equals, it fills
   * the broker with the least {@code other} load.
   */
  final boolean level(int[] load, int[] other) {
    boolean changed = false;
    long[] settled = new long[words];
    while (true) {
      int fullest = -1;
      for (int b = BrokerBits.next(sources, 0); b >= 0; b = BrokerBits.next(sources, b + 1)) {
        if (!BrokerBits.has(settled, 0, b) && (fullest < 0 || load[b] > load[fullest])) {
          fullest = b;
        }
      }
      if (fullest < 0 || load[fullest] < 2) {
        return changed;
      }
      search(fullest);
      int emptiest = fullest;
      for (int i = 1; i < reachedCount; i++) {
        int b = queue[i];
        emptiest =
            load[b] < load[emptiest] || (load[b] == load[emptiest] && other[b] < other[emptiest])
                ? b
                : emptiest;
      }
      if (load[emptiest] > load[fullest] - 2) {
        // Nothing can leave these brokers, and none is empty enough to gain from a later chain.
        BrokerBits.or(settled, 0, reached, 0, words);
      } else {
        changed |= follow(fullest, emptiest, load);
      }
    }
  }

  /** Carries one replica between two brokers, and returns false if no chain joins them. */
  final boolean carry(int from, int to, int[] load) {
    do {
      search(from);
      if (!BrokerBits.has(reached, 0, to)) {
        return false;
      }
    } while (!follow(from, to, load));
    return true;
  }

  final void clearRow(int broker) {
    Arrays.fill(edges, broker * words, (broker + 1) * words, 0);
  }

  private void search(int from) {
    Arrays.fill(reached, 0);
    BrokerBits.set(reached, 0, from);
    queue[0] = from;
    reachedCount = 1;
    for (int head = 0; head < reachedCount; head++) {
      int u = queue[head];
      for (int w = 0; w < words; w++) {
        long fresh = edges[u * words + w] & ~reached[w];
        reached[w] |= fresh;
        for (; fresh != 0; fresh &= fresh - 1) {
          int v = w * 64 + Long.numberOfTrailingZeros(fresh);
          parent[v] = u;
          queue[reachedCount++] = v;
        }
      }
    }
  }

  /**
   * Takes every step of the chain that the last search found. If one of the steps turns out not to
   * be possible, it takes none and returns false.
   */
  private boolean follow(int from, int to, int[] load) {
    int length = 0;
    for (int v = to; v != from; v = parent[v]) {
      length++;
    }
    int[] steps = new int[length];
    for (int v = to, i = 0; v != from; v = parent[v], i++) {
      steps[i] = find(parent[v], v);
      if (steps[i] == NO_STEP) {
        return false;
      }
    }
    load[from]--;
    load[to]++;
    if (length == 1) {
      takeWithOthers(steps[0], from, to, load);
      return true;
    }
    for (int v = to, i = 0; v != from; v = parent[v], i++) {
      take(steps[i], parent[v], v);
    }
    return true;
  }
}
