package kafkarf.plan.placement;

import java.util.Arrays;
import kafkarf.model.Partition;

/**
 * Which broker is to lead each partition, and the handovers that are open. A <em>handover</em>
 * gives a partition to another of its candidates. It costs 1 if it takes the partition from its
 * home, -1 if it brings it back, and else 0; so the costs add up to the number of partitions
 * changed.
 *
 * <p>A handover is named by the candidate's place in the {@link ReplicaSlots#ordered} lists. Those
 * between the same two brokers at the same cost form a linked list.
 */
final class LeaderChoices {
  static final int NONE = -1;
  static final int LEAST_COST = -1;
  static final int MOST_COST = 1;
  private static final int DOWN = 8;
  private static final int EXCLUDED = 1;
  private static final int COSTS = MOST_COST - LEAST_COST + 1;

  private final ReplicaSlots slots;
  private final int[] lists;
  private final boolean[] candidate;

  /** The broker that partition p counts as unchanged with, or {@link #NONE}. */
  private final int[] home;

  /** The place of partition p's leader. */
  private final int[] leader;

  private final int[][] heads;
  private final int[] next;
  private final int[] previous;

  /**
   * By broker: how badly it would do as a leader. From the worst: down, demoted, outside the
   * leaders' racks, excluded.
   */
  private final int[] unfit;

  /**
   * A partition whose preferred leader is replaced or may not lead has to choose, and where leaders
   * are balanced all may. Each starts at home, if it has one.
   */
  LeaderChoices(ReplicaSlots slots, int[] lists) {
    this.slots = slots;
    this.lists = lists;
    candidate = new boolean[lists.length];
    home = new int[slots.partitions.length];
    leader = Arrays.copyOf(slots.start, home.length);
    heads = new int[slots.brokers.size()][];
    next = new int[lists.length];
    previous = new int[lists.length];
    unfit =
        slots.brokers.all().stream()
            .mapToInt(
                b ->
                    (b.up() ? 0 : DOWN)
                        + 2 * slots.rules.leaders().objection(b, slots.brokers.racks())
                        + (slots.rules.wants(b.id()) ? 0 : EXCLUDED))
            .toArray();
    for (int p = 0; p < home.length; p++) {
      open(p, slots.rules.balanceLeaders());
    }
  }

  private void open(int p, boolean balanced) {
    Partition partition = slots.partitions[p];
    int first = lists[slots.start[p]];
    boolean stays =
        balanced
            ? slots.brokers.idAt(first) == partition.replicas().first()
            : slots.staying[p].contains(partition.replicas().first());
    // One that is down or excluded may keep its place. It only gains none.
    int kept = stays ? unfit[first] & ~(DOWN | EXCLUDED) : Integer.MAX_VALUE;
    int best = kept;
    for (int s = slots.start[p]; s < slots.start[p + 1]; s++) {
      best = Math.min(best, unfit[lists[s]]);
    }
    if (kept == best && (!balanced || best > 0)) {
      return;
    }
    // Where the preferred leader has to change anyway, the one that leads today saves an election.
    int usual = kept == best ? first : balanced ? NONE : slots.brokers.indexOf(partition.leader());
    home[p] = NONE;
    for (int s = slots.start[p + 1] - 1; s >= slots.start[p]; s--) {
      candidate[s] = unfit[lists[s]] == best || (kept == best && lists[s] == first);
      if (candidate[s] && home[p] == NONE) {
        leader[p] = s;
        home[p] = lists[s] == usual ? usual : NONE;
      }
    }
    link(p);
  }

  int leaderOf(int p) {
    return lists[leader[p]];
  }

  /** False if the broker has never had a partition to hand over. */
  boolean canGive(int from) {
    return heads[from] != null;
  }

  /** A handover of exactly this cost, or {@link #NONE}. */
  int find(int from, int to, int cost) {
    return cost < LEAST_COST || cost > MOST_COST
        ? NONE
        : heads[from][to * COSTS + cost - LEAST_COST];
  }

  void take(int handover) {
    int p = slots.partitionOf[handover];
    for (int s = slots.start[p]; s < slots.start[p + 1]; s++) {
      if (candidate[s] && s != leader[p]) {
        if (previous[s] == NONE) {
          heads[leaderOf(p)][headOf(p, s)] = next[s];
        } else {
          next[previous[s]] = next[s];
        }
        if (next[s] != NONE) {
          previous[next[s]] = previous[s];
        }
      }
    }
    leader[p] = handover;
    link(p);
  }

  private void link(int p) {
    int from = leaderOf(p);
    if (heads[from] == null) {
      heads[from] = new int[heads.length * COSTS];
      Arrays.fill(heads[from], NONE);
    }
    for (int s = slots.start[p]; s < slots.start[p + 1]; s++) {
      if (candidate[s] && s != leader[p]) {
        previous[s] = NONE;
        next[s] = heads[from][headOf(p, s)];
        if (next[s] != NONE) {
          previous[next[s]] = s;
        }
        heads[from][headOf(p, s)] = s;
      }
    }
  }

  private int headOf(int p, int s) {
    int cost = (leaderOf(p) == home[p] ? 1 : 0) - (lists[s] == home[p] ? 1 : 0);
    return lists[s] * COSTS + cost - LEAST_COST;
  }

  /** Puts each leader first in its list. Nothing can be handed over afterwards. */
  void putFirst() {
    for (int p = 0; p < leader.length; p++) {
      ReplicaSlots.promote(lists, leader[p], slots.start[p]);
    }
  }
}
