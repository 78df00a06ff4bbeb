package kafkarf.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.Violation;
import org.jspecify.annotations.Nullable;

/**
 * A plan with everything that is said about it.
 *
 * @param request null for the plan of a reassignment file
 * @param violations every case of a guard firing, lifted or not
 * @param weakenedByHold the topics that need their min ISR held below what some partition has in
 *     effect
 * @param smallVolumes see {@link SmallVolumes#byStage}
 */
public record Proposal(
    Plan plan,
    Figures figures,
    @Nullable PlanRequest request,
    List<Scope.LeftAlone> leftAlone,
    List<Violation> violations,
    Set<String> weakenedByHold,
    SortedMap<Integer, Set<Integer>> smallVolumes,
    List<Warning> warnings) {
  /** The guards that refuse to plan. A write outage only warns: its cure is chosen at the run. */
  public List<Violation> refusals() {
    return violations.stream().filter(v -> v.guard() != Guard.WRITE_OUTAGE).toList();
  }

  /** The guards that a run has to have lifted too. */
  public List<Guard> allowed() {
    return request == null ? List.of() : List.copyOf(Violation.byGuard(refusals()).keySet());
  }

  /**
   * What the plan leaves weaker comes before them all. A runbook leads with that, so its risks do
   * not repeat it.
   */
  public Proposal withWarnings(List<Warning> others) {
    List<Warning> all = new ArrayList<>();
    figures.losses().forEach(loss -> all.add(Warning.of(loss.sentence(), "").alsoPreviewed()));
    all.addAll(others);
    return new Proposal(
        plan, figures, request, leftAlone, violations, weakenedByHold, smallVolumes, all);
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
        || warnings.stream().anyMatch(Warning.MinIsrNotRaised.class::isInstance);
  }

  /** The warnings that the preview of a run does not give in its own words. */
  public List<String> warningsBesidePreview() {
    return warnings.stream().filter(warning -> !warning.previewed()).map(Warning::text).toList();
  }
}
