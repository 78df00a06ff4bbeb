package kafkarf.app;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.Plan;
import kafkarf.model.SettingKey;
import kafkarf.plan.Proposal;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.state.Steering;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.status.Assessment;
import kafkarf.rollout.status.LeftoverSettings;
import org.jspecify.annotations.Nullable;

/**
 * What a command is about to do to the cluster, for the operator to approve.
 *
 * @param running whether another process is running the plan
 * @param needsConsent false if the command changes nothing
 * @param detail what only this kind of command has to show
 */
public record Preview(
    Plan plan,
    Preflight preflight,
    Assessment assessment,
    boolean running,
    boolean needsConsent,
    Detail detail) {
  public sealed interface Detail {}

  /**
   * The part of a preview that is particular to an execute, a rollback or a cancel.
   *
   * @param elects whether the run will end by electing new preferred leaders
   * @param planned the plan, if it was made just now and the operator has not seen it
   * @param later for a rollback, the plans that have since moved its partitions, the latest first
   */
  public record Moves(boolean elects, @Nullable Proposal planned, List<String> later)
      implements Detail {}

  /**
   * The part of a preview that is particular to a pause or an adjustment: the request, and the
   * limits before it.
   */
  public record Steer(Steering steering, Limits before) implements Detail {}

  /**
   * The part of a preview that is particular to a cleanup.
   *
   * @param writtenOff the borrowed rates that will not be put back, because their brokers are gone
   *     for good
   * @param inUse the throttle rates that cannot be reset yet, because a move in flight uses them
   * @param unattended the topics whose settings stay borrowed for copies in flight, of a plan that
   *     no process known here is running
   */
  public record Cleanup(
      List<LeftoverSettings.Reset> resets,
      List<SettingKey> writtenOff,
      List<SettingKey> inUse,
      Set<String> unattended)
      implements Detail {}

  /** The settings that earlier runs have left borrowed, and that this run would put back. */
  public SortedMap<SettingKey, SettingRecord> toPutBack() {
    SortedMap<SettingKey, SettingRecord> settings =
        preflight.seen().stillBorrowed(assessment.records().borrowed());
    settings
        .keySet()
        .removeIf(
            key ->
                key.setting().isRate() && preflight.options().goneBrokers().contains(key.broker()));
    return settings;
  }

  /** Why the command would not end with exit 0, as far as that is known already; or null. */
  public @Nullable StopReason foreseen() {
    if (detail instanceof Steer) {
      return null;
    }
    return Stream.of(preflight.obstacle(plan), assessment.shortfallAfterARun(), leftOut())
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  public @Nullable Proposal planned() {
    return detail instanceof Moves moves ? moves.planned() : null;
  }

  /**
   * Why the command would not do all that was asked even if it ran to its end, such as partitions
   * that its plan had to leave out; null if it would do everything.
   */
  @Nullable StopReason leftOut() {
    if (detail instanceof Cleanup cleanup && !cleanup.unattended().isEmpty()) {
      return StopReason.Name.STILL_MOVING.because(
          "settings stay borrowed for the copies of "
              + Words.some(cleanup.unattended())
              + " that are in flight");
    }
    Proposal planned = planned();
    return planned != null && planned.leavesSomeOut()
        ? StopReason.Name.LEFT_OUT.because(
            "part of what was asked for has to wait for partitions that cannot be changed now")
        : null;
  }

  /**
   * Removes from a plan's warnings the kinds that a preview works out again, from the cluster as it
   * is just before the run.
   */
  public static List<Notice> notRepeated(List<Notice> ofPlan) {
    List<Problem> previewed =
        List.of(
            Problem.WEAKER,
            Problem.WRITE_OUTAGE,
            Problem.UNCLEAN_ELECTION,
            Problem.GUARD_LIFTED,
            Problem.ELECTION_MISSING);
    return ofPlan.stream().filter(warning -> previewed.stream().noneMatch(warning::is)).toList();
  }
}
