package kafkarf.rollout.state;

import java.util.Map;
import kafkarf.model.PartitionId;

/**
 * The range of offsets in each partition's log on its leader, read just after the log sizes.
 * Together with the sizes, the offsets show how fast a partition is written to.
 *
 * @param at the time at which the sizes arrived
 */
public record LogOffsets(long at, Map<PartitionId, Range> ranges) {
  public static final LogOffsets NONE = new LogOffsets(0, Map.of());

  /**
   * The offsets of one log, from the first offset on the broker's own disk to the high watermark.
   */
  public record Range(long earliest, long latest) {}
}
