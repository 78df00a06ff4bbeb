package kafkarf.audit;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Predicate;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.model.ClusterState;
import kafkarf.model.TopicSettings;
import kafkarf.plan.Figures;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Policy;
import kafkarf.plan.PolicyFault;
import kafkarf.plan.Scope;
import kafkarf.plan.TopicGoal;

/**
 * The audit's checks against a policy. They report the topics whose replication factor or min ISR
 * is above or below their rule, and faults of the policy itself.
 *
 * @param goals the topics that the policy covers
 */
record PolicyChecks(ClusterState cluster, Policy policy, List<TopicGoal> goals, Findings findings) {
  void run() {
    for (PolicyFault fault : PolicyFault.in(policy, goals, cluster)) {
      findings.add(
          fault.harmful() ? Finding.Severity.ERROR : Finding.Severity.WARNING,
          fault.notice(),
          fault.subjects());
    }
    findings.warning(
        SettingChecks.MIN_ISR_UNKNOWN,
        namesOf(
            goals, goal -> goal.target().minIsr() > 0 && !goal.topic().settings().minIsrKnown()));

    Map<Notice, List<TopicGoal>> alike = new LinkedHashMap<>();
    for (TopicGoal goal : goals) {
      if (isAbove(goal) || isBelow(goal)) {
        alike.computeIfAbsent(drift(goal), first -> new ArrayList<>()).add(goal);
      }
    }
    alike.forEach(
        (notice, same) -> findings.error(notice, namesOf(same, any -> true), remedies(same)));
  }

  /**
   * The plans that bring these topics in line with the policy: one for the topics whose replication
   * factor or min ISR is too low, and one for the topics where either is too high. A raise never
   * shares a command with a lowering, so a topic that needs both is in both plans.
   */
  private Finding.Remedy[] remedies(List<TopicGoal> drifted) {
    List<Finding.Remedy> remedies = new ArrayList<>();
    List<String> below = namesOf(drifted, PolicyChecks::isBelow);
    List<String> above = namesOf(drifted, goal -> isAbove(goal) && !isSpared(goal));
    if (!below.isEmpty()) {
      remedies.add(Finding.Replan.toPolicy(below, policy));
    }
    if (!above.isEmpty()) {
      remedies.add(Finding.Replan.toPolicy(above, policy).lowering());
    }
    return remedies.toArray(Finding.Remedy[]::new);
  }

  private static List<String> namesOf(List<TopicGoal> some, Predicate<TopicGoal> test) {
    return some.stream().filter(test).map(goal -> goal.topic().name()).toList();
  }

  private static boolean isSpared(TopicGoal goal) {
    return goal.notLowered() == Scope.WhyLeft.INTERNAL && isAbove(goal);
  }

  private static boolean isAbove(TopicGoal goal) {
    return goal.target().isBelow(goal.topic());
  }

  private static boolean isBelow(TopicGoal goal) {
    return goal.target().isAbove(goal.topic());
  }

  private static Notice drift(TopicGoal goal) {
    PlanRequest.Target rule = goal.target();
    Figures.Range factor = Audit.factorOf(goal.topic());
    TopicSettings settings = goal.topic().settings();
    int wanted = rule.replicationFactor();
    StringJoiner facts = new StringJoiner(" ");
    if (wanted > 0 && !factor.equals(new Figures.Range(wanted, wanted))) {
      facts.add("The replication factor is %s, and its rule says %s.".formatted(factor, wanted));
    }
    if (rule.minIsr() > 0 && rule.minIsr() != settings.assumedMinIsr()) {
      facts.add(
          "min.insync.replicas is %s, and its rule says %s."
              .formatted(TopicSettings.spelled(settings.minIsr()), rule.minIsr()));
    }
    return Problem.OFF_POLICY.notice(
        facts.toString(),
        isSpared(goal)
            ? "An internal topic is lowered only by a rule that has its exact name. Give it one, or"
                + " ignore it."
            : null);
  }
}
