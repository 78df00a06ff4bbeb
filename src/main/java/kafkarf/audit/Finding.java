package kafkarf.audit;

import java.util.List;
import kafkarf.message.Reason;
import kafkarf.model.SettingKey;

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
    Reason why,
    List<Remedy> remedies) {
  /** From worst to least. */
  public enum Severity {
    ERROR,
    WARNING,
    INFO
  }

  /** What mends a finding, for the caller to spell as a command. */
  public sealed interface Remedy {}

  /** A plan. Unless {@code currentRf} is 0, the topics are all the selected ones that have it. */
  public record Replan(List<String> topics, int currentRf, int replicationFactor, boolean fixRacks)
      implements Remedy {}

  public record ReplaceBrokers(List<Integer> brokers) implements Remedy {}

  public record BalanceLeaders() implements Remedy {}

  public record SetMinIsr(String topic, int value) implements Remedy {}

  public record ClearThrottles(List<SettingKey> keys) implements Remedy {}

  public record ElectPreferredLeaders() implements Remedy {}

  public record AddPartitions(String topic, int partitions) implements Remedy {}

  public record ShowStatus(String plan) implements Remedy {}
}
