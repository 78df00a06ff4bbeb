package kafkarf.plan;

import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import kafkarf.message.Reason;
import kafkarf.model.Move;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.settings.Setting;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.Violation;
import org.jspecify.annotations.Nullable;

/**
 * A plan with everything that is said about it.
 *
 * @param request null for the plan of a reassignment file
 * @param violations every case of a guard firing, lifted or not
 */
public record Proposal(
    Plan plan,
    Figures figures,
    @Nullable PlanRequest request,
    List<Scope.LeftAlone> leftAlone,
    List<Violation> violations,
    List<Reason> warnings) {
  /** The guards that refuse to plan. A write outage only warns: its cure is chosen at the run. */
  public List<Violation> refusals() {
    return violations.stream().filter(v -> v.guard() != Guard.WRITE_OUTAGE).toList();
  }

  /** The guards that a run has to have lifted too. */
  public List<Guard> allowed() {
    return request == null ? List.of() : List.copyOf(Violation.byGuard(refusals()).keySet());
  }

  public Proposal withWarnings(List<Reason> all) {
    return new Proposal(plan, figures, request, leftAlone, violations, all);
  }

  /** The rate that the estimates and the runbook are for. */
  public long throttle() {
    return request == null || request.throttle() == null
        ? Setting.DEFAULT_RATE
        : request.throttle();
  }

  /** For each broker that was to be replaced and loses replicas, the partitions that leave it. */
  public SortedMap<Integer, List<PartitionId>> replaced() {
    SortedMap<Integer, List<PartitionId>> leaving = new TreeMap<>();
    for (int broker : request == null ? Set.<Integer>of() : request.rules().replacedBrokers()) {
      leaving.put(
          broker,
          plan.moves().stream().filter(m -> m.from().contains(broker)).map(Move::id).toList());
    }
    leaving.values().removeIf(List::isEmpty);
    return leaving;
  }

  /** Whether all that was asked for has to wait for partitions that cannot be changed. */
  public boolean isStuck() {
    return plan.isEmpty()
        && (leftAlone.stream().anyMatch(left -> left.reason() == Scope.WhyLeft.LEADERLESS)
            || warnings.stream().anyMatch(Warning.MinIsrNotRaised.class::isInstance));
  }
}
