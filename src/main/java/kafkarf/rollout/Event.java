package kafkarf.rollout;

import java.util.List;
import kafkarf.model.PartitionId;

/**
 * Something for the operator to know. The message follows the names of the partitions, if there are
 * any.
 */
public record Event(Kind kind, List<PartitionId> partitions, String message) {
  /** The names appear in JSON output. */
  public enum Kind {
    STARTED,
    FINISHED,
    CANCELLED,
    HELD,
    STALLED,
    SKIPPED,
    STAGE,
    SETTING,
    NOTICE
  }

  public static Event of(Kind kind, String message) {
    return new Event(kind, List.of(), message);
  }
}
