package kafkarf.rollout;

import java.util.List;
import java.util.SortedMap;
import kafkarf.model.PartitionId;
import kafkarf.model.SettingKey;
import kafkarf.rollout.records.Loan;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.state.WaitReason;
import kafkarf.rollout.status.LeftoverSettings;
import kafkarf.rollout.status.Progress;
import kafkarf.rollout.status.UnplannedPartitions;
import org.jspecify.annotations.Nullable;

/**
 * How a run ended.
 *
 * @param why null if it is complete
 * @param ranItsCourse whether it went as far as it was told to, and was not cut short
 * @param skipped the partitions that were given up on, each with the reason
 * @param held the partitions that were still being held back or were stalled, each with the reason
 * @param minIsrsSet how many lasting changes of min ISR are in force
 * @param minIsrLeft the topics of the others, each with the reason
 * @param borrowed the settings that are still to be put back
 * @param standing the rates that somebody else has set, and that stay in force
 * @param throttleNeeded what the next run needs in place of this one's throttle; null if that will
 *     do
 * @param unelected the partitions that have a new preferred leader which does not lead yet
 * @param leftovers looked for only if it {@link #hasLastWord}
 */
public record RunResult(
    Outcome outcome,
    @Nullable StopReason why,
    boolean ranItsCourse,
    Progress progress,
    SortedMap<PartitionId, WaitReason> skipped,
    SortedMap<PartitionId, WaitReason> held,
    int minIsrsSet,
    SortedMap<String, WaitReason> minIsrLeft,
    SortedMap<SettingKey, Loan> borrowed,
    SortedMap<SettingKey, String> standing,
    @Nullable Long throttleNeeded,
    List<PartitionId> unelected,
    UnplannedPartitions unplanned,
    @Nullable String leftInFlight,
    LeftoverSettings leftovers) {
  /** Only COMPLETE means that everything was done and put back. The names appear in JSON output. */
  public enum Outcome {
    COMPLETE,
    STOPPED,
    FAILED
  }

  public boolean isComplete() {
    return outcome == Outcome.COMPLETE;
  }

  /** False if it was cut short, and so has to end at once, perhaps with no cluster to ask. */
  public boolean hasLastWord() {
    return ranItsCourse || isComplete();
  }

  /** The same, if it is not complete already; else one that has stopped short for a reason. */
  public RunResult shortOf(StopReason reason) {
    return !isComplete()
        ? this
        : new RunResult(
            Outcome.STOPPED,
            reason,
            ranItsCourse,
            progress,
            skipped,
            held,
            minIsrsSet,
            minIsrLeft,
            borrowed,
            standing,
            throttleNeeded,
            unelected,
            unplanned,
            leftInFlight,
            leftovers);
  }

  public RunResult with(LeftoverSettings found) {
    return new RunResult(
        outcome,
        why,
        ranItsCourse,
        progress,
        skipped,
        held,
        minIsrsSet,
        minIsrLeft,
        borrowed,
        standing,
        throttleNeeded,
        unelected,
        unplanned,
        leftInFlight,
        found);
  }
}
