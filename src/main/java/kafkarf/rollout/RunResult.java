package kafkarf.rollout;

import java.util.SortedMap;
import kafkarf.model.PartitionId;
import kafkarf.model.SettingKey;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.state.WaitReason;
import kafkarf.rollout.status.Assessment;
import kafkarf.rollout.status.LeftoverSettings;
import kafkarf.rollout.status.Progress;
import kafkarf.rollout.status.UnplannedPartitions;
import org.jspecify.annotations.Nullable;

/**
 * How a run ended, and what it left unfinished.
 *
 * @param why why the run is incomplete; null if it is complete
 * @param ranToItsEnd whether the run went as far as it was told to, and was not cut short
 * @param skipped the partitions that were given up on, each with the reason
 * @param blocked the partitions that were still waiting for something, each with the reason
 * @param minIsrsSet how many lasting changes of min ISR are in force
 * @param minIsrLeft the topics whose lasting change of min ISR is not in force, each with the
 *     reason
 * @param borrowed the settings that are still to be put back
 * @param othersBorrow whether another plan still has settings to put back
 * @param leftInFlight a plan that nobody is running, for whose copies settings stay borrowed
 * @param standing the throttle rates that somebody else has set, and that stay in force
 * @param throttleNeeded the least throttle that the next run needs; null if this run's throttle
 *     will do
 * @param lastCheck the final assessment of the plan; null if the run had to end at once
 */
public record RunResult(
    RunOptions options,
    @Nullable StopReason why,
    boolean ranToItsEnd,
    Progress progress,
    SortedMap<PartitionId, WaitReason> skipped,
    SortedMap<PartitionId, WaitReason> blocked,
    int minIsrsSet,
    SortedMap<String, WaitReason> minIsrLeft,
    SortedMap<SettingKey, SettingRecord> borrowed,
    boolean othersBorrow,
    @Nullable String leftInFlight,
    SortedMap<SettingKey, String> standing,
    @Nullable Long throttleNeeded,
    LeftoverSettings leftovers,
    @Nullable Assessment lastCheck) {
  /**
   * Whether a run completed, stopped early or failed. Only COMPLETE means that everything was done
   * and put back. The names appear in JSON output.
   */
  public enum Outcome {
    COMPLETE,
    STOPPED,
    FAILED;

    public static Outcome of(@Nullable StopReason why) {
      return why == null ? COMPLETE : why.isFailure() ? FAILED : STOPPED;
    }
  }

  public Outcome outcome() {
    return Outcome.of(why);
  }

  /**
   * Returns a copy that is incomplete for the {@code other} reason, unless this result already has
   * a reason of its own.
   */
  public RunResult orShortBy(@Nullable StopReason other) {
    return new RunResult(
        options,
        why != null ? why : other,
        ranToItsEnd,
        progress,
        skipped,
        blocked,
        minIsrsSet,
        minIsrLeft,
        borrowed,
        othersBorrow,
        leftInFlight,
        standing,
        throttleNeeded,
        leftovers,
        lastCheck);
  }

  public boolean isComplete() {
    return why == null;
  }

  public UnplannedPartitions unplanned() {
    return lastCheck == null ? UnplannedPartitions.NONE : lastCheck.unplanned();
  }

  /**
   * Whether the borrowed settings are known to be the only ones still changed: no unexplained
   * setting was found, and no record is damaged.
   */
  public boolean knowsAllSettings() {
    return leftovers.isEmpty() && (lastCheck == null || !lastCheck.records().damaged());
  }

  /** Whether the run skipped a partition or a min ISR because somebody else has changed it. */
  public boolean metDrift() {
    return skipped.values().stream().anyMatch(why -> !why.is(WaitReason.Name.REFUSED))
        || minIsrLeft.values().stream().anyMatch(WaitReason::isDrift);
  }

  /**
   * Whether another run could get further. A partition or min ISR that somebody else has changed
   * does not count, since another run would skip it too.
   */
  public boolean hasWorkLeft() {
    boolean minIsrToSet =
        minIsrLeft.values().stream()
            .anyMatch(
                left ->
                    !left.isDrift()
                        && !(left.equals(WaitReason.MOVES_COME_FIRST) && !skipped.isEmpty()));
    return !ranToItsEnd
        || progress.waiting() > 0
        || !borrowed.isEmpty()
        || !blocked.isEmpty()
        || minIsrToSet;
  }
}
