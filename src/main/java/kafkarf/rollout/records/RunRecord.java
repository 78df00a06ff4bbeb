package kafkarf.rollout.records;

import static java.util.stream.Collectors.toSet;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import kafkarf.model.Plan;
import kafkarf.model.SettingKey;
import org.jspecify.annotations.Nullable;

/**
 * What is kept of one plan's runs: only what the cluster cannot tell later.
 *
 * @param topics the topics as they were when first run, where the plan does not already say so
 * @param settings a copy of the plan's part of the {@link ClusterRecord}, in case that is lost
 * @param undone the topics that were rolled back by name
 */
public record RunRecord(
    Set<Mark> marks,
    Limits limits,
    @Nullable String clusterId,
    Map<String, Plan.TopicStamp> topics,
    Map<SettingKey, SettingRecord> settings,
    Set<String> undone) {
  /** What has happened to the plan. */
  public enum Mark {
    /** The last run to move partitions was a rollback. */
    ROLLING_BACK,
    /** It got every partition back. */
    ROLLBACK_FINISHED,
    /** The last run got the whole plan to its target, and put every setting back. */
    FINISHED,
    /** The last run was a cancel. */
    CANCELLED,
    /** Something ran it without leaving a record, and may have left settings behind. */
    AFTER_UNRECORDED_RUN;

    /** Those that map to true. */
    public static Set<Mark> of(Map<Mark, Boolean> applies) {
      return applies.keySet().stream().filter(applies::get).collect(toSet());
    }
  }

  public RunRecord {
    marks = Set.copyOf(marks);
    topics = Map.copyOf(topics);
    settings = Map.copyOf(settings);
    undone = Set.copyOf(undone);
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
    return new RunRecord(marks, limits, clusterId, stamps, settings, undone);
  }
}
