package kafkarf.audit;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kafkarf.message.Reason;
import kafkarf.model.ClusterState;
import kafkarf.model.settings.TopicSettings;
import kafkarf.plan.Figures;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Policy;
import kafkarf.plan.Scope;
import kafkarf.plan.TopicGoal;
import kafkarf.plan.Warning;
import org.jspecify.annotations.Nullable;

/**
 * Findings about topics that are off their rule in a policy, in either direction.
 *
 * @param goals the topics that the policy covers
 * @param plannable whether a plan for the policy would be accepted now
 */
public record PolicyChecks(Policy policy, List<TopicGoal> goals, boolean plannable) {
  public boolean anyDrift() {
    return goals.stream().anyMatch(goal -> drift(goal) != null);
  }

  /** Whether the plan that mends the drift has to be allowed to lower. */
  public boolean needsLowering() {
    return goals.stream().anyMatch(goal -> isAbove(goal) && !isSpared(goal));
  }

  private static boolean isSpared(TopicGoal goal) {
    return goal.notLowered() == Scope.WhyLeft.INTERNAL && isAbove(goal);
  }

  private static boolean isAbove(TopicGoal goal) {
    PlanRequest.Target rule = goal.target();
    return (rule.replicationFactor() > 0
            && Audit.factorOf(goal.topic()).high() > rule.replicationFactor())
        || (rule.minIsr() > 0 && goal.topic().settings().assumedMinIsr() > rule.minIsr());
  }

  private static @Nullable Reason drift(TopicGoal goal) {
    PlanRequest.Target rule = goal.target();
    Figures.Range factor = Audit.factorOf(goal.topic());
    TopicSettings settings = goal.topic().settings();
    int wanted = rule.replicationFactor();
    Reason ofMinIsr =
        rule.minIsr() == 0 || rule.minIsr() == settings.assumedMinIsr()
            ? null
            : new Why.OtherMinIsr(TopicSettings.spelled(settings.minIsr()), rule.minIsr());
    return wanted == 0 || factor.equals(new Figures.Range(wanted, wanted))
        ? ofMinIsr
        : new Why.OtherFactor(factor, wanted).and(ofMinIsr);
  }

  /** Topics that are off alike share a finding, and one plan mends them all. */
  void addTo(Findings findings, ClusterState cluster) {
    findings.warning(
        "policy-unused",
        goals.isEmpty() ? List.of(Why.Plain.WHOLE_POLICY) : List.of(),
        Warning.Plain.POLICY_COVERS_NOTHING);
    findings.warning("policy-unused", policy.namesMissingFrom(cluster), Why.Plain.NO_SUCH_TOPIC);
    findings.warning(
        "min-isr-unknown",
        goals.stream()
            .filter(goal -> goal.target().minIsr() > 0 && !goal.topic().settings().minIsrKnown())
            .map(goal -> goal.topic().name())
            .toList(),
        Why.Plain.MIN_ISR_UNKNOWN);
    Map<Reason, List<String>> alike = new LinkedHashMap<>();
    for (TopicGoal goal : goals) {
      Reason drift = drift(goal);
      if (drift != null && isSpared(goal)) {
        findings.error(
            "off-policy", List.of(goal.topic().name()), drift.and(Why.Plain.LOWERED_ONLY_BY_NAME));
      } else if (drift != null) {
        alike.computeIfAbsent(drift, key -> new ArrayList<>()).add(goal.topic().name());
      }
    }
    Finding.Remedy[] plan =
        plannable
            ? new Finding.Remedy[] {new Finding.ApplyPolicy(policy.source(), needsLowering())}
            : new Finding.Remedy[0];
    alike.forEach((drift, names) -> findings.error("off-policy", names, drift, plan));
  }
}
