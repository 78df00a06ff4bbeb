package kafkarf.model;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a run keeps on disk: only what the cluster cannot tell later.
 *
 * @param topics the topics as they were when first run, where the plan does not already say so
 */
public record RunRecord(
    boolean rollingBack,
    Limits limits,
    @Nullable String clusterId,
    Map<String, Plan.TopicStamp> topics,
    Map<SettingKey, Loan> loans) {
  public RunRecord {
    topics = Map.copyOf(topics);
    loans = Map.copyOf(loans);
  }

  /** The settings that are still to be put back, in order. */
  public SortedMap<SettingKey, Loan> borrowed() {
    SortedMap<SettingKey, Loan> borrowed = new TreeMap<>(loans);
    borrowed.values().removeIf(Loan::yielded);
    return borrowed;
  }
}
