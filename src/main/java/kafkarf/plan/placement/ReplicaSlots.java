package kafkarf.plan.placement;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;

/**
 * The new replica lists while they are being chosen, and placement rules 1 to 4.
 *
 * <p>Each partition has one slot for each replica that it is to have, and a slot holds a broker's
 * index in {@link Brokers}. Take a partition on [1] that is raised to three, with brokers 1 and 4
 * in rack a, 2 and 5 in rack b, and 3 in rack c. Its first slot is <em>pinned</em> to broker 1,
 * because rules 1 and 2 keep that replica. The other two are <em>free</em>, and {@link #fill} gives
 * them the best rack spread, say 2 and 3. A <em>swap</em> puts another broker in a free slot
 * without making the list better or worse by rules 1 to 4: here 5 for 2, but never 4. Swaps can
 * reach every list that those rules allow, so the balancers need no other operation.
 *
 * <p>The slots of all partitions lie end to end in one array. In this package, {@code t} is the
 * index of a topic, {@code p} of a partition, {@code s} of a slot and {@code b} of a broker.
 */
final class ReplicaSlots {
  static final int EMPTY = -1;

  /** The rank of a broker that has to copy the data: behind every replica that exists. */
  private static final int NEW = 12;

  final Brokers brokers;
  final List<TopicTargets> topics;
  final int words;
  final Partition[] partitions;

  /** Each partition's list without the replicas to be replaced. The rules start from this. */
  final Replicas[] staying;

  /** Topic t has the partitions from firstOfTopic[t] up to firstOfTopic[t + 1]. */
  final int[] firstOfTopic;

  /** Partition p has the slots from start[p] up to start[p + 1], free from firstFree[p]. */
  final int[] start;

  final int[] firstFree;
  final int[] broker;
  final int[] partitionOf;

  private final boolean fixRacks;
  private final int[] rack;
  private final boolean[] wanted;
  private final long[] receivers;
  private final long[] receiversOfRack;
  private final int[][] receiverLists;
  private final int[] held;
  private final long[] scratch;

  /**
   * Existing replicas of partition p with a worse tier than this are dropped whatever the racks.
   */
  private final byte[] worstTier;

  /**
   * Whether partition p keeps its whole list, in its pinned slots. The usual case, and much quicker
   * to work with.
   */
  private final boolean[] appendsOnly;

  ReplicaSlots(Brokers brokers, List<TopicTargets> topics, PlacementRules rules) {
    this.brokers = brokers;
    this.topics = topics;
    fixRacks = rules.fixRacks();
    words = BrokerBits.words(brokers.size());
    rack = new int[brokers.size()];
    wanted = new boolean[brokers.size()];
    held = new int[brokers.rackCount()];
    scratch = new long[words];
    receivers = new long[words];
    receiversOfRack = new long[held.length * words];
    receiverLists = new int[held.length][];
    for (int b = 0; b < brokers.size(); b++) {
      rack[b] = brokers.rackAt(b);
      wanted[b] = rules.wants(brokers.idAt(b)) && !brokers.at(b).cordoned();
      if (rules.mayReceive(brokers.at(b))) {
        BrokerBits.set(receivers, 0, b);
        BrokerBits.set(receiversOfRack, rack[b] * words, b);
      }
    }
    int[] all = BitSet.valueOf(receivers).stream().toArray();
    Arrays.setAll(receiverLists, r -> Arrays.stream(all).filter(b -> rack[b] == r).toArray());
    firstOfTopic = new int[topics.size() + 1];
    for (int t = 0; t < topics.size(); t++) {
      firstOfTopic[t + 1] = firstOfTopic[t] + topics.get(t).partitions().size();
    }
    partitions = new Partition[firstOfTopic[topics.size()]];
    staying = new Replicas[partitions.length];
    start = new int[partitions.length + 1];
    for (int t = 0; t < topics.size(); t++) {
      layOut(topics.get(t), firstOfTopic[t]);
    }
    firstFree = new int[partitions.length];
    worstTier = new byte[partitions.length];
    appendsOnly = new boolean[partitions.length];
    broker = new int[start[partitions.length]];
    partitionOf = new int[broker.length];
    for (int p = 0; p < partitions.length; p++) {
      pin(p);
    }
  }

  private void layOut(TopicTargets topic, int first) {
    for (int i = 0; i < topic.partitions().size(); i++) {
      partitions[first + i] = topic.partitions().get(i);
      staying[first + i] = topic.staying().get(i);
      start[first + i + 1] = start[first + i] + topic.sizes().get(i);
    }
  }

