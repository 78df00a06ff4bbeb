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
 * What the planner returns: a plan, with its figures, guard violations and warnings.
 *
 * @param request null for the plan of a reassignment file
 * @param offRule under a policy, the topics that the plan does not bring to their rule
 * @param violations every case of a guard firing, lifted or not
 * @param weakenedByHold the topics whose min ISR has to be held (lowered during the copy) below the
 *     value in effect on some partition, so that writes are less safe meanwhile
 * @param smallVolumes see {@link SmallVolumes#byStage}
 * @param remedy a changed request that would avoid some of the warnings, or null. It has not been
 *     put through the planner yet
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
  /**
   * The failed safety checks that make the planner refuse the plan unless the operator overrides
   * them. A write outage is left out: it is only a warning here, and the operator chooses how to
   * deal with it when running the plan.
   */
  public List<Violation> refusals() {
    return violations.stream().filter(v -> v.guard() != Guard.WRITE_OUTAGE).toList();
  }

  /**
   * The safety checks (guards) that the operator overrode to make this plan, and that have to be
   * overridden for its run too.
   */
  public List<Guard> allowed() {
    return request == null ? List.of() : List.copyOf(Violation.byGuard(refusals()).keySet());
  }

  /**
   * Returns a copy with these warnings. Before them it puts one warning for each way in which the
   * plan leaves topics surviving fewer failures.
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

  /**
   * Whether the plan is empty although a change was asked for, because the partitions concerned
   * cannot be changed now.
   */
  public boolean isStuck() {
    return plan.isEmpty() && leavesSomeOut();
  }

  /**
   * Whether the plan leaves out part of the request, because a partition has no leader, or has too
   * few replicas for the new min ISR.
   */
  public boolean leavesSomeOut() {
    return leftAlone.stream().anyMatch(left -> left.reason() == Scope.WhyLeft.LEADERLESS)
        || warnings.stream().anyMatch(warning -> warning.is(Problem.MIN_ISR_NOT_RAISED));
  }

  /**
   * A phrase that says why the plan is empty. It is "nothing to change" only if the plan is not
   * stuck and leaves no topic off the policy.
   */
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
