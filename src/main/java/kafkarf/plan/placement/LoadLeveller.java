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
   * The graph that is searched for ways to shift load: row u is a bit set of the brokers that
   * broker u may hand a replica or leadership to. A row may list hand-overs that are not possible
   * any more. If it lacks one, the load ends only as even as the others can make it.
   */
  final long[] edges;

  /**
   * The brokers that may hand a replica or leadership to another broker, which are those with a row
   * in {@link #edges}.
   */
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
   * Finds a way in which broker {@code from} can hand a replica or leadership to broker {@code to}
   * now, and returns it as a step for {@link #take}. If there is none, it corrects the row of
   * {@code from} in {@link #edges}, and returns {@link #NO_STEP}.
   */
  abstract int find(int from, int to);

  /**
   * Hands a replica or leadership from one broker to another, by the step that {@link #find}
   * returned. Adds to {@link #edges} the hand-overs that this makes possible.
   */
  abstract void take(int step, int from, int to);

  /**
   * Hands a replica or leadership directly from one broker to another; {@code load} already counts
   * that hand-over. Where a hand-over is costly to prepare, a subclass can make further ones that
   * even out the load, and count them in {@code load} too.
   */
  void takeWithOthers(int step, int from, int to, int[] load) {
    take(step, from, to);
  }

  /**
   * Makes {@code load}, each broker's count of replicas or leaderships, as even as it can be, and
   * returns whether it has changed. Among equally loaded brokers, it fills the one with the least
   * {@code other} load.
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

  /**
   * Shifts one replica's worth of load from one broker to another, directly or through other
   * brokers. Returns false if no chain of hand-overs joins the two.
   */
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
   * Shifts one replica or leadership from {@code from} to {@code to}, along the chain of brokers
   * that the last search found. If a hand-over in the chain turns out not to be possible, it makes
   * none and returns false.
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
