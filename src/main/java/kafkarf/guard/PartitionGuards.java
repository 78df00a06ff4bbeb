package kafkarf.guard;

import static kafkarf.model.Words.count;

import java.util.List;
import kafkarf.model.Guard;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import kafkarf.model.Violation;

/** The guards that judge a change to one partition. */
public final class PartitionGuards {
  private PartitionGuards() {}

  /** Adds what is wrong with giving the partition this replica list. */
  public static void checkMove(
      Topic topic, Partition partition, Replicas target, List<Violation> found) {
    if (topic.settings().managedPlacement()) {
      found.add(
          violation(
              Guard.MANAGED_PLACEMENT,
              topic,
              partition,
              "is in a topic with observers or placement constraints"));
    }
    int minIsr = topic.settings().assumedMinIsr();
    int added = target.size() - target.countIn(partition.replicas());
    int inSync = target.countIn(partition.inSync()) + (partition.hasLeader() ? added : 0);
    if (inSync == 0) {
      found.add(
          violation(
              Guard.NO_IN_SYNC_REPLICA,
              topic,
              partition,
              "would have no in-sync replica on " + target));
    } else if (target.size() < partition.replicas().size() && inSync < minIsr) {
      String left = target.size() < minIsr ? count(target.size(), "replica") : inSync + " in sync";
      found.add(
          violation(
              Guard.BELOW_MIN_ISR,
              topic,
              partition,
              "would be left with " + left + ", but min.insync.replicas is " + minIsr));
    }
    if (added > 0 && stopsWrites(topic, partition)) {
      found.add(
          violation(
              Guard.WRITE_OUTAGE,
              topic,
              partition,
              "has "
                  + count(partition.replicas().size(), "replica")
                  + " and min.insync.replicas "
                  + minIsr
                  + ", so acks=all writes would fail, and consumers see nothing new, until a new"
                  + " replica catches up"));
    }
  }

  /**
   * Kafka caps min ISR at the length of the replica list. Submitting a copy lengthens the list at
   * once, so a partition that relied on the cap refuses writes until the copy is in sync.
   */
  private static boolean stopsWrites(Topic topic, Partition partition) {
    return partition.replicas().size() < topic.settings().assumedMinIsr()
        && topic.acceptsAcksAll(partition);
  }

  /**
   * Adds what is wrong with cancelling the move in flight, which drops even the added replicas that
   * have caught up.
   */
  public static void checkCancel(Topic topic, Partition partition, List<Violation> found) {
    Replicas source = partition.source();
    int inSync = source.countIn(partition.inSync());
    if (inSync == 0) {
      // The controller would refuse, or where unclean elections are allowed lose data.
      found.add(
          violation(
              Guard.NO_IN_SYNC_REPLICA,
              topic,
              partition,
              "has none of its old replicas "
                  + source
                  + " in sync, so its move cannot be cancelled safely"));
    } else if (inSync < partition.inSync().size()
        && inSync < topic.settings().effectiveMinIsr(source.size())) {
      found.add(
          violation(
              Guard.BELOW_MIN_ISR,
              topic,
              partition,
              "would be left with "
                  + inSync
                  + " in sync by a cancel, but min.insync.replicas is "
                  + topic.settings().assumedMinIsr()));
    }
  }

  /** Describes a move in flight that is not part of the change being judged. */
  public static Violation foreignMove(PartitionId id, Replicas target) {
    return new Violation(
        Guard.OTHER_REASSIGNMENTS,
        id.toString(),
        "is being reassigned to " + target + " by somebody else");
  }

  private static Violation violation(Guard guard, Topic topic, Partition partition, String detail) {
    return new Violation(guard, topic.idOf(partition).toString(), detail);
  }
}
