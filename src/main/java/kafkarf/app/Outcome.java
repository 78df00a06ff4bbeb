package kafkarf.app;

import java.util.List;
import kafkarf.model.PartitionId;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.state.StopReason;
import org.jspecify.annotations.Nullable;

/**
 * What came of a command.
 *
 * @param why null for exit 0
 * @param run null if it made no run of its own
 * @param unelected the partitions whose new preferred leader still does not lead
 * @param steered for a pause or an adjustment, what it achieved
 */
public record Outcome(
    Preview preview,
    @Nullable StopReason why,
    @Nullable RunResult run,
    List<PartitionId> unelected,
    Adjusting.@Nullable Effect steered) {
  static Outcome of(Preview preview, RunResult run, List<PartitionId> unelected) {
    return new Outcome(preview, run.why(), run, unelected, null);
  }

  /** False after a dry run, or if the operator said no. */
  public boolean wentAhead() {
    return run != null || steered != null;
  }
}
