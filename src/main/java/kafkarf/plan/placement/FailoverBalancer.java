package kafkarf.plan.placement;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;

/**
 * Chooses second replicas so that a failed broker's leaderships scatter over the other brokers
 * (placement rule 7). When a broker fails, each partition that it leads goes to its second replica,
 * so this class evens out how often each (first, second) pair of brokers occurs. It is a local
 * search that never changes what rules 1 to 6 measure.
 */
final class FailoverBalancer {
  private static final int REORDER_PASSES = 3;
  private static final int EXCHANGE_PASSES = 8;
  private static final int PARTNERS = 40;

  /**
   * The most trades of brokers between partitions that are tried in all to even out failover, so
   * that the search adds little to the time of a large plan.
   */
  private static final int BUDGET = 100_000;

  /**
   * The most partitions that a topic may have and still trade brokers with other topics, where
   * topics are kept even. Checking such a trade reads the whole topic, and a larger topic has
   * enough partitions to trade within itself.
   */
  private static final int SMALL_TOPIC = 16;

  private final ReplicaSlots slots;
  private final int[][] pairs;
  private final int[] list = new int[Replicas.MAX_SIZE];
  private final SplittableRandom random = new SplittableRandom(1);
  private int budget = BUDGET;

  FailoverBalancer(ReplicaSlots slots, ClusterState cluster) {
    this.slots = slots;
    pairs = new int[slots.brokers.size()][slots.brokers.size()];
    for (Topic topic : cluster.topics()) {
      topic.partitions().forEach(partition -> bookOld(partition.replicas(), 1));
    }
    for (int p = 0; p < slots.partitions.length; p++) {
      bookOld(slots.partitions[p].replicas(), -1);
      book(p, 1);
    }
  }

  private void bookOld(Replicas replicas, int sign) {
    if (replicas.size() > 1) {
      pairs[slots.brokers.indexOf(replicas.get(0))][slots.brokers.indexOf(replicas.get(1))] += sign;
    }
  }

  /**
   * Adds ({@code sign} 1) or removes (-1) a partition in the counts of (preferred leader, second
   * replica) broker pairs. Returns the change in the sum of squares of those counts, which falls as
   * failover gets more even.
   */
  private int book(int p, int sign) {
    if (slots.order(p, list) < 2) {
      return 0;
    }
    int before = pairs[list[0]][list[1]];
    pairs[list[0]][list[1]] += sign;
    return 2 * sign * before + 1;
  }

  /**
   * For each partition that grows from a single replica, chooses which new replica comes second and
   * so takes over when the leader fails, to spread failover evenly. Only the order of the list
   * changes.
   */
  void reorder() {
    boolean changed = true;
    for (int pass = 0; changed && pass < REORDER_PASSES; pass++) {
      changed = false;
      for (int p = 0; p < slots.partitions.length; p++) {
        changed |= slots.isSingle(p) && reorder(p);
      }
    }
  }

  private boolean reorder(int p) {
    int second = slots.start[p] + 1;
    boolean changed = false;
    int[] row = pairs[slots.broker[slots.start[p]]];
    for (int s = second + 1; s < slots.start[p + 1]; s++) {
      if (row[slots.broker[s]] + 1 < row[slots.broker[second]]) {
        row[slots.broker[second]]--;
        row[slots.broker[s]]++;
        trade(second, s);
        changed = true;
      }
    }
    return changed;
  }

  /**
   * Chooses again, once the preferred leaders are final, which replica comes second in each list
   * and so takes over when the leader fails. Where a replica is replaced or the leader has changed,
   * a new replica may come before those that stay, which keep their order.
   *
   * @param lists the {@link ReplicaSlots#ordered} lists, with their final leaders
   */
  void chooseSeconds(int[] lists) {
    int[] open =
        IntStream.range(0, slots.partitions.length).filter(p -> isOpen(p, lists)).toArray();
    for (int p : open) {
      book(p, -1);
      pairs[lists[slots.start[p]]][lists[slots.start[p] + 1]]++;
    }
    for (int pass = 0; pass < REORDER_PASSES; pass++) {
      for (int p : open) {
        chooseSecond(p, lists);
      }
    }
  }

  private boolean isOpen(int p, int[] lists) {
    return slots.order(p, list) > 1
        && (slots.isSingle(p)
            || slots.replaces(p)
            || (slots.rules.rebalance() && slots.hasDropped(p))
            || lists[slots.start[p]] != list[0]);
  }

  private void chooseSecond(int p, int[] lists) {
    int[] row = pairs[lists[slots.start[p]]];
    int second = slots.start[p] + 1;
    int best = second;
    boolean passedOld = false;
    row[lists[second]]--;
    for (int s = second; s < slots.start[p + 1]; s++) {
      boolean old = slots.existed(p, lists[s]);
      best = row[lists[s]] < row[lists[best]] && !(old && passedOld) ? s : best;
      passedOld |= old;
    }
    row[lists[best]]++;
    ReplicaSlots.promote(lists, best, second);
  }

  /**
   * Evens out the (first, second) pairs by letting partitions trade brokers, which leaves every
   * broker's replica count as it was.
   */
  void exchange(boolean keepTopicsEven) {
    int[] fair = fairShares();
    boolean changed = true;
    for (int pass = 0; changed && pass < EXCHANGE_PASSES; pass++) {
      changed = false;
      for (int t = 0; t < slots.topics.size() && budget > 0; t++) {
        for (int p = slots.firstOfTopic[t]; p < slots.firstOfTopic[t + 1]; p++) {
          int slot = crowdedSecond(p, fair);
          changed |= slot >= 0 && findPartners(t, slot, keepTopicsEven);
        }
      }
      reorder();
    }
  }

