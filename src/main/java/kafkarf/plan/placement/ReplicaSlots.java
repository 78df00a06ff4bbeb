package kafkarf.plan.placement;

import java.util.Arrays;
import java.util.List;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;

/**
 * Holds the new replica lists while they are being chosen, and enforces placement rules 1 to 4:
 * move nothing that is there, keep the data, spread over racks, and keep the preferred leader.
 *
 * <p>Each partition has one slot for each replica that it is to have, and a slot holds a broker's
 * index in {@link Brokers}. Take a partition on [1] that is raised to three, with brokers 1 and 4
 * in rack a, 2 and 5 in rack b, and 3 in rack c. Its first slot is <em>pinned</em> to broker 1,
 * because rules 1 and 2 keep that replica. The other two are <em>free</em>, and {@link #fill} gives
 * them the best rack spread, say 2 and 3. A <em>swap</em> puts another broker in a free slot
 * without making the list better or worse by rules 1 to 4: here 5 for 2, but never 4. Swaps can
 * reach every list that those rules allow, so the balancers need no other operation. A rebalance
 * pins only the replicas that are down, and also makes <em>moves</em>: swaps that may cost or save
 * a copy.
 */
final class ReplicaSlots extends Slots implements Swaps {
  /**
   * The {@link #rank} of a broker that has no replica of the partition yet. It is worse than that
   * of any existing replica, because the broker would have to copy the data.
   */
  private static final int NEW = 12;

  /**
   * Each partition's present list, without the replicas to be replaced. Placement starts from these
   * lists.
   */
  final Replicas[] staying;

  final PlacementRules rules;
  private final Crowding racks;
  private final boolean[] wanted;

  /**
   * For each rack, how much one more replica there would worsen the rack spread of the replica list
   * that is being filled. See {@link Crowding}.
   */
  private final long[] crowding;

  private final long[] scratch;

  /**
   * For each partition, the worst tier that an existing replica may have and still be kept. A tier
   * grades a replica by its health and by whether its broker is wanted (see {@link #rank}). A
   * replica with a worse tier is dropped whatever the racks.
   */
  private final byte[] worstTier;

  /**
   * For each partition, whether all of its staying replicas are pinned (fixed in the new list), so
   * that placement only appends replicas. That is the usual case, and much quicker to work with.
   */
  private final boolean[] appendsOnly;

  ReplicaSlots(Brokers brokers, List<TopicTargets> topics, PlacementRules rules) {
    super(brokers, topics, size -> size);
    this.rules = rules;
    racks = new Crowding(brokers, rules::mayReceive);
    crowding = new long[racks.receiversIn.length];
    scratch = new long[words];
    wanted = new boolean[brokers.size()];
    for (int b = 0; b < brokers.size(); b++) {
      wanted[b] = rules.wants(brokers.idAt(b)) && !brokers.at(b).cordoned();
    }
    staying = topics.stream().flatMap(topic -> topic.staying().stream()).toArray(Replicas[]::new);
    worstTier = new byte[partitions.length];
    appendsOnly = new boolean[partitions.length];

    for (int p = 0; p < partitions.length; p++) {
      pin(p);
    }
  }

  /**
   * Starts partition p's new replica list with the existing replicas that it has to keep, to avoid
   * needless copies and loss of data. These are pinned: placement never replaces them. The other
   * positions are left empty for {@link #fill}.
   */
  private void pin(int p) {
    Replicas old = staying[p];
    int size = start[p + 1] - start[p];
    int leader = rules.rebalance() ? Partition.NO_LEADER : partitions[p].leader();
    int boundary = NEW / 2;
    if (size < old.size()) {
      int[] tiers = new int[old.size()];
      for (int i = 0; i < tiers.length; i++) {
        tiers[i] = old.get(i) == leader ? -1 : rank(p, old.get(i)) / 2;
      }
      Arrays.sort(tiers);
      boundary = tiers[size - 1];
    }
    worstTier[p] = (byte) boundary;
    int slot = start[p];
    int placesForDown = rules.rebalance() ? size - brokers.live(old).size() : 0;
    for (int i = 0; i < old.size(); i++) {
      int id = old.get(i);
      if (id == leader
          || (slot - start[p] < placesForDown && !brokers.isUp(id))
          || (!rules.fixRacks() && (size >= old.size() || rank(p, id) / 2 < boundary))) {
        broker[slot++] = brokers.indexOf(id);
      }
    }
    firstFree[p] = slot;
    appendsOnly[p] = slot - start[p] == old.size();
    for (int s = start[p]; s < start[p + 1]; s++) {
      partitionOf[s] = p;
      broker[s] = s < slot ? broker[s] : EMPTY;
    }
  }

