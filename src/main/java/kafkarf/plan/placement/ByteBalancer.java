package kafkarf.plan.placement;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Disk;
import kafkarf.model.Partition;

/**
 * Places replicas so that the fullest broker holds as little as possible, in bytes or, where every
 * capacity is known, as a share of its disk.
 *
 * <p>The problem is NP-hard. This class places the largest partitions first, improves on that by
 * swaps (one replica goes to another broker) and exchanges (two replicas trade brokers), and
 * reports a lower bound to judge the result by. A rebalance moves only what it takes to come near
 * that bound.
 */
final class ByteBalancer {
  private static final int MAX_IMPROVEMENTS = 2_000;
  private static final int EXCHANGE_SAMPLE = 20_000;

  /**
   * The most swaps and exchanges that the search weighs in all, so that it adds little to the time
   * of a plan.
   */
  private static final int BUDGET = 20_000_000;

  /**
   * How much of the search's {@link #BUDGET} is spent on listing the brokers to which one replica
   * may move. Listing them takes about as long as weighing this many moves.
   */
  private static final int LISTING_COST = 20;

  /** The search stops once the fullest broker is within this factor of the lower bound. */
  private static final double CLOSE_ENOUGH = 1.00005;

  /**
   * A rebalance stops once the fullest broker is within this factor of the lower bound, or when
   * every move would fill another broker to within {@link #LEAST_GAIN} of the fullest.
   */
  private static final double NEAR = 1.05;

  private static final double LEAST_GAIN = 0.01;

  private final ReplicaSlots slots;
  private final ClusterState cluster;
  private final boolean shareOfDisk;
  private final long[] load;
  private final double[] capacity;

  /**
   * For each broker, the head of a linked list of its non-empty replicas that placement may still
   * move. {@code nextOwn} and {@code previousOwn} are the links.
   */
  private final int[] firstOwn;

  private final int[] nextOwn;
  private final int[] previousOwn;
  private final long[] slotBytes;
  private long budget = BUDGET;
  private double lowerBound;

  ByteBalancer(ReplicaSlots slots, ClusterState cluster) {
    this.slots = slots;
    this.cluster = cluster;
    Brokers brokers = slots.brokers;
    shareOfDisk = brokers.all().stream().allMatch(broker -> !broker.up() || broker.disk() != null);
    load = new long[brokers.size()];
    capacity = new double[brokers.size()];
    firstOwn = new int[brokers.size()];
    Arrays.fill(firstOwn, ReplicaSlots.EMPTY);
    nextOwn = new int[slots.broker.length];
    previousOwn = new int[slots.broker.length];
    slotBytes = new long[slots.broker.length];
    for (int b = 0; b < capacity.length; b++) {
      Disk disk = brokers.at(b).disk();
      // A broker that is down is left out of the measure.
      double size = shareOfDisk && disk != null ? disk.totalBytes() : 1;
      capacity[b] = brokers.at(b).up() ? size : Double.POSITIVE_INFINITY;
    }
    slots.visitCluster(cluster, (broker, partition) -> load[broker] += partition.knownBytes());
  }

