package kafkarf.plan.placement;

import java.util.Arrays;
import java.util.Set;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.Replicas;

/**
 * One slot for each partition, with the broker that is to be its preferred leader. The slot is free
 * if several replicas of the final list would do equally well. Taking a partition from its
 * <em>home</em> costs 1, so the costs add up to the number of preferred leaders changed.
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

  /** By broker. */
  private final int[] unfit;

  /** By place in the lists. */
  private final boolean[] candidate;

  /** The broker that partition p counts as unchanged with, or {@link #EMPTY}. */
  private final int[] home;

  private final int[] total;
  private final long[] scratch;

  /** {@code lists} are the {@link ReplicaSlots#ordered} ones. */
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
   * A partition has to choose if its preferred leader is replaced or may not lead, or leaves the
   * lead to one that may not. Where leaders are balanced, all may. Each starts at home, if it can.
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
    // One that is excluded may keep its place. It only gains none.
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
    // Where the preferred leader has to change anyway, the one that leads today saves an election.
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

  /** A failover elects the first replica in sync, so those that may not lead go to the end. */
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
