package kafkarf.audit;

import java.util.List;
import kafkarf.model.SettingKey;
import kafkarf.plan.PlanRequest;

/**
 * Something that is wrong, or worth knowing.
 *
 * @param name stable, for scripts
 * @param noun what the subjects are: topic, partition, broker
 */
public record Finding(
    String name,
    Severity severity,
    String noun,
    List<Object> subjects,
    String why,
    List<Remedy> remedies) {
  /** From worst to least. */
  public enum Severity {
    ERROR,
    WARNING,
    INFO
  }

  /** What mends a finding, for the caller to spell as a command. */
  public sealed interface Remedy {}

  /**
   * A plan. Unless {@code currentRf} is 0, it does the same for all the selected topics that have
   * that factor.
   */
  public record Replan(
      List<String> topics,
      int currentRf,
      PlanRequest.Target target,
      boolean fixRacks,
      boolean lower)
      implements Remedy {
    Replan(List<String> topics, int currentRf, int replicationFactor, boolean fixRacks) {
      this(
          topics,
          currentRf,
          new PlanRequest.Target(replicationFactor),
          fixRacks,
          currentRf > replicationFactor);
    }
  }

  /** The one plan that brings every topic to its rule. */
  public record ApplyPolicy(String source, boolean lower) implements Remedy {}

  public record ReplaceBrokers(List<Integer> brokers, List<String> topics) implements Remedy {}

  public record Rebalance() implements Remedy {}

  public record BalanceLeaders() implements Remedy {}

  public record ClearThrottles(List<SettingKey> keys) implements Remedy {}

  public record ElectPreferredLeaders() implements Remedy {}

  public record AddPartitions(String topic, int partitions) implements Remedy {}

  public record ShowStatus(String plan) implements Remedy {}
}