  void balance() {
    fillLargestFirst();
    lowerBound = ByteBound.of(slots, load, capacity);
    if (slots.rules.rebalance()) {
      rebalance();
      return;
    }
    boolean[] stuck = new boolean[load.length];
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < MAX_IMPROVEMENTS && budget > 0; i++) {
      int fullest = fullest(stuck);
      if (fullest < 0 || share(fullest, 0) <= lowerBound * CLOSE_ENOUGH) {
        break;
      }
      if (relieve(fullest, random)) {
        Arrays.fill(stuck, false);
      } else {
        stuck[fullest] = true;
      }
    }
  }

  /**
   * Moves replicas off the fullest broker until it is near the lower bound, or no move helps. The
   * end depends only on the result, and not on a budget, so that a second rebalance changes
   * nothing.
   */
  private void rebalance() {
    for (boolean moved = true; moved; lowerBound = ByteBound.of(slots, load, capacity)) {
      moved = false;
      while (shed(fullest(new boolean[load.length]))) {
        moved = true;
      }
    }
  }

  /**
   * Moves replicas off a broker that is above the limit, and returns whether any moved. First go
   * the largest replicas that are no bigger than the broker's excess, and then the smallest that is
   * bigger.
   */
  private boolean shed(int from) {
    double limit = NEAR * lowerBound;
    List<Integer> own =
        Arrays.stream(ownSlots(from))
            .boxed()
            .sorted(Comparator.comparingLong(s -> -sizeAt(s)))
            .toList();
    boolean moved = false;
    for (int slot : own) {
      moved |= share(from, -sizeAt(slot)) >= limit && moveBelow(slot, limit);
    }
    for (int i = own.size() - 1; i >= 0 && share(from, 0) > limit; i--) {
      moved |=
          slots.broker[own.get(i)] == from
              && moveBelow(own.get(i), Math.max(limit, share(from, 0) - LEAST_GAIN * lowerBound));
    }
    return moved;
  }

  /**
   * Moves a replica to the broker that would be least full with it, unless that broker's load would
   * pass the limit. Returns whether the replica moved.
   */
  private boolean moveBelow(int slot, double limit) {
    long[] options = new long[slots.words];
    slots.addOptions(slot, options);
    int best = -1;
    for (int to = BrokerBits.next(options, 0); to >= 0; to = BrokerBits.next(options, to + 1)) {
      best = share(to, sizeAt(slot)) <= (best < 0 ? limit : share(best, sizeAt(slot))) ? to : best;
    }
    if (best >= 0) {
      swap(slot, best);
    }
    return best >= 0;
  }

  private int[] ownSlots(int b) {
    return IntStream.iterate(firstOwn[b], s -> s != ReplicaSlots.EMPTY, s -> nextOwn[s]).toArray();
  }

  /**
   * Returns the load of the fullest broker, with the lower bound. The loads are measured afresh,
   * since slots may have moved after {@link #balance}.
   */
  ByteBalance result() {
    Arrays.fill(load, 0);
    slots.visitCluster(cluster, (broker, partition) -> load[broker] += partition.knownBytes());
    return new ByteBalance(share(fullest(new boolean[load.length]), 0), lowerBound, shareOfDisk);
  }

  private void fillLargestFirst() {
    long[] byBytes = new long[load.length];
    long[] byCount = new long[load.length];
    slots.visitCluster(cluster, (broker, partition) -> byCount[broker]++);
    // The bits of a positive double sort as the double does.
    Arrays.setAll(byBytes, b -> Double.doubleToLongBits(share(b, 0)));
    long[] sizes = Arrays.stream(slots.partitions).mapToLong(Partition::knownBytes).toArray();
    Integer[] order = new Integer[sizes.length];
    Arrays.setAll(order, p -> p);
    Arrays.sort(order, (p, q) -> Long.compare(sizes[q], sizes[p]));
    for (int p : order) {
      long size = sizes[p];
      // Empty partitions weigh nothing, and would all land on the lightest broker.
      slots.fill(p, size == 0 ? byCount : byBytes);
      for (int s = slots.firstFree[p]; s < slots.start[p + 1]; s++) {
        int b = slots.broker[s];
        slotBytes[s] = size;
        put(s, b);
        byCount[b]++;
        byBytes[b] = Double.doubleToLongBits(share(b, 0));
      }
    }
  }

  /**
   * Lightens the fullest broker by moving one replica to another broker or, if no move helps, by
   * trading one for a smaller one. Picks the change that leaves the fuller of the two brokers
   * lightest, and returns whether it found any.
   */
  private boolean relieve(int fullest, SplittableRandom random) {
    int[] own = ownSlots(fullest);
    long[] swaps = new long[slots.words];
    double best = share(fullest, 0);
    int bestSlot = -1;
    int bestTarget = -1;
    int bestReturn = -1;
    for (int slot : own) {
      budget--;
      if (share(fullest, -sizeAt(slot)) >= best) {
        continue;
      }
      Arrays.fill(swaps, 0);
      slots.addSwaps(slot, swaps, 0);
      budget -= LISTING_COST;
      for (int to = BrokerBits.next(swaps, 0);
          to >= 0;
          to = BrokerBits.next(swaps, to + 1), budget--) {
        double worst = worstAfter(fullest, to, sizeAt(slot));
        if (worst < best) {
          best = worst;
          bestSlot = slot;
          bestTarget = to;
        }
      }
    }
    for (int i = 0, tries = bestSlot < 0 && own.length > 0 ? EXCHANGE_SAMPLE : 0;
        i < tries;
        i++, budget--) {
      int slot = own[random.nextInt(own.length)];
      int back = random.nextInt(slots.broker.length);
      int to = slots.broker[back];
      double worst = worstAfter(fullest, to, sizeAt(slot) - sizeAt(back));
      if (worst < best
          && slots.isFree(back)
          && slots.canSwap(slot, to)
          && slots.canSwap(back, fullest)) {
        best = worst;
        bestSlot = slot;
        bestTarget = to;
        bestReturn = back;
      }
    }
    if (bestReturn >= 0) {
      swap(bestReturn, fullest);
    }
    if (bestSlot >= 0) {
      swap(bestSlot, bestTarget);
    }
    return bestSlot >= 0;
  }

  private double worstAfter(int from, int to, long moved) {
    return Math.max(share(from, -moved), share(to, moved));
  }

  private void swap(int slot, int to) {
    int from = slots.broker[slot];
    load[from] -= sizeAt(slot);
    if (sizeAt(slot) > 0) {
      int next = nextOwn[slot];
      if (firstOwn[from] == slot) {
        firstOwn[from] = next;
      } else {
        nextOwn[previousOwn[slot]] = next;
      }
      if (next != ReplicaSlots.EMPTY) {
        previousOwn[next] = previousOwn[slot];
      }
    }
    put(slot, to);
  }

  private void put(int slot, int b) {
    slots.broker[slot] = b;
    load[b] += sizeAt(slot);
    if (sizeAt(slot) > 0) {
      nextOwn[slot] = firstOwn[b];
      if (firstOwn[b] != ReplicaSlots.EMPTY) {
        previousOwn[firstOwn[b]] = slot;
      }
      firstOwn[b] = slot;
    }
  }

  private int fullest(boolean[] skipped) {
    int fullest = -1;
    for (int b = 0; b < load.length; b++) {
      if (!skipped[b] && (fullest < 0 || share(b, 0) > share(fullest, 0))) {
        fullest = b;
      }
    }
    return fullest;
  }

  private double share(int b, long more) {
    return (load[b] + more) / capacity[b];
  }

  private long sizeAt(int slot) {
    return slotBytes[slot];
  }
}