  /**
   * Ranks an existing replica, to decide which replicas a partition keeps: the lowest ranks first.
   * The rank is the sum of three things: 4 times the health (0 in sync, 1 lagging, 2 down), 2 if
   * the operator has excluded or cordoned the broker, and 1 unless the replica is the preferred
   * leader. {@code rank / 2} leaves the last out and is called the tier. Keeping the best tiers
   * matters more than rack spread, and keeping the preferred leader matters less.
   */
  private int rank(int p, int id) {
    int b = brokers.indexOf(id);
    int outOfSync = brokers.at(b).up() ? 1 : 2;
    int health = partitions[p].isr().contains(id) ? 0 : outOfSync;
    return 4 * health + (wanted[b] ? 0 : 2) + (id == partitions[p].replicas().first() ? 0 : 1);
  }

  /**
   * Chooses brokers for the positions in partition p's new replica list that are not pinned to an
   * existing replica, for the best rack spread. Each position in turn gets a broker from the least
   * crowded rack; ties go by {@link #rank}, then by least {@code cost}. The skew is convex in the
   * count of each rack and site, so this greedy choice is the best.
   */
  void fill(int p, long[] cost) {
    int size = start[p + 1] - start[p];
    boolean mayAdd = rules.fixRacks() || size > staying[p].size();
    boolean mayKeep = rules.fixRacks() || !mayAdd;
    Arrays.fill(crowding, 0);
    for (int s = start[p]; s < start[p + 1]; s++) {
      if (s >= firstFree[p]) {
        int kept = mayKeep ? bestExisting(p, cost) : EMPTY;
        int added = mayAdd && (kept == EMPTY || crowdingAt(kept) > 0) ? bestNew(p, cost) : EMPTY;
        broker[s] =
            kept == EMPTY || (added != EMPTY && crowdingAt(added) < crowdingAt(kept))
                ? added
                : kept;
      }
      racks.add(broker[s], crowding);
    }
  }

  private long crowdingAt(int b) {
    return crowding[racks.rack[b]];
  }

  /**
   * Whether placement may choose to keep partition p's existing replica on broker b. It may not if
   * the broker is down in a rebalance, or if the list shrinks and enough replicas of a better tier
   * (see {@link #rank}) exist to fill it.
   */
  private boolean mayKeep(int p, int b) {
    return (!rules.rebalance() || brokers.at(b).up())
        && (worstTier[p] == NEW / 2 || rank(p, brokers.idAt(b)) / 2 <= worstTier[p]);
  }

  private int bestExisting(int p, long[] cost) {
    Replicas old = staying[p];
    int best = EMPTY;
    int bestRank = NEW;
    for (int i = 0; i < old.size(); i++) {
      int b = brokers.indexOf(old.get(i));
      if (!holds(p, b) && mayKeep(p, b)) {
        int rank = rank(p, old.get(i));
        if (best == EMPTY
            || crowdingAt(b) < crowdingAt(best)
            || (crowdingAt(b) == crowdingAt(best)
                && (rank < bestRank || (rank == bestRank && cost[b] < cost[best])))) {
          best = b;
          bestRank = rank;
        }
      }
    }
    return best;
  }

  private int bestNew(int p, long[] cost) {
    int best = EMPTY;
    long bestCost = Long.MAX_VALUE;
    long least = Long.MAX_VALUE;
    for (int r = 0; r < crowding.length; r++) {
      if (crowding[r] <= least) {
        for (int b : racks.receiversIn[r]) {
          if ((crowding[r] < least || cost[b] < bestCost) && !holds(p, b) && !existed(p, b)) {
            best = b;
            bestCost = cost[b];
            least = crowding[r];
          }
        }
      }
    }
    return best;
  }

  boolean holds(int p, int b) {
    return isAmong(b, start[p], start[p + 1]);
  }

  private boolean isAmong(int b, int firstSlot, int endSlot) {
    for (int s = firstSlot; s < endSlot; s++) {
      if (broker[s] == b) {
        return true;
      }
    }
    return false;
  }

  /** Whether the broker has a replica of the partition today, and may keep it. */
  @Override
  boolean existed(int p, int b) {
    return appendsOnly[p]
        ? isAmong(b, start[p], firstFree[p])
        : staying[p].contains(brokers.idAt(b));
  }

  /**
   * Whether partition p's new list is one existing replica followed only by new ones. Placement is
   * then free to choose which new replica is second in the list, and so next in line to lead.
   */
  boolean isSingle(int p) {
    return appendsOnly[p] && firstFree[p] == start[p] + 1;
  }

  boolean replaces(int p) {
    return staying[p].size() < partitions[p].replicas().size();
  }

  boolean mayReceive(int b) {
    return racks.mayReceive(b);
  }

  @Override
  boolean canMove(int slot, int to) {
    int p = partitionOf[slot];
    int from = racks.rack[broker[slot]];
    int into = racks.rack[to];
    return !holds(p, to)
        && (from == into
            || racks.of(from, broker, start[p], start[p + 1], slot)
                == racks.of(into, broker, start[p], start[p + 1], slot))
        && (existed(p, to) ? mayKeep(p, to) : mayReceive(to));
  }

  @Override
  public boolean canSwap(int slot, int to) {
    int p = partitionOf[slot];
    int from = broker[slot];
    return canMove(slot, to)
        && (existed(p, from)
            ? existed(p, to) && rank(p, brokers.idAt(to)) == rank(p, brokers.idAt(from))
            : !existed(p, to));
  }

