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
 * What a command is about to do.
 *
 * @param running whether another process is running the plan
 * @param needsConsent false if it changes nothing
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
   * Of an execute, a rollback or a cancel, which may end by electing new preferred leaders.
   *
   * @param planned the plan, if it was made just now and the operator has not seen it
   * @param later for a rollback, the plans that have since moved its partitions, the latest first
   */
  public record Moves(boolean elects, @Nullable Proposal planned, List<String> later)
      implements Detail {}

  /** Of a pause or an adjustment. */
  public record Steer(Steering steering, Limits before) implements Detail {}

  /**
   * Of a cleanup.
   *
   * @param writtenOff the settings of brokers that are gone for good
   * @param inUse the rates that have to wait for somebody's move
   * @param unattended the topics whose settings have to wait for the copies of a run that has no
   *     runner here
   */
  public record Cleanup(
      List<LeftoverSettings.Reset> resets,
      List<SettingKey> writtenOff,
      List<SettingKey> inUse,
      Set<String> unattended)
      implements Detail {}

  /** The settings that earlier runs have left borrowed, and that this one would put back. */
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
    StopReason obstacle = preflight.obstacle(plan);
    return detail instanceof Steer
        ? null
        : Stream.of(obstacle, assessment.shortfallAfterARun(), leftOut())
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
  }

  public @Nullable Proposal planned() {
    return detail instanceof Moves moves ? moves.planned() : null;
  }

  /** Why not even a complete run gives all that was asked for; or null. */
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
   * A plan's warnings without those that a preview works out for itself, from the cluster as it is
   * just before the run.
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
