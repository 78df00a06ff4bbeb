package kafkarf.rollout.records;

import java.util.Map;
import java.util.SortedMap;
import kafkarf.model.Plan;
import kafkarf.model.SettingKey;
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

  public SortedMap<SettingKey, Loan> borrowed() {
    return Loan.owed(loans);
  }
}
