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
 * One problem that audit or check has found, with how bad it is, what it applies to, and what mends
 * it.
 *
 * @param subjects what the finding applies to, such as topics or brokers. All are of the one {@code
 *     subjectType}
 */
public record Finding(
    Notice notice,
    Severity severity,
    SubjectType subjectType,
    List<Object> subjects,
    List<Remedy> remedies) {

  /** How bad a finding is, worst first. */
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
    /** Each subject is a figure or a setting of the whole cluster, in words. */
    CLUSTER,
    /** Each subject is a {@link Violation}: one case in which a safety check fails. */
    CASE,
    /** Each subject is a sentence on what is wrong with a file. */
    FAULT
  }

  public String name() {
    return notice.name();
  }

  /**
   * The requests for the plans that would mend this problem, one for each {@link Replan} remedy.
   */
  List<PlanRequest> plans() {
    return remedies.stream()
        .filter(Replan.class::isInstance)
        .map(each -> ((Replan) each).request())
        .toList();
  }

  /**
   * An action that mends a finding. The caller turns it into a command for the operator to type.
   */
  public sealed interface Remedy {}

  /**
   * A remedy that is a plan for the topics that its request names. It is advised only after the
   * {@link Mender} has put it through the planner and its guards.
   */
  public record Replan(PlanRequest request) implements Remedy {
    /**
     * A remedy that brings the topics to a target, under these placement rules. With a {@code
     * currentRf} other than 0, it is only for the partitions that have that many replicas.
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

    /** Returns this remedy with permission to lower: to delete replicas, or to lower a min ISR. */
    Replan lowering() {
      return new Replan(request.lowering(true));
    }
  }

  public record ClearThrottles(List<SettingKey> keys) implements Remedy {}

  public record ElectPreferredLeaders() implements Remedy {}

  public record AddPartitions(String topic, int partitions) implements Remedy {}

  public record ShowStatus(@Nullable String plan) implements Remedy {}
}
