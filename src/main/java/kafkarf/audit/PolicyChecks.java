package kafkarf.audit;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kafkarf.message.Words;
import kafkarf.model.ClusterState;
import kafkarf.model.TopicSettings;
import kafkarf.plan.Figures;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Policy;
import kafkarf.plan.Scope;
import kafkarf.plan.TopicGoal;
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

  private static @Nullable String drift(TopicGoal goal) {
    PlanRequest.Target rule = goal.target();
    Figures.Range factor = Audit.factorOf(goal.topic());
    TopicSettings settings = goal.topic().settings();
    int wanted = rule.replicationFactor();
    String ofMinIsr =
        rule.minIsr() == 0 || rule.minIsr() == settings.assumedMinIsr()
            ? null
            : "min.insync.replicas is %s, and its rule says %s."
                .formatted(TopicSettings.spelled(settings.minIsr()), rule.minIsr());
    return wanted == 0 || factor.equals(new Figures.Range(wanted, wanted))
        ? ofMinIsr
        : Words.and(
            "The replication factor is %s, and its rule says %s.".formatted(factor, wanted),
            ofMinIsr);
  }

  /** Topics that are off alike share a finding, and one plan mends them all. */
  void addTo(Findings findings, ClusterState cluster) {
    findings.warning(
        "policy-unused",
        goals.isEmpty() ? List.of("the whole policy") : List.of(),
        Policy.COVERS_NOTHING.text());
    findings.warning(
        "policy-unused",
        policy.namesMissingFrom(cluster),
        "A KafkaTopic resource names it, and the cluster does not show it.");
    findings.warning(
        "min-isr-unknown",
        goals.stream()
            .filter(goal -> goal.target().minIsr() > 0 && !goal.topic().settings().minIsrKnown())
            .map(goal -> goal.topic().name())
            .toList(),
        SettingChecks.MIN_ISR_UNKNOWN);
    Map<String, List<String>> alike = new LinkedHashMap<>();
    for (TopicGoal goal : goals) {
      String drift = drift(goal);
      if (drift != null && isSpared(goal)) {
        findings.error(
            "off-policy",
            List.of(goal.topic().name()),
            Words.and(
                drift,
                "An internal topic is lowered only by a rule that has its exact name. Give it one,"
                    + " or ignore it."));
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
