package kafkarf.plan.guard;

import java.util.function.ToIntFunction;
import kafkarf.message.Words;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Topic;
import org.jspecify.annotations.Nullable;

/**
 * Says when a topic's min ISR may be changed. The change wipes the eligible leader replicas (ELR)
 * of all its partitions. That strands a partition which is offline. On Kafka 4.4 it also leaves
 * each wiped broker in an index of the controller's: once the topic is deleted, that broker cannot
 * register after a crash.
 */
public final class MinIsrGuard {
  private MinIsrGuard() {}

  /** Why the topic's min ISR must not be changed now, whatever to; or null. */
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
   * The same for a lasting change to a value. Going up, that many have to be in sync everywhere;
   * or, where a rollback restores a min ISR that is above the factor, every replica.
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

  /** Why min ISR must not be changed, once a run has cleared the ELRs that it can. */
  public static @Nullable String obstacleAfterCleanup(Topic topic) {
    return obstacle(afterCleanup(topic));
  }

  public static Topic afterCleanup(Topic topic) {
    return topic.mapPartitions(p -> resubmittingClearsElr(topic, p) ? p.movedTo(p.replicas()) : p);
  }

  /**
   * The lowest that a topic's min ISR can be held at without weakening any partition: the highest
   * that is in effect on one, given their numbers of replicas.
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
   * Whether submitting a partition's present list again takes dropped replicas out of its ELR. The
   * controller then works the ELR out anew, and empties it if the ISR reaches min ISR. It caps that
   * by the list of partition 0, whichever partition it is changing.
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
