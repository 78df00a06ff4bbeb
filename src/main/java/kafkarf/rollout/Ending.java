package kafkarf.rollout;

import java.util.List;
import java.util.SortedMap;
import kafkarf.model.Loan;
import kafkarf.model.PartitionId;
import kafkarf.model.SettingKey;

/**
 * How a run ended.
 *
 * @param ranItsCourse whether it went as far as it was told to, and was not cut short
 * @param skipped the partitions that were given up on, each with the reason
 * @param held the partitions that were still being held back or were stalled, each with the reason
 * @param borrowed the settings that are still to be put back
 * @param unelected the partitions that have a new preferred leader which does not lead yet
 */
public record Ending(
    Result result,
    String why,
    boolean ranItsCourse,
    Progress progress,
    SortedMap<PartitionId, String> skipped,
    SortedMap<PartitionId, String> held,
    SortedMap<SettingKey, Loan> borrowed,
    List<PartitionId> unelected,
    Unplanned unplanned) {
  /** Only COMPLETE means that everything was done and put back. */
  public enum Result {
    COMPLETE,
    STOPPED,
    FAILED
  }
}
