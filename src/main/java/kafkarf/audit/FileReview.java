package kafkarf.audit;

import static kafkarf.audit.Finding.Severity.ERROR;
import static kafkarf.audit.Finding.Severity.INFO;

import java.util.List;
import java.util.Set;
import kafkarf.message.Reason;
import kafkarf.model.Assignment;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.PartitionId;
import kafkarf.model.Topic;
import kafkarf.plan.Figures;
import kafkarf.plan.PlanFigures;
import kafkarf.plan.Proposal;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.Violation;
import kafkarf.plan.placement.Placement;
import kafkarf.plan.placement.PlacementRules;

/**
 * A judgement of somebody's reassignment file.
 *
 * @param figures what the file does
 * @param best what the best plan for the same replication factors does, without its stages
 * @param excess how far the file is from that plan
 */
public record FileReview(
    List<Finding> findings,
    Figures figures,
    Figures best,
    BestPlanComparison.Excess excess,
    List<Reason> warnings) {

  /** The file's moves that Kafka would take, and that can be judged further. */
  public static List<Move> runnableMoves(ClusterState cluster, Assignment file) {
    Set<PartitionId> moving = Set.copyOf(movingIn(cluster, file));
    return file.movesOn(cluster).stream()
        .filter(move -> !moving.contains(move.id()))
        .filter(move -> move.to().filter(cluster.brokers()::contains).size() == move.to().size())
        .toList();
  }

  /** Judges a file, given the proposal that its {@link #runnableMoves} make. */
  public static FileReview of(
      ClusterState cluster,
      Assignment file,
      Proposal proposal,
      PlacementRules rules,
      Set<Guard> allowed) {
    Findings findings = new Findings();
    addRejections(cluster, file, findings);
    for (Violation violation : proposal.violations()) {
      boolean lifted = violation.liftedBy(allowed);
      Reason why = lifted ? Why.Plain.ALLOWED : new Reason.CureFor(violation.guard());
      findings.add(violation.guard().id(), lifted ? INFO : ERROR, List.of(violation), why);
    }
    BestPlanComparison comparison = new BestPlanComparison(cluster, proposal.plan().moves(), rules);
    Placement ideal = comparison.best();
    Figures best =
        PlanFigures.of(cluster, ideal.moves(), List.of(), rules::mayReceive, ideal.byteBalance());
    BestPlanComparison.Excess excess = comparison.judge(proposal.figures(), best, findings);
    return new FileReview(
        findings.worstFirst(), proposal.figures(), best, excess, proposal.warnings());
  }

  /** Reports what the stock tool would reject, or should. */
  private static void addRejections(ClusterState cluster, Assignment file, Findings findings) {
    Reason unknown = Why.Plain.NOT_IN_CLUSTER.and(Why.Plain.REJECTED);
    List<Reason.Text> faults = file.rejections().stream().map(Reason.Text::new).toList();
    findings.error("invalid-file", faults, Why.Plain.REJECTED);
    findings.error("unknown-partition", file.partitionsUnknownTo(cluster), unknown);
    List<Integer> named = file.brokers();
    List<Integer> unlisted = cluster.brokers().unknown(named);
    findings.error("unknown-broker", unlisted, unknown.and(Why.Plain.DECLARE_BROKER));
    List<Integer> down = cluster.brokers().ids(b -> !b.up() && named.contains(b.id()));
    findings.error("broker-down", down, Why.Plain.BROKER_DOWN.and(Why.Plain.REJECTED));
    findings.warning("log-dirs", file.withLogDirs(), Why.Plain.NAMES_LOG_DIR);
    findings.error("mid-move", movingIn(cluster, file), Why.Plain.MID_MOVE);
  }

  private static List<PartitionId> movingIn(ClusterState cluster, Assignment file) {
    return Topic.partitionsWhere(
        cluster.topics(), (topic, p) -> p.moving() && file.targets().containsKey(topic.idOf(p)));
  }
}
