package kafkarf.rollout.state;

import java.util.Map;
import kafkarf.model.PartitionId;

/**
 * The offsets that the leaders' logs spanned, just after their sizes were read.
 *
 * @param at when the sizes came
 */
public record LogOffsets(long at, Map<PartitionId, Range> ranges) {
  public static final LogOffsets NONE = new LogOffsets(0, Map.of());

  /** From the first offset on the broker's own disk to the high watermark. */
  public record Range(long earliest, long latest) {}
}
