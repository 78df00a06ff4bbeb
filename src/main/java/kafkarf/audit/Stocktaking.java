package kafkarf.audit;

import static java.util.stream.Collectors.toSet;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import kafkarf.model.ClusterState;
import kafkarf.plan.PlanRequest;
import org.jspecify.annotations.Nullable;

/**
 * The audit's findings for one state of the cluster: today's, or the state that some proposed plans
 * would leave. The audit uses it to see what those plans would mend.
 */
final class Stocktaking {
  private final AuditScope scope;
  private final Trials trials;
  private final Map<Trial, Stocktaking> successors = new HashMap<>();
  private @Nullable List<Finding> findings;

  /**
   * Pairs the cluster that {@code trials} plans for with the audit's findings about that cluster.
   * If {@code findings} is null, the audit's checks are run when the findings are first needed.
   */
  Stocktaking(AuditScope scope, Trials trials, @Nullable List<Finding> findings) {
    this.scope = scope;
    this.trials = trials;
    this.findings = findings;
  }

  ClusterState cluster() {
    return trials.cluster();
  }

  Trial trying(PlanRequest request) {
    return trials.of(request);
  }

  Stocktaking after(Trial trial) {
    if (trial.proposal().plan().isEmpty()) {
      return this;
    }
    return successors.computeIfAbsent(
        trial, key -> new Stocktaking(scope, new Trials(trial.after()), null));
  }

  List<Finding> findings() {
    if (findings == null) {
      findings = scope.findings(trials, scope.topics(cluster()), List.of());
    }
    return findings;
  }

  /** The findings to mend: all but those that the operator has chosen to ignore. */
  List<Finding> toMend() {
    return findings().stream()
        .filter(finding -> !scope.ignored().contains(finding.name()))
        .toList();
  }

  /**
   * The changes that would mend the audit's findings in {@link #toMend}, as one {@link Wish} for
   * each change to one topic. Changes that lower a topic are left out.
   */
  List<Wish> wishes() {
    return raisesAmong(toMend()).flatMap(plan -> Wish.of(plan).stream()).toList();
  }

  Selections selections() {
    Set<String> troubled =
        raisesAmong(findings()).flatMap(plan -> plan.selection().names().stream()).collect(toSet());
    return new Selections(cluster(), scope.selection(), troubled);
  }

  private static Stream<PlanRequest> raisesAmong(List<Finding> some) {
    return some.stream().flatMap(finding -> finding.plans().stream()).filter(plan -> !plan.lower());
  }
}
