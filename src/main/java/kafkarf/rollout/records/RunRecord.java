package kafkarf.rollout.records;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.SettingKey;
import org.jspecify.annotations.Nullable;

/**
 * What is kept of one plan's runs: only what the cluster cannot tell later.
 *
 * @param topics the topics as they were when first run, where the plan does not already say so
 * @param settings a copy of the plan's part of the {@link Loans}, in case that is lost
 * @param fallenNeighbours the partitions outside the plan that fell under min ISR during a run, and
 *     hold back the next
 */
public record RunRecord(
    PlanGoal goal,
    Limits limits,
    @Nullable String clusterId,
    Map<String, Plan.TopicStamp> topics,
    Map<SettingKey, SettingRecord> settings,
    Set<PartitionId> fallenNeighbours) {

  public RunRecord {
    topics = Map.copyOf(topics);
    settings = Map.copyOf(settings);
    fallenNeighbours = Set.copyOf(fallenNeighbours);
  }

  /**
   * What a plan's own record keeps of the settings that it has to put back: the rates, and its
   * topics'.
   */
  public static Map<SettingKey, SettingRecord> copyOf(
      Map<SettingKey, SettingRecord> owned, Predicate<String> isOwnTopic) {
    Map<SettingKey, SettingRecord> copy = new HashMap<>(owned);
    copy.keySet().removeIf(key -> !key.setting().isRate() && !isOwnTopic.test(key.owner()));
    copy.replaceAll((key, record) -> new SettingRecord(record.original(), record.written()));
    return copy;
  }

  /** Whether it can be of this cluster. */
  public boolean isFor(@Nullable String cluster) {
    return cluster == null || clusterId == null || clusterId.equals(cluster);
  }

  /** The same without the topic ids that it has learned. */
  public RunRecord withoutTopicIds() {
    Map<String, Plan.TopicStamp> stamps = new HashMap<>(topics);
    stamps.replaceAll(
        (name, stamp) -> new Plan.TopicStamp(null, stamp.minIsr(), stamp.minIsrInherited()));
    return new RunRecord(goal, limits, clusterId, stamps, settings, fallenNeighbours);
  }
}
