package kafkarf.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;
import kafkarf.message.Reason;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.TopicSettings;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.Violation;
import kafkarf.plan.placement.Placement;
import kafkarf.plan.placement.PlacementRules;

/** Finds the warnings about a plan. */
public final class PlanWarnings {
  /** Guidance from the ZooKeeper era. KRaft clusters can hold more. */
  public static final int REPLICAS_PER_BROKER = 4000;

  private final ClusterState cluster;
  private final Proposal proposal;
  private final List<Reason> found = new ArrayList<>();

  public PlanWarnings(ClusterState cluster, Proposal proposal) {
    this.cluster = cluster;
    this.proposal = proposal;
  }

  public List<Reason> all() {
    return found;
  }

  private <T> void addIfAny(Stream<T> subjects, Function<List<T>, Warning> warning) {
    List<T> all = subjects.toList();
    addIf(!all.isEmpty(), warning.apply(all));
  }

  private void addIf(boolean applies, Warning warning) {
    if (applies) {
      found.add(warning);
    }
  }

  /** Adds the guards that fired and did not refuse. */
  public PlanWarnings ofGuards() {
    addIfAny(
        proposal.violations().stream()
            .filter(v -> v.guard() == Guard.WRITE_OUTAGE)
            .map(Violation::subject),
        Warning.WriteOutage::new);
    Violation.byGuard(proposal.refusals())
        .forEach((guard, cases) -> found.add(new Warning.AllowedPast(guard, cases)));
    return this;
  }

  /** Adds the guards that the input is too poor to answer. */
  public PlanWarnings ofInput() {
    addIf(cluster.gaps().contains(ClusterState.Gap.ISR), Warning.Plain.ISR_NOT_SHOWN);
    addIf(cluster.gaps().contains(ClusterState.Gap.MOVES), Warning.Plain.MOVES_NOT_SHOWN);
    addIfAny(
        proposal.plan().topics().entrySet().stream()
            .filter(topic -> topic.getValue().minIsr() == TopicSettings.UNKNOWN_MIN_ISR)
            .map(Map.Entry::getKey),
        Warning.MinIsrNotShown::new);
    return this;
  }

  /** Adds the partitions whose sizes are missing from figures that have others'. */
  public PlanWarnings ofSizes() {
    if (proposal.figures().sizesKnown()) {
      addIfAny(
          proposal.plan().moves().stream()
              .map(Move::id)
              .filter(id -> requireNonNull(cluster.partition(id)).bytes() < 0),
          Warning.SizesMissing::new);
    }
    return this;
  }

  /** Adds what follows from the change itself. */
  public PlanWarnings ofChange() {
    Figures figures = proposal.figures();
    addIfAny(topicsLeftWith((name, factor) -> factor == 1), Warning.SingleCopy::new);
    Map<String, Integer> minIsr = proposal.plan().minIsrsAboveOne();
    addIfAny(
        topicsLeftWith((name, factor) -> factor > 1 && factor <= minIsr.getOrDefault(name, 1)),
        Warning.NoneToSpare::new);
    addIfAny(cluster.brokers().ids(broker -> !broker.up()).stream(), Warning.BrokersDown::new);
    int most = REPLICAS_PER_BROKER;
    var crowded =
        figures.brokers().stream()
            .filter(b -> b.replicasAfter() > most && b.replicasBefore() <= most);
    addIfAny(crowded.map(b -> b.broker().id()), ids -> new Warning.ManyReplicas(ids, most));
    addIf(figures.leadersDropped() > 0, new Warning.LeadersDropped(figures.leadersDropped()));
    return this;
  }

  /** Adds what follows from how the replicas were placed. */
  public PlanWarnings ofPlacement(Scope scope, PlacementRules rules, Placement placement) {
    int[] leastSkews = cluster.brokers().leastRackSkews(rules::mayReceive);
    long sharing =
        proposal.figures().partitions()
            - proposal.figures().racks().bestAfter()
            + scope.atTarget().stream()
                .filter(p -> !cluster.brokers().isBestSpread(p.replicas(), leastSkews))
                .count();
    addIf(sharing > 0 && !rules.fixRacks(), new Warning.SharedRacks(sharing));
    addIf(placement.bentForDisks(), Warning.Plain.BENT_FOR_DISKS);
    addIfAny(scope.suspect().stream(), Warning.PossiblyMoving::new);
    return this;
  }

  private Stream<String> topicsLeftWith(BiPredicate<String, Integer> leastFactor) {
    return proposal.figures().topics().stream()
        .filter(topic -> leastFactor.test(topic.name(), topic.to().low()))
        .map(Figures.TopicChange::name);
  }
}
