package kafkarf.rollout.records;

import java.util.Collection;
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
 * @param loans a copy of the plan's part of the {@link Ledger}, for where that is not at hand
 * @param undone the topics that were rolled back by name
 * @param afterUnrecordedRun whether the plan had been run before, by something that left no record
 */
public record RunRecord(
    boolean rollingBack,
    Limits limits,
    @Nullable String clusterId,
    Map<String, Plan.TopicStamp> topics,
    Map<SettingKey, Loan> loans,
    Set<String> undone,
    boolean afterUnrecordedRun) {
  public RunRecord {
    topics = Map.copyOf(topics);
    loans = Map.copyOf(loans);
    undone = Set.copyOf(undone);
  }

  public RunRecord cleanedUp() {
    return new RunRecord(rollingBack, limits, clusterId, topics, loans, undone, false);
  }

  public RunRecord without(Collection<SettingKey> keys) {
    Map<SettingKey, Loan> rest = new HashMap<>(loans);
    rest.keySet().removeAll(keys);
    return new RunRecord(rollingBack, limits, clusterId, topics, rest, undone, afterUnrecordedRun);
  }

  public RunRecord withUndone(Set<String> names) {
    return new RunRecord(rollingBack, limits, clusterId, topics, loans, names, afterUnrecordedRun);
  }

  /** The same without the topic ids that it has learned. */
  public RunRecord withoutTopicIds() {
    Map<String, Plan.TopicStamp> stamps = new HashMap<>(topics);
    stamps.replaceAll(
        (name, stamp) -> new Plan.TopicStamp(null, stamp.minIsr(), stamp.minIsrInherited()));
    return new RunRecord(rollingBack, limits, clusterId, stamps, loans, undone, afterUnrecordedRun);
  }
}
