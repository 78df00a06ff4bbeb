package kafkarf.plan.guard;

import java.util.function.ToIntFunction;
import kafkarf.message.Words;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Topic;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether it is safe to change a topic's min ISR. The change wipes the eligible leader
 * replicas (ELR) of all the topic's partitions, which strands a partition that is offline. On Kafka
 * 4.4 it also leaves each wiped broker in an index of the controller's: once the topic is deleted,
 * that broker cannot register after a crash.
 */
public final class MinIsrGuard {
  private MinIsrGuard() {}

  /**
   * Says why the topic's min ISR must not be changed now, to any value; null if a change is safe.
   */
  public static @Nullable String obstacle(Topic topic) {
    for (Partition partition : topic.partitions()) {
      if (!partition.hasLeader()) {
        return topic.idOf(partition) + " has no leader";
      }
      if (!partition.elr().isEmpty()) {
        return "%s has %s in its ELR"
            .formatted(topic.idOf(partition), Words.brokers(partition.elr().toList()));
      }
      if (!partition.removing().isEmpty()
          && inSyncAfterMove(partition) < topic.settings().minIsr()) {
        return topic.idOf(partition) + " is about to drop replicas into its ELR";
      }
    }
    return null;
  }

  /**
   * Says why the topic's min ISR must not be set to this value for good; null if that is safe.
   * Beyond what {@link #obstacle} checks, a raise needs that many replicas in sync in every
   * partition. Where a rollback is {@code restoring} a min ISR that is above the replication
   * factor, all replicas in sync are enough.
   */
  public static @Nullable String obstacleTo(Topic topic, int minIsr, boolean restoring) {
    String unsafe = obstacle(topic);
    if (unsafe != null || minIsr <= topic.settings().assumedMinIsr()) {
      return unsafe;
    }
    return topic.partitions().stream()
        .filter(
            p -> p.inSync().size() < (restoring ? Math.min(minIsr, p.replicas().size()) : minIsr))
        .findFirst()
        .map(p -> tooFewInSync(topic.idOf(p)))
        .orElse(null);
  }

  /**
   * Says why the topic's min ISR must not be changed even after a run has cleared the ELRs that it
   * can; null if a change is safe then.
   */
  public static @Nullable String obstacleAfterCleanup(Topic topic) {
    return obstacle(afterCleanup(topic));
  }

  /** The topic as it will be once a run has cleared the ELRs that it can. */
  public static Topic afterCleanup(Topic topic) {
    return topic.mapPartitions(p -> resubmittingClearsElr(topic, p) ? p.movedTo(p.replicas()) : p);
  }

  /**
   * The lowest value that a topic's min ISR can be held at (temporarily lowered to) without
   * weakening any partition. That is the highest min ISR in effect on any partition, as Kafka caps
   * it at the number of replicas. With min ISR 3 and two replicas everywhere, the result is 2.
   */
  public static int lowestHarmlessHold(Topic topic, ToIntFunction<Partition> replicas) {
    return topic
        .settings()
        .effectiveMinIsr(topic.partitions().stream().mapToInt(replicas).max().orElseThrow());
  }

  /** How many replicas will be in sync at the moment that the move in flight completes. */
  public static int inSyncAfterMove(Partition partition) {
    return partition.target().countIn(partition.isr().plus(partition.adding()));
  }

  /**
   * Whether submitting a partition's present replica list again takes dropped replicas out of its
   * ELR. The controller then works the ELR out anew, and empties it if the ISR reaches min ISR. The
   * controller caps that min ISR at the number of replicas of partition 0, whichever partition it
   * is changing.
   */
  public static boolean resubmittingClearsElr(Topic topic, Partition partition) {
    return !partition.moving()
        && !partition.droppedInElr().isEmpty()
        && partition.inSync().size()
            >= topic.settings().effectiveMinIsr(topic.partitions().get(0).replicas().size());
  }

  public static String tooFewInSync(PartitionId id) {
    return id + " has too few replicas in sync";
  }
}