  @Override
  long[] newTargets(int slot) {
    int p = partitionOf[slot];
    racks.standIns(broker, start[p], start[p + 1], slot, scratch);
    for (int s = start[p]; s < start[p + 1]; s++) {
      BrokerBits.clear(scratch, 0, broker[s]);
    }
    for (int i = hasDropped(p) ? staying[p].size() - 1 : -1; i >= 0; i--) {
      BrokerBits.clear(scratch, 0, brokers.indexOf(staying[p].get(i)));
    }
    return scratch;
  }

  @Override
  Replicas mayReturn(int p) {
    return hasDropped(p) ? staying[p] : Replicas.NONE;
  }

  /**
   * Whether a rebalance should move the replica in this slot (position in a replica list) only as a
   * second choice: it is the leader's, or an existing replica of a list that has already lost one.
   * Moving a leader's replica stalls its producers, and a list that keeps most of its replicas
   * leaves more choice of leaders.
   */
  @Override
  boolean isSecondChoice(int slot) {
    int p = partitionOf[slot];
    return rules.rebalance()
        && existed(p, broker[slot])
        && (brokers.idAt(broker[slot]) == partitions[p].leader() || hasDropped(p));
  }

  /**
   * Whether partition p's new list lacks one of its present replicas, other than those that are to
   * be replaced.
   */
  boolean hasDropped(int p) {
    int kept = 0;
    for (int s = start[p]; !appendsOnly[p] && s < start[p + 1]; s++) {
      kept += existed(p, broker[s]) ? 1 : 0;
    }
    return !appendsOnly[p] && kept < staying[p].size();
  }

  @Override
  public void addSwaps(int slot, long[] rows, int row) {
    addTargets(slot, rows, row, false);
  }

  /**
   * Adds to the bit set {@code rows} the brokers that may replace the broker at one position (slot)
   * of a new replica list. These are the equally good brokers of {@link #addSwaps} and, in a
   * rebalance, also those that cost or save a copy.
   */
  void addOptions(int slot, long[] rows) {
    addTargets(slot, rows, 0, rules.rebalance());
  }

  private void addTargets(int slot, long[] rows, int row, boolean anyMove) {
    int p = partitionOf[slot];
    boolean kept = existed(p, broker[slot]);
    if (anyMove || !kept) {
      BrokerBits.or(rows, row, newTargets(slot), 0, words);
    }
    for (int i = 0; (anyMove || kept) && i < staying[p].size(); i++) {
      int b = brokers.indexOf(staying[p].get(i));
      if (anyMove ? canMove(slot, b) : canSwap(slot, b)) {
        BrokerBits.set(rows, row, b);
      }
    }
  }

  /**
   * Writes partition p's new list to {@code out} in its final order, and returns its length. The
   * kept replicas come first, in their old order, and then the added replicas.
   */
  int order(int p, int[] out) {
    if (appendsOnly[p]) {
      System.arraycopy(broker, start[p], out, 0, start[p + 1] - start[p]);
      return start[p + 1] - start[p];
    }
    Replicas old = staying[p];
    int size = 0;
    for (int i = 0; i < old.size(); i++) {
      int b = brokers.indexOf(old.get(i));
      if (holds(p, b)) {
        out[size++] = b;
      }
    }
    for (int s = firstFree[p]; s < start[p + 1]; s++) {
      if (!existed(p, broker[s])) {
        out[size++] = broker[s];
      }
    }
    return size;
  }

  /**
   * Returns the new replica lists of all partitions, end to end in one array, as broker indexes.
   * Each list has its kept replicas first, as in {@link #order}.
   */
  int[] ordered() {
    int[] lists = new int[broker.length];
    int[] list = new int[Replicas.MAX_SIZE];
    for (int p = 0; p < partitions.length; p++) {
      System.arraycopy(list, 0, lists, start[p], order(p, list));
    }
    return lists;
  }

  /**
   * Moves the entry at index {@code from} forward to index {@code to}, and keeps the other entries
   * in order.
   */
  static void promote(int[] lists, int from, int to) {
    int promoted = lists[from];
    System.arraycopy(lists, to, lists, to + 1, from - to);
    lists[to] = promoted;
  }

  /**
   * Visits every replica of the cluster as placed so far, also in the topics that are not being
   * placed. The topics being placed must be in the cluster's order.
   */
  void visitCluster(ClusterState cluster, Visitor visitor) {
    int t = 0;
    for (Topic topic : cluster.topics()) {
      if (t < topics.size() && topics.get(t).topic().name().equals(topic.name())) {
        visitTopic(t++, visitor);
      } else {
        topic.partitions().forEach(partition -> visitPartition(partition, visitor));
      }
    }
  }

  @Override
  void visitPartition(Partition partition, Visitor visitor) {
    for (int i = 0; i < partition.replicas().size(); i++) {
      visitor.visit(brokers.indexOf(partition.replicas().get(i)), partition);
    }
  }
}
