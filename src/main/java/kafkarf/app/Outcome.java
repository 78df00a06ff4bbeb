package kafkarf.app;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kafkarf.plan.WrongLeader;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.state.StopReason;
import org.jspecify.annotations.Nullable;

/**
 * The result of a command that changes a cluster.
 *
 * @param why why the command fell short; null if it exits with 0
 * @param run the result of the command's run; null if it made no run of its own
 * @param wrongLeaders the partitions that are led by another broker than was asked for
 * @param steered for a pause or an adjustment, what it achieved; else null
 */
public record Outcome(
    Preview preview,
    @Nullable StopReason why,
    @Nullable RunResult run,
    List<WrongLeader> wrongLeaders,
    Adjusting.@Nullable Effect steered,
    Emptied emptied) {
  /**
   * The live brokers that {@code --replace-brokers} has left with no replica. The operator is told,
   * because any later plan would fill them again.
   *
   * @param cordons whether this Kafka version can cordon brokers, which keeps them empty
   */
  public record Emptied(List<Integer> brokers, boolean cordons) {
    static final Emptied NONE = new Emptied(List.of(), false);
  }

  Outcome(
      Preview preview,
      @Nullable StopReason why,
      @Nullable RunResult run,
      List<WrongLeader> wrongLeaders,
      Adjusting.@Nullable Effect steered) {
    this(preview, why, run, wrongLeaders, steered, Emptied.NONE);
  }

  static Outcome of(Preview preview, RunResult run, List<WrongLeader> wrongLeaders) {
    return new Outcome(preview, run.why(), run, wrongLeaders, null);
  }

  Outcome with(Emptied brokers) {
    return new Outcome(preview, why, run, wrongLeaders, steered, brokers);
  }

  /**
   * Whether apply may go on to make another plan for what the request still lacks. It may if this
   * run did all that its own plan could.
   */
  public boolean leavesRoomForAnotherPlan() {
    return run != null
        && (why == null
            || Set.of(
                    StopReason.Name.SKIPPED,
                    StopReason.Name.UNPLANNED,
                    StopReason.Name.WRONG_LEADERS,
                    StopReason.Name.MIN_ISR_LEFT,
                    StopReason.Name.TOPICS_UNDONE)
                .contains(why.name()));
  }

  /**
   * The topics whose min ISR the run found temporarily lowered, or was permitted to lower
   * temporarily, each with the lowest value.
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

  /** Whether the command was carried out. False after a dry run, or if the operator said no. */
  public boolean wentAhead() {
    return run != null || steered != null;
  }
}
