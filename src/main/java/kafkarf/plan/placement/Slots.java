package kafkarf.plan.placement;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import kafkarf.model.Brokers;
import kafkarf.model.Partition;
import kafkarf.model.Replicas;

/**
 * The working state of placement. A slot is a place that one broker fills: one replica of a
 * partition, or its preferred leadership. A slot is <em>free</em> if placement may still choose its
 * broker, and a {@link SlotLeveller} evens out the brokers' numbers of slots. Brokers are named by
 * their index in {@link Brokers}.
 *
 * <p>The slots of all partitions lie end to end in one array. In this package, {@code t} is the
 * index of a topic, {@code p} of a partition, {@code s} of a slot and {@code b} of a broker.
 */
abstract class Slots {
  static final int EMPTY = -1;

  final Brokers brokers;
  final List<TopicTargets> topics;
  final int words;
  final Partition[] partitions;

  /** Topic t has the partitions from firstOfTopic[t] up to firstOfTopic[t + 1]. */
  final int[] firstOfTopic;

  /**
   * Where each partition's slots (its replicas, or its preferred leader) lie in the arrays: from
   * start[p] up to start[p + 1]. Placement may choose the brokers of the slots from firstFree[p]
   * on.
   */
  final int[] start;

  final int[] firstFree;
  final int[] broker;
  final int[] partitionOf;

  /**
   * Allocates the slots, one for each replica or preferred leader, of the partitions to place.
   * {@code slotsFor} gives a partition's number of slots from the length of its new replica list.
   */
  Slots(Brokers brokers, List<TopicTargets> topics, IntUnaryOperator slotsFor) {
    this.brokers = brokers;
    this.topics = topics;
    words = BrokerBits.words(brokers.size());
    firstOfTopic = new int[topics.size() + 1];
    for (int t = 0; t < topics.size(); t++) {
      firstOfTopic[t + 1] = firstOfTopic[t] + topics.get(t).partitions().size();
    }
    partitions = new Partition[firstOfTopic[topics.size()]];
    start = new int[partitions.length + 1];
    for (int t = 0; t < topics.size(); t++) {
      layOut(topics.get(t), firstOfTopic[t], slotsFor);
    }
    firstFree = new int[partitions.length];
    broker = new int[start[partitions.length]];
    partitionOf = new int[broker.length];
  }

  private void layOut(TopicTargets topic, int first, IntUnaryOperator slotsFor) {
    for (int i = 0; i < topic.partitions().size(); i++) {
      partitions[first + i] = topic.partitions().get(i);
      start[first + i + 1] = start[first + i] + slotsFor.applyAsInt(topic.sizes().get(i));
    }
  }

  /**
   * Whether broker {@code to} may take over this replica or leadership, even if that costs a copy
   * or a change of leader.
   */
  abstract boolean canMove(int slot, int to);

  /**
   * Whether broker b holds this partition's replica or leadership today and may keep it, so that
   * placing it there costs no copy or change of leader.
   */
  abstract boolean existed(int p, int b);

  /**
   * The bit set of the brokers that may take over this replica or leadership at the cost of a copy
   * or a change of leader, because they do not hold it today. The next call overwrites the result.
   */
  abstract long[] newTargets(int slot);

  /**
   * The ids of the brokers to which a replica or the leadership of partition p might move back,
   * which saves a copy or a change of leader. If placement has taken one from a broker that holds
   * it today, these are all of today's holders that may stay; otherwise there are none.
   */
  abstract Replicas mayReturn(int p);

  /**
   * Whether this replica or leadership should move only if no other can make the same move between
   * brokers. In a rebalance, for example, moving a leader's replica stalls its producers.
   */
  abstract boolean isSecondChoice(int slot);

  /**
   * Visits the current replicas, or the current preferred leader, of a partition that placement
   * leaves alone, so that they count in the brokers' loads.
   */
  abstract void visitPartition(Partition partition, Visitor visitor);

  final boolean isFree(int slot) {
    return slot >= firstFree[partitionOf[slot]];
  }

  /**
   * Whether one of the brokers that pass the test has a replica or leadership of topic t that may
   * still move.
   */
  final boolean hasFreeSlotOn(int t, IntPredicate brokerTest) {
    for (int p = firstOfTopic[t]; p < firstOfTopic[t + 1]; p++) {
      for (int s = firstFree[p]; s < start[p + 1]; s++) {
        if (brokerTest.test(broker[s])) {
          return true;
        }
      }
    }
    return false;
  }

  /** A callback that gets the broker and the partition of each slot that is visited. */
  interface Visitor {
    void visit(int broker, Partition partition);
  }

  /** Visits each replica or leadership (slot) of a topic that has been given a broker so far. */
  final void visitTopic(int t, Visitor visitor) {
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
}
