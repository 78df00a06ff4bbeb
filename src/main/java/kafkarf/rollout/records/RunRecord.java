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
 * The stored record of one plan's runs. It has only what cannot be read from the cluster later.
 *
 * @param topics the topics as they were at the first run, where the plan does not already say so
 * @param settings a copy of the plan's part of the {@link Loans}, in case that file is lost
 * @param fallenNeighbours the partitions outside the plan that fell under min ISR during a run, and
 *     that block the next run's copies on their brokers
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
   * Picks the borrowed settings to copy into a plan's own record: the brokers' throttle rates, and
   * the settings of the plan's topics. Only the original and the written values are kept.
   */
  public static Map<SettingKey, SettingRecord> copyOf(
      Map<SettingKey, SettingRecord> owned, Predicate<String> isOwnTopic) {
    Map<SettingKey, SettingRecord> copy = new HashMap<>(owned);
    copy.keySet().removeIf(key -> !key.setting().isRate() && !isOwnTopic.test(key.owner()));
    copy.replaceAll((key, record) -> new SettingRecord(record.original(), record.written()));
    return copy;
  }

  /**
   * Whether this record may belong to the cluster with this id. An unknown id on either side
   * matches.
   */
  public boolean isFor(@Nullable String cluster) {
    return cluster == null || clusterId == null || clusterId.equals(cluster);
  }

  /** Returns a copy without the topic ids that runs have learned from the cluster. */
  public RunRecord withoutTopicIds() {
    Map<String, Plan.TopicStamp> stamps = new HashMap<>(topics);
    stamps.replaceAll(
        (name, stamp) -> new Plan.TopicStamp(null, stamp.minIsr(), stamp.minIsrInherited()));
    return new RunRecord(goal, limits, clusterId, stamps, settings, fallenNeighbours);
  }
}
