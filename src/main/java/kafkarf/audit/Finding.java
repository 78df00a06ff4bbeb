package kafkarf.audit;

import java.util.List;
import java.util.Set;
import kafkarf.message.Notice;
import kafkarf.model.RackRules;
import kafkarf.model.SettingKey;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Policy;
import kafkarf.plan.Selection;
import kafkarf.plan.Staging;
import kafkarf.plan.placement.PlacementRules;
import org.jspecify.annotations.Nullable;

/**
 * A notice of audit or check, with what it applies to and how bad it is.
 *
 * @param subjects all of one {@code subjectType}
 */
public record Finding(
    Notice notice,
    Severity severity,
    SubjectType subjectType,
    List<Object> subjects,
    List<Remedy> remedies) {

  /** From worst to least. */
  public enum Severity {
    ERROR,
    WARNING,
    INFO
  }

  /** What a finding's subjects are. The names appear in JSON output. */
  public enum SubjectType {
    PARTITION,
    TOPIC,
    BROKER,
    /** A figure or a setting of the whole cluster, in words. */
    CLUSTER,
    /** A {@link Violation} of a guard. */
    CASE,
    /** A sentence on what is wrong with a file. */
    FAULT
  }

  public String name() {
    return notice.name();
  }

  /** The plans among its remedies. */
  List<PlanRequest> plans() {
    return remedies.stream()
        .filter(Replan.class::isInstance)
        .map(each -> ((Replan) each).request())
        .toList();
  }

  /** What mends a finding, for the caller to spell as a command. */
  public sealed interface Remedy {}

  /**
   * A plan for the topics that its request names. It is advised only once the {@link Mender} has
   * tried it.
   */
  public record Replan(PlanRequest request) implements Remedy {
    /**
     * With a {@code currentRf} other than 0, it is only for the partitions that have that factor.
     */
    static Replan of(
        List<String> topics, int currentRf, PlanRequest.Target target, PlacementRules rules) {
      return new Replan(
          new PlanRequest(
              Selection.ofNames(topics, currentRf),
              target,
              null,
              false,
              rules,
              RackRules.NONE,
              Staging.DEFAULT,
              Set.of(),
              null));
    }

    static Replan toFactor(List<String> topics, int currentRf, int factor) {
      return of(topics, currentRf, new PlanRequest.Target(factor), PlacementRules.DEFAULT);
    }

    static Replan toMinIsr(List<String> topics, int minIsr) {
      return of(topics, 0, new PlanRequest.Target(0, minIsr), PlacementRules.DEFAULT);
    }

    static Replan placing(List<String> topics, PlacementRules rules) {
      return of(topics, 0, PlanRequest.Target.SAME, rules);
    }

    static Replan toPolicy(List<String> topics, Policy policy) {
      return new Replan(
          placing(topics, PlacementRules.DEFAULT).request.asking(PlanRequest.Target.SAME, policy));
    }

    /** Marks it as one that deletes replicas, or lowers a min ISR. */
    Replan lowering() {
      return new Replan(request.lowering(true));
    }
  }

  public record ClearThrottles(List<SettingKey> keys) implements Remedy {}

  public record ElectPreferredLeaders() implements Remedy {}

  public record AddPartitions(String topic, int partitions) implements Remedy {}

  public record ShowStatus(@Nullable String plan) implements Remedy {}
}
