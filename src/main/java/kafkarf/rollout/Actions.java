package kafkarf.rollout;

import java.util.List;
import java.util.Map;
import java.util.Set;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.RunRecord;
import kafkarf.model.SettingChange;
import org.jspecify.annotations.Nullable;

/**
 * What to do next, in this order.
 *
 * @param record to be forced to disk before anything else; null if it has not changed
 * @param starts to be submitted only if every one of the changes was confirmed
 * @param pause milliseconds until the next look
 * @param ending null while the run goes on
 */
public record Actions(
    @Nullable RunRecord record,
    List<SettingChange> changes,
    Set<PartitionId> cancels,
    Map<PartitionId, Replicas> starts,
    List<Event> events,
    long pause,
    @Nullable Ending ending) {}
