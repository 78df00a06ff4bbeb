package kafkarf.audit;

import java.util.List;
import java.util.Set;
import kafkarf.model.SettingKey;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.placement.PlacementRules;
import org.jspecify.annotations.Nullable;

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
   * A plan.
   *
   * @param topics those that it is for
   * @param whole whether it is made for every selected topic at once, as a rebalance has to be
   * @param currentRf unless 0, it does the same for all the selected topics that have that factor
   * @param leftOut the topics that it must not be made for, as {@link SafeAdvice} has found
   */
  public record Replan(
      List<String> topics,
      boolean whole,
      int currentRf,
      PlanRequest.Target target,
      PlacementRules rules,
      boolean lower,
      Set<String> leftOut)
      implements Remedy {
    static Replan toFactor(List<String> topics, int currentRf, int factor) {
      return new Replan(
          topics,
          false,
          currentRf,
          new PlanRequest.Target(factor),
          PlacementRules.DEFAULT,
          currentRf > factor,
          Set.of());
    }

    static Replan ofAll(List<String> topics, PlacementRules rules) {
      return new Replan(topics, true, 0, PlanRequest.Target.SAME, rules, false, Set.of());
    }

    Replan without(Set<String> names) {
      return new Replan(
          topics.stream().filter(name -> !names.contains(name)).toList(),
          whole,
          currentRf,
          target,
          rules,
          lower,
          names);
    }
  }

  /** The one plan that brings every topic to its rule. */
  public record ApplyPolicy(String source, boolean lower) implements Remedy {}

  public record ClearThrottles(List<SettingKey> keys) implements Remedy {}

  public record ElectPreferredLeaders() implements Remedy {}

  public record AddPartitions(String topic, int partitions) implements Remedy {}

  public record ShowStatus(@Nullable String plan) implements Remedy {}
}
