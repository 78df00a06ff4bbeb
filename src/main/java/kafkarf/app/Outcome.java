package kafkarf.app;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

  /**
   * Whether the run did all that its plan could, so that another plan may do what the request still
   * lacks.
   */
  public boolean leavesRoomForAnotherPlan() {
    return run != null
        && (why == null
            || Set.of(
                    StopReason.Name.SKIPPED,
                    StopReason.Name.UNPLANNED,
                    StopReason.Name.MIN_ISR_LEFT,
                    StopReason.Name.TOPICS_UNDONE)
                .contains(why.name()));
  }

  /**
   * The topics whose min ISR the run found held, or was permitted to hold, each with the lowest
   * value.
   */
  public Map<String, Integer> holds() {
    Map<String, Integer> holds = new HashMap<>(preview.preflight().holds());
    preview
        .preflight()
        .baseline()
        .holdsFound()
        .forEach((topic, value) -> holds.merge(topic, value, Math::min));
    return holds;
  }

  /** False after a dry run, or if the operator said no. */
  public boolean wentAhead() {
    return run != null || steered != null;
  }
}
