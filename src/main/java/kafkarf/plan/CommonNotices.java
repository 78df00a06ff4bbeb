package kafkarf.plan;

import java.util.List;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.Broker;
import kafkarf.model.PartitionId;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.Violation;

/** The notices that more than one of plan, audit and the preview of a run can give. */
public final class CommonNotices {
  /**
   * The most replicas that one broker should hold, by guidance from the ZooKeeper era. KRaft
   * clusters can hold more.
   */
  public static final int REPLICAS_PER_BROKER = 4000;

  private CommonNotices() {}

  /**
   * The warning that the operator has overridden a guard. One warning covers all the guard's
   * violations.
   */
  public static Notice guardLifted(Guard guard, List<Violation> cases) {
    return Problem.GUARD_LIFTED.notice(
        "The %s guard is overridden: %s.".formatted(guard.id(), Violation.first(cases)));
  }

  public static Notice failedDirs(Broker broker) {
    return Problem.LOG_DIR_FAILED.notice(
        "Broker %s has a failed log directory, and its replicas there are offline: %s."
            .formatted(broker.id(), Words.some(broker.failedDirs())),
        "Mend the disk, and restart the broker.");
  }

  /**
   * The warning that these topics will have no more replicas than their min ISR, so that one
   * restart stops acks=all writes.
   */
  public static Notice noneToSpare(List<String> topics) {
    return Problem.MIN_ISR_AT_RF.notice(
        "The replication factor will not exceed min.insync.replicas, so one restart stops acks=all writes: %s."
            .formatted(Words.some(topics)));
  }

  public static Notice minIsrUnknown(List<String> topics) {
    return Problem.MIN_ISR_UNKNOWN.notice(
        "The input does not show min.insync.replicas for %s, so it is unknown whether acks=all writes go on."
            .formatted(Words.some(topics)),
        "--min-isr N supplies it. A run reads the real value before it moves anything.");
  }

  public static Notice possiblyMoving(List<PartitionId> partitions) {
    return Problem.POSSIBLY_MOVING.notice(
        ("%s may be in a move that the input does not show, since a live replica is out of sync."
                + " A rollback that is planned from this input would then be wrong.")
            .formatted(Words.some(partitions)),
        "Look with kafka-reassign-partitions.sh --list before you change the topic or delete a"
            + " throttle.");
  }
}
