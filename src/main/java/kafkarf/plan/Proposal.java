package kafkarf.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.Violation;
import org.jspecify.annotations.Nullable;

/**
 * A plan with everything that is said about it.
 *
 * @param request null for the plan of a reassignment file
 * @param offRule under a policy, the topics that the plan does not bring to their rule
 * @param violations every case of a guard firing, lifted or not
 * @param weakenedByHold the topics that need their min ISR held below what some partition has in
 *     effect
 * @param smallVolumes see {@link SmallVolumes#byStage}
 * @param remedy a request that would plan the same without some of the warnings. It has not been
 *     tried yet
 */
public record Proposal(
    Plan plan,
    Figures figures,
    @Nullable PlanRequest request,
    List<Scope.LeftAlone> leftAlone,
    List<OffRule> offRule,
    List<Violation> violations,
    Set<String> weakenedByHold,
    SortedMap<Integer, Set<Integer>> smallVolumes,
    List<Notice> warnings,
    @Nullable PlanRequest remedy) {
  /** The guards that refuse to plan. A write outage only warns: its cure is chosen at the run. */
  public List<Violation> refusals() {
    return violations.stream().filter(v -> v.guard() != Guard.WRITE_OUTAGE).toList();
  }

  /** The guards that a run has to have lifted too. */
  public List<Guard> allowed() {
    return request == null ? List.of() : List.copyOf(Violation.byGuard(refusals()).keySet());
  }

  /**
   * The same with these warnings, and before them one for each way in which it leaves topics
   * weaker.
   */
  public Proposal withWarnings(List<Notice> others) {
    List<Notice> all = new ArrayList<>();
    figures.losses().forEach(loss -> all.add(loss.notice()));
    all.addAll(others);
    return new Proposal(
        plan,
        figures,
        request,
        leftAlone,
        offRule,
        violations,
        weakenedByHold,
        smallVolumes,
        all,
        remedy);
  }

  public Proposal withRemedy(@Nullable PlanRequest better) {
    return new Proposal(
        plan,
        figures,
        request,
        leftAlone,
        offRule,
        violations,
        weakenedByHold,
        smallVolumes,
        warnings,
        better);
  }

  public long throttle() {
    return PlanRequest.throttleOf(request);
  }

  /** For each broker that was to be replaced and loses replicas, the partitions that leave it. */
  public SortedMap<Integer, List<PartitionId>> replaced() {
    return plan.leaving(request == null ? Set.of() : request.rules().replacedBrokers());
  }

  /** Whether all that was asked for has to wait for partitions that cannot be changed. */
  public boolean isStuck() {
    return plan.isEmpty() && leavesSomeOut();
  }

  /** Whether part of it has to. */
  public boolean leavesSomeOut() {
    return leftAlone.stream().anyMatch(left -> left.reason() == Scope.WhyLeft.LEADERLESS)
        || warnings.stream().anyMatch(warning -> warning.is(Problem.MIN_ISR_NOT_RAISED));
  }

  /** What to say of a plan that is empty. It never claims that all is well when it is not. */
  public String whyEmpty() {
    if (isStuck()) {
      return "nothing can be changed now";
    }
    return offRule.isEmpty()
        ? "nothing to change"
        : "nothing is changed, which leaves %s off the policy"
            .formatted(Words.count(OffRule.topicsOf(offRule).size(), "topic"));
  }
}