  /**
   * For each broker, how many leaderships its failure would hand to each other broker, if they were
   * spread evenly over the brokers of the other racks.
   */
  private int[] fairShares() {
    Brokers brokers = slots.brokers;
    int[] fair = new int[pairs.length];
    for (int b = 0; b < fair.length; b++) {
      int led = 0;
      int heirs = 0;
      for (int other = 0; other < fair.length; other++) {
        led += pairs[b][other];
        boolean elsewhere =
            brokers.racks().names().size() < 2
                ? other != b
                : brokers.racks().closeness(other, b) == 0;
        heirs += elsewhere && slots.mayReceive(other) ? 1 : 0;
      }
      fair[b] = heirs == 0 ? 0 : (led + heirs - 1) / heirs;
    }
    return fair;
  }

  /**
   * Finds a second replica that is worth placing elsewhere, because its broker would take over more
   * than a fair share of the preferred leader's partitions. Returns that replica's slot (its
   * position in {@link ReplicaSlots}), or -1 if there is no such excess or the replica is pinned to
   * its broker.
   */
  private int crowdedSecond(int p, int[] fair) {
    if (slots.order(p, list) < 2 || pairs[list[0]][list[1]] <= fair[list[0]]) {
      return -1;
    }
    for (int s = slots.firstFree[p]; s < slots.start[p + 1]; s++) {
      if (slots.broker[s] == list[1]) {
        return s;
      }
    }
    return -1;
  }

  /**
   * Tries to even out failover by trading the broker in this replica position (slot) with the
   * brokers of one or two random other slots. Makes the first trade that helps, and returns whether
   * it found one. Three-way trades are needed because, with three racks, two partitions alone
   * cannot shift the balance between racks.
   */
  private boolean findPartners(int t, int slot, boolean keepTopicsEven) {
    int first = slots.start[slots.firstOfTopic[t]];
    int end = slots.start[slots.firstOfTopic[t + 1]];
    for (int i = 0; i < PARTNERS && budget > 0; i++, budget--) {
      boolean inTopic = keepTopicsEven && (!isSmall(t) || i < end - first);
      int[] ring = new int[2 + i % 2];
      ring[0] = slot;
      for (int at = 1; at < ring.length; at++) {
        ring[at] =
            lastFreeSlot(
                inTopic
                    ? first + random.nextInt(end - first)
                    : random.nextInt(slots.broker.length));
      }
      if (canRotate(ring, keepTopicsEven && !inTopic) && rotateIfBetter(ring)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Picks a replica position (slot) to offer in a trade of brokers: the given slot if its broker
   * may be changed, and else the last slot of its partition, which is the likeliest to allow that.
   */
  private int lastFreeSlot(int slot) {
    return slots.isFree(slot) ? slot : slots.start[slots.partitionOf[slot] + 1] - 1;
  }

  /**
   * Whether the placement rules let the replica positions (slots) in {@code ring} trade brokers in
   * a circle, each taking the broker of the next.
   */
  private boolean canRotate(int[] ring, boolean acrossTopics) {
    for (int i = 0; i < ring.length; i++) {
      if (!slots.isFree(ring[i])
          || !slots.canSwap(ring[i], slots.broker[ring[(i + 1) % ring.length]])) {
        return false;
      }
    }
    for (int i = 0; acrossTopics && i < ring.length; i++) {
      int next = ring[(i + 1) % ring.length];
      if (topicOf(ring[i]) == topicOf(next) || !staysEven(ring[i], next)) {
        return false;
      }
    }
    return true;
  }

  private boolean rotateIfBetter(int[] ring) {
    int change = book(ring, -1);
    for (int i = 1; i < ring.length; i++) {
      trade(ring[i - 1], ring[i]);
    }
    change += book(ring, 1);
    if (change >= 0) {
      book(ring, -1);
      for (int i = ring.length - 1; i > 0; i--) {
        trade(ring[i - 1], ring[i]);
      }
      book(ring, 1);
    }
    return change < 0;
  }

  private int book(int[] ring, int sign) {
    int change = 0;
    for (int slot : ring) {
      change += book(slots.partitionOf[slot], sign);
    }
    return change;
  }

  private int topicOf(int slot) {
    int at = Arrays.binarySearch(slots.firstOfTopic, slots.partitionOf[slot]);
    return at >= 0 ? at : -at - 2;
  }

  private boolean isSmall(int t) {
    return slots.topics.get(t).topic().partitions().size() <= SMALL_TOPIC;
  }

  private boolean staysEven(int slot, int other) {
    int t = topicOf(slot);
    int[] surplus = {0};
    if (isSmall(t)) {
      slots.visitTopic(
          t,
          (broker, partition) -> {
            surplus[0] += broker == slots.broker[slot] ? 1 : 0;
            surplus[0] -= broker == slots.broker[other] ? 1 : 0;
          });
    }
    return surplus[0] == 1;
  }

  private void trade(int a, int b) {
    int broker = slots.broker[a];
    slots.broker[a] = slots.broker[b];
    slots.broker[b] = broker;
  }
}