  /** Rules 1 and 2. */
  private void pin(int p) {
    Replicas old = staying[p];
    int size = start[p + 1] - start[p];
    int boundary = NEW / 2;
    if (size < old.size()) {
      int[] tiers = new int[old.size()];
      for (int i = 0; i < tiers.length; i++) {
        tiers[i] = old.get(i) == partitions[p].leader() ? -1 : rank(p, old.get(i)) / 2;
      }
      Arrays.sort(tiers);
      boundary = tiers[size - 1];
    }
    worstTier[p] = (byte) boundary;
    int slot = start[p];
    for (int i = 0; i < old.size(); i++) {
      int id = old.get(i);
      if (id == partitions[p].leader()
          || (!fixRacks && (size >= old.size() || rank(p, id) / 2 < boundary))) {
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
   * The order in which a lowering keeps existing replicas, lowest first. It packs three things: 4
   * times the health (in sync, lagging, down), 2 if the operator has excluded or cordoned the
   * broker, and 1 unless it is the preferred leader. {@code rank / 2} leaves the last out and is
   * called the tier: rule 2 compares tiers before racks, and rule 4 the preferred leader after
   * racks.
   */
  private int rank(int p, int id) {
    int b = brokers.indexOf(id);
    int outOfSync = brokers.at(b).up() ? 1 : 2;
    int health = partitions[p].isr().contains(id) ? 0 : outOfSync;
    return 4 * health + (wanted[b] ? 0 : 2) + (id == partitions[p].replicas().first() ? 0 : 1);
  }

  /**
   * Rules 3 and 4: fills the free slots one by one, from the emptiest rack, then by rank, then by
   * least cost. The skew is convex in each rack's count, so this greedy choice is the best.
   */
  void fill(int p, long[] cost) {
    for (int s = start[p]; s < firstFree[p]; s++) {
      held[rack[broker[s]]]++;
    }
    int size = start[p + 1] - start[p];
    boolean mayAdd = fixRacks || size > staying[p].size();
    boolean mayKeep = fixRacks || !mayAdd;
    for (int s = firstFree[p]; s < start[p + 1]; s++) {
      int kept = mayKeep ? bestExisting(p, cost) : EMPTY;
      int added = mayAdd ? bestNew(p, cost) : EMPTY;
      broker[s] =
          kept == EMPTY || (added != EMPTY && held[rack[added]] < held[rack[kept]]) ? added : kept;
      held[rack[broker[s]]]++;
    }
    for (int s = start[p]; s < start[p + 1]; s++) {
      held[rack[broker[s]]] = 0;
    }
  }

  private int bestExisting(int p, long[] cost) {
    Replicas old = staying[p];
    int best = EMPTY;
    int bestKey = Integer.MAX_VALUE;
    for (int i = 0; i < old.size(); i++) {
      int b = brokers.indexOf(old.get(i));
      int rank = rank(p, old.get(i));
      int key = held[rack[b]] * NEW + rank;
      if (rank / 2 <= worstTier[p]
          && !holds(p, b)
          && (key < bestKey || (key == bestKey && cost[b] < cost[best]))) {
        best = b;
        bestKey = key;
      }
    }
    return best;
  }

  private int bestNew(int p, long[] cost) {
    int best = EMPTY;
    long bestCost = Long.MAX_VALUE;
    for (int level = 0; best == EMPTY && level < start[p + 1] - start[p]; level++) {
      for (int r = 0; r < held.length; r++) {
        if (held[r] != level) {
          continue;
        }
        for (int b : receiverLists[r]) {
          if (cost[b] < bestCost
              && (level == 0 || !holds(p, b))
              && !((fixRacks || level > 0) && existed(p, b))) {
            best = b;
            bestCost = cost[b];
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
  boolean existed(int p, int b) {
    return appendsOnly[p]
        ? isAmong(b, start[p], firstFree[p])
        : staying[p].contains(brokers.idAt(b));
  }

  /** Whether the partition keeps a single replica, so that its second is free. */
  boolean isSingle(int p) {
    return appendsOnly[p] && firstFree[p] == start[p] + 1;
  }

  boolean replaces(int p) {
    return staying[p].size() < partitions[p].replicas().size();
  }

  boolean isFree(int slot) {
    return slot >= firstFree[partitionOf[slot]];
  }

  boolean mayReceive(int b) {
    return BrokerBits.has(receivers, 0, b);
  }

  /** Whether broker {@code to} may take over this free slot. */
  boolean canSwap(int slot, int to) {
    int p = partitionOf[slot];
    int from = broker[slot];
    if (holds(p, to)
        || (rack[to] != rack[from] && inRack(p, rack[to]) != inRack(p, rack[from]) - 1)) {
      return false;
    }
    return existed(p, from)
        ? existed(p, to) && rank(p, brokers.idAt(to)) == rank(p, brokers.idAt(from))
        : mayReceive(to) && !existed(p, to);
  }

  /** Adds every broker for which {@link #canSwap} holds to a row of bits. */
  void addSwaps(int slot, long[] rows, int row) {
    int p = partitionOf[slot];
    Replicas old = staying[p];
    if (existed(p, broker[slot])) {
      for (int i = 0; i < old.size(); i++) {
        int b = brokers.indexOf(old.get(i));
        if (canSwap(slot, b)) {
          BrokerBits.set(rows, row, b);
        }
      }
      return;
    }
    int own = rack[broker[slot]];
    int fewer = inRack(p, own) - 1;
    for (int w = 0; w < words; w++) {
      scratch[w] = fewer == 0 ? receivers[w] : receiversOfRack[own * words + w];
    }
    for (int s = start[p]; s < start[p + 1]; s++) {
      int r = rack[broker[s]];
      if (r != own && fewer == 0) {
        for (int w = 0; w < words; w++) {
          scratch[w] &= ~receiversOfRack[r * words + w];
        }
      } else if (r != own && inRack(p, r) == fewer) {
        BrokerBits.or(scratch, 0, receiversOfRack, r * words, words);
      }
    }
    for (int s = start[p]; s < start[p + 1]; s++) {
      BrokerBits.clear(scratch, 0, broker[s]);
    }
    for (int i = 0; fixRacks && i < old.size(); i++) {
      BrokerBits.clear(scratch, 0, brokers.indexOf(old.get(i)));
    }
    BrokerBits.or(rows, row, scratch, 0, words);
  }

  private int inRack(int p, int r) {
    int found = 0;
    for (int s = start[p]; s < start[p + 1]; s++) {
      found += rack[broker[s]] == r ? 1 : 0;
    }
    return found;
  }

  /**
   * Writes the list in its final order: what is kept as it was, then what is added. Returns its
   * length.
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

  /** Every list in that order, end to end like the slots. */
  int[] ordered() {
    int[] lists = new int[broker.length];
    int[] list = new int[Replicas.MAX_SIZE];
    for (int p = 0; p < partitions.length; p++) {
      System.arraycopy(list, 0, lists, start[p], order(p, list));
    }
    return lists;
  }

  /** Moves an entry of such a list forward, and keeps the others in order. */
  static void promote(int[] lists, int from, int to) {
    int promoted = lists[from];
    System.arraycopy(lists, to, lists, to + 1, from - to);
    lists[to] = promoted;
  }

  /** Receives one replica. */
  interface ReplicaVisitor {
    void visit(int broker, Partition partition);
  }

  /** Visits every replica of a topic as things stand, leaving out slots that are still empty. */
  void visitTopic(int t, ReplicaVisitor visitor) {
    int p = firstOfTopic[t];
    for (Partition partition : topics.get(t).topic().partitions()) {
      if (p < firstOfTopic[t + 1] && partitions[p].index() == partition.index()) {
        for (int s = start[p]; s < start[p + 1] && broker[s] != EMPTY; s++) {
          visitor.visit(broker[s], partition);
        }
        p++;
      } else {
        visitPartition(partition, visitor);
      }
    }
  }

  /** Like {@link #visitTopic}, for all topics; they must be in the cluster's order. */
  void visitCluster(ClusterState cluster, ReplicaVisitor visitor) {
    int t = 0;
    for (Topic topic : cluster.topics()) {
      if (t < topics.size() && topics.get(t).topic().name().equals(topic.name())) {
        visitTopic(t++, visitor);
      } else {
        topic.partitions().forEach(partition -> visitPartition(partition, visitor));
      }
    }
  }

  private void visitPartition(Partition partition, ReplicaVisitor visitor) {
    for (int i = 0; i < partition.replicas().size(); i++) {
      visitor.visit(brokers.indexOf(partition.replicas().get(i)), partition);
    }
  }
}
