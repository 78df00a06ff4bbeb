package kafkarf.audit;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import kafkarf.message.Words;
import kafkarf.model.ClusterState;
import kafkarf.model.TopicSettings;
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
  private static final String DELETED =
      "Strimzi's operator will delete it. Add it to spec.config to keep it.";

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

  /** For a plan, what an audit has findings for. */
  public List<Warning> warnings(ClusterState cluster) {
    Findings findings = new Findings();
    addBesideDrift(findings, cluster);
    return findings.worstFirst().stream()
        .<Warning>map(
            f ->
                Warning.of(
                    f.name().equals("policy-unused")
                        ? f.why()
                        : Words.some(f.subjects()) + ": " + f.why()))
        .toList();
  }

  private List<String> where(Predicate<TopicGoal> test) {
    return goals.stream().filter(test).map(goal -> goal.topic().name()).toList();
  }

  /** What is wrong with the policy itself, so that no plan mends it. */
  private void addBesideDrift(Findings findings, ClusterState cluster) {
    findings.warning(
        "policy-unused",
        goals.isEmpty() ? List.of("the whole policy") : List.of(),
        "The policy covers none of the selected topics.");
    List<String> missing = policy.namesMissingFrom(cluster);
    findings.warning("policy-unused", missing, Policy.missing(missing, cluster));
    findings.error(
        "off-policy",
        where(goal -> goal.losesItsMinIsr(cluster)),
        "It has a min.insync.replicas of its own, and its KafkaTopic has none, so " + DELETED);
    findings.warning(
        "off-policy",
        where(goal -> goal.mayLoseItsMinIsr(cluster)),
        "Its KafkaTopic has no min.insync.replicas, and the input does not show whether the topic's"
            + " value is inherited. If it is not, "
            + DELETED);
    findings.warning(
        "min-isr-at-rf",
        where(
            goal ->
                goal.target().replicationFactor() > 0
                    && goal.target().minIsr() > goal.target().replicationFactor()),
        "Its KafkaTopic has a min.insync.replicas above its replicas. One restart then stops"
            + " acks=all writes, and before Kafka 3.7 they are refused all the time.");
  }

  /** Topics that are off alike share a finding, and one plan mends them all. */
  void addTo(Findings findings, ClusterState cluster) {
    addBesideDrift(findings, cluster);
    findings.warning(
        "min-isr-unknown",
        where(goal -> goal.target().minIsr() > 0 && !goal.topic().settings().minIsrKnown()),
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
