package kafkarf.plan.placement;

import java.util.List;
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

  /** Partition p has the slots from start[p] up to start[p + 1], free from firstFree[p]. */
  final int[] start;

  final int[] firstFree;
  final int[] broker;
  final int[] partitionOf;

  /**
   * Lays out the slots of the partitions to place. {@code slotsFor} gives a partition's number of
   * slots from the length of its new replica list.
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

  /** Whether broker {@code to} may take over this free slot, whatever that costs. */
  abstract boolean canMove(int slot, int to);

  /** Whether the broker has a slot of the partition today, so that it costs nothing there. */
  abstract boolean existed(int p, int b);

  /**
   * The set of brokers that may take over this slot and have no slot of its partition today, so
   * that the move has a cost. The next call overwrites the result.
   */
  abstract long[] newTargets(int slot);

  /**
   * The ids of the brokers that a slot of partition p might move back to. If one of the brokers
   * that have a slot of the partition today has lost it, these are all those brokers; otherwise
   * there are none.
   */
  abstract Replicas mayReturn(int p);

  /** Whether another slot that can make the same move would be a better choice. */
  abstract boolean isSecondChoice(int slot);

  /** Visits the present slots of a partition that is not being placed. */
  abstract void visitPartition(Partition partition, Visitor visitor);

  final boolean isFree(int slot) {
    return slot >= firstFree[partitionOf[slot]];
  }

  final boolean hasFreeSlot(int t) {
    for (int p = firstOfTopic[t]; p < firstOfTopic[t + 1]; p++) {
      if (firstFree[p] < start[p + 1]) {
        return true;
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
