package kafkarf.rollout.state;

import java.util.List;
import kafkarf.message.Reason;
import kafkarf.model.PartitionId;
import org.jspecify.annotations.Nullable;

/**
 * Something for the operator to know. The message follows the names of the partitions, if there are
 * any.
 */
public record Event(Kind kind, List<PartitionId> partitions, @Nullable Reason message) {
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

  public static Event of(Kind kind, @Nullable Reason message) {
    return new Event(kind, List.of(), message);
  }
}
