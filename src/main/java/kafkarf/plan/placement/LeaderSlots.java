package kafkarf.plan.placement;

import java.util.Arrays;
import java.util.Set;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.Replicas;

/**
 * Chooses the preferred leaders, once the replica lists are final. Each partition has one slot,
 * which holds the broker that is to be its preferred leader. The slot is free if several replicas
 * of the list would do equally well.
 *
 * <p>A partition's <em>home</em> is the leader that counts as no change. Taking a partition from
 * its home costs 1, so the costs add up to the number of preferred leaders changed.
 */
final class LeaderSlots extends Slots {
  // How badly a replica would do as a leader. Each outweighs all the smaller ones together.
  private static final int DOWN = 32;
  private static final int PER_OBJECTION = 8;
  private static final int LAGGING = 4;
  private static final int EXCLUDED = 2;
  private static final int DEMOTED_EARLIER = 1;

  private final ReplicaSlots replicas;
  private final PlacementRules rules;
  private final int[] lists;

  /**
   * For each broker, how badly it would do as a leader: the sum of its penalties for being down,
   * barred from leading, excluded, or demoted earlier.
   */
  private final int[] unfit;

  /**
   * For each entry of {@code lists}, whether that replica is among the best choices to lead its
   * partition.
   */
  private final boolean[] candidate;

  /**
   * For each partition, the broker whose choice as the leader counts as no change, or {@link
   * #EMPTY}.
   */
  private final int[] home;

  private final int[] total;
  private final long[] scratch;

  /**
   * Sets up the choice of leaders for the replica lists from {@link ReplicaSlots#ordered}, which
   * this class reorders in place.
   */
  LeaderSlots(ReplicaSlots replicas, int[] lists, ClusterState cluster) {
    super(replicas.brokers, replicas.topics, size -> 1);
    this.replicas = replicas;
    this.lists = lists;
    rules = replicas.rules;
    candidate = new boolean[lists.length];
    home = new int[partitions.length];
    scratch = new long[words];
    total = cluster.preferredLeaderships();
    Set<Integer> demoted = rules.restoresLeaders() ? Set.of() : cluster.leadingNothing();
    unfit =
        brokers.all().stream()
            .mapToInt(
                b ->
                    (b.up() ? 0 : DOWN)
                        + PER_OBJECTION * rules.leaders().objection(b, brokers.racks())
                        + (rules.wants(b.id()) ? 0 : EXCLUDED)
                        + (demoted.contains(b.id()) ? DEMOTED_EARLIER : 0))
            .toArray();
    for (int p = 0; p < partitions.length; p++) {
      partitionOf[p] = p;
      open(p);
      total[brokers.indexOf(partitions[p].replicas().first())]--;
      total[broker[p]]++;
    }
  }

  private int unfit(int p, int b) {
    int id = brokers.idAt(b);
    boolean lags = partitions[p].replicas().contains(id) && !partitions[p].isr().contains(id);
    return unfit[b] + (lags ? LAGGING : 0);
  }

  private int objection(int b) {
    return unfit[b] % DOWN / PER_OBJECTION;
  }

  /**
   * Finds the replicas that may become partition p's preferred leader, and provisionally picks the
   * one that counts as no change, if that is among them. A partition has to choose anew if its
   * preferred leader is replaced or may not lead, or if its present leader may not lead. Where
   * leaders are balanced, every partition may choose.
   */
  private void open(int p) {
    Partition partition = partitions[p];
    boolean balanced = rules.balanceLeaders();
    int first = lists[replicas.start[p]];
    boolean stays =
        balanced
            ? brokers.idAt(first) == partition.replicas().first()
            : replicas.staying[p].contains(partition.replicas().first());
    int leader = brokers.indexOf(partition.leader());
    boolean mustLead = balanced || objection(first) > 0 || objection(leader) > 0;
    // An excluded or earlier demoted broker may keep a leadership that it has. It only gains no new
    // ones.
    int kept = Integer.MAX_VALUE;
    if (stays) {
      kept = mustLead ? unfit(p, first) & ~(EXCLUDED | DEMOTED_EARLIER) : 0;
    }
    int best = kept;
    for (int s = replicas.start[p]; s < replicas.start[p + 1]; s++) {
      best = Math.min(best, unfit(p, lists[s]));
    }
    broker[p] = first;
    home[p] = first;
    firstFree[p] = p + 1;
    if (kept == best && (!balanced || best > 0)) {
      return;
    }
    // Where the preferred leader has to change anyway, choosing the broker that leads today saves
    // an election.
    int usual = kept == best ? first : balanced ? EMPTY : leader;
    int candidates = 0;
    home[p] = EMPTY;
    for (int s = replicas.start[p + 1] - 1; s >= replicas.start[p]; s--) {
      candidate[s] = unfit(p, lists[s]) == best || (kept == best && lists[s] == first);
      candidates += candidate[s] ? 1 : 0;
      if (candidate[s] && home[p] == EMPTY) {
        broker[p] = lists[s];
        home[p] = lists[s] == usual ? usual : EMPTY;
      }
    }
    firstFree[p] = candidates > 1 ? p : p + 1;
  }

  /** Chooses the leaders, and puts each first in its list. */
  void choose() {
    SlotLeveller leveller = new SlotLeveller(this, total);
    if (rules.balance() == PlacementRules.Balance.CLUSTER) {
      leveller.levelCluster();
    } else {
      CountBalancer.largestFirst(this).forEach(leveller::levelTopic);
      leveller.levelAcrossTopics();
    }
    for (int p = 0; p < partitions.length; p++) {
      ReplicaSlots.promote(lists, placeOf(p, broker[p]), replicas.start[p]);
    }
  }

  /**
   * Moves the brokers that may not lead to the end of each list, because a failover elects the
   * first replica in sync.
   */
  void putBarredLast() {
    for (int p = 0; p < partitions.length; p++) {
      int second = replicas.start[p] + 1;
      for (int s = second + 1; s < replicas.start[p + 1]; s++) {
        int to = s;
        while (to > second && objection(lists[to - 1]) > objection(lists[s])) {
          to--;
        }
        ReplicaSlots.promote(lists, s, to);
      }
    }
  }

  private int placeOf(int p, int b) {
    for (int s = replicas.start[p]; s < replicas.start[p + 1]; s++) {
      if (lists[s] == b) {
        return s;
      }
    }
    return EMPTY;
  }

  @Override
  boolean canMove(int slot, int to) {
    int place = placeOf(slot, to);
    return place != EMPTY && candidate[place] && to != broker[slot];
  }

  @Override
  boolean existed(int p, int b) {
    return b == home[p];
  }

  @Override
  long[] newTargets(int slot) {
    Arrays.fill(scratch, 0);
    for (int s = replicas.start[slot]; s < replicas.start[slot + 1]; s++) {
      if (candidate[s] && lists[s] != broker[slot] && lists[s] != home[slot]) {
        BrokerBits.set(scratch, 0, lists[s]);
      }
    }
    return scratch;
  }

  @Override
  Replicas mayReturn(int p) {
    return home[p] == EMPTY || home[p] == broker[p]
        ? Replicas.NONE
        : Replicas.of(brokers.idAt(home[p]));
  }

  @Override
  boolean isSecondChoice(int slot) {
    return false;
  }

  @Override
  void visitPartition(Partition partition, Visitor visitor) {
    visitor.visit(brokers.indexOf(partition.replicas().first()), partition);
  }
}
