package kafkarf.audit;

import static java.util.Objects.requireNonNull;
import static kafkarf.audit.Finding.Severity.ERROR;
import static kafkarf.audit.Finding.Severity.INFO;

import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Set;
import kafkarf.message.Words;
import kafkarf.model.Assignment;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.ReplicaId;
import kafkarf.model.Topic;
import kafkarf.plan.Figures;
import kafkarf.plan.MoveCursor;
import kafkarf.plan.Proposal;
import kafkarf.plan.Warning;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.Violation;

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
    List<Warning> warnings) {
  private static final String REJECTED =
      "kafka-reassign-partitions.sh would reject the whole file.";

  /** The file's moves that Kafka would take, and that can be judged further. */
  public static List<Move> runnableMoves(ClusterState cluster, Assignment.Change change) {
    Set<PartitionId> moving = Set.copyOf(moving(cluster));
    Set<Integer> unknown = Set.copyOf(cluster.brokers().unknown(change.brokers()));
    return change.moves().stream()
        .filter(move -> moving.isEmpty() || !moving.contains(move.id()))
        .filter(move -> unknown.isEmpty() || move.to().stream().noneMatch(unknown::contains))
        .toList();
  }

  /** Judges a file, given the proposal that its {@link #runnableMoves} make. */
  public static FileReview of(
      ClusterState cluster,
      Assignment file,
      Assignment.Change change,
      Proposal proposal,
      BestPlanComparison comparison,
      Set<Guard> allowed) {
    Findings findings = new Findings();
    addRejections(cluster, file, change, findings);
    for (Violation violation : proposal.violations()) {
      boolean lifted = violation.liftedBy(allowed);
      String why = lifted ? "Allowed." : violation.guard().cure();
      findings.add(violation.guard().id(), lifted ? INFO : ERROR, List.of(violation), why);
    }
    findings.warning(
        "min-isr-unknown",
        proposal.plan().topics().keySet().stream()
            .filter(name -> !requireNonNull(cluster.topic(name)).settings().minIsrKnown())
            .toList(),
        SettingChecks.MIN_ISR_UNKNOWN);
    findings.error(
        "rf-mixed",
        leftMixed(cluster, proposal.plan().moves()),
        "The file leaves out partitions, so the topic would end with mixed replication factors. For"
            + " one stage of a larger change, pass --ignore rf-mixed.");
    BestPlanComparison.Excess excess = comparison.judge(proposal.figures(), findings, allowed);
    return new FileReview(
        findings.worstFirst(), proposal.figures(), comparison.best(), excess, proposal.warnings());
  }

  /** The topics whose factor it changes for only some of the partitions that could be changed. */
  private static List<String> leftMixed(ClusterState cluster, List<Move> moves) {
    MoveCursor after = new MoveCursor(moves);
    List<String> mixed = new ArrayList<>();
    for (Topic topic : cluster.topics()) {
      IntSummaryStatistics factors = new IntSummaryStatistics();
      boolean changed = false;
      for (Partition partition : topic.partitions()) {
        int factor = after.listOf(topic, partition).size();
        changed |= factor != partition.replicas().size();
        if (partition.hasLeader() && !partition.moving()) {
          factors.accept(factor);
        }
      }
      if (changed && factors.getMin() < factors.getMax()) {
        mixed.add(topic.name());
      }
    }
    return mixed;
  }

  /** Reports what the stock tool would reject, or should. */
  private static void addRejections(
      ClusterState cluster, Assignment file, Assignment.Change change, Findings findings) {
    String unknown = Words.and("The cluster does not have it.", REJECTED);
    var faults =
        file.rejections().stream().map(fault -> new Findings.Subject("fault", fault)).toList();
    findings.error(
        "invalid-file",
        faults,
        file.readInPart()
            ? "kafka-reassign-partitions.sh takes such a file, and drops part of it without a word."
            : REJECTED);
    findings.error("unknown-partition", change.unknown(), unknown);
    List<Integer> named = change.brokers();
    List<Integer> unlisted = cluster.brokers().unknown(named);
    findings.error(
        "unknown-broker",
        unlisted,
        Words.and(
            unknown,
            "If describe text only fails to show it, declare it with --racks or --broker-list."));
    List<Integer> down = cluster.brokers().ids(b -> !b.up() && named.contains(b.id()));
    findings.error("broker-down", down, Words.and("It is down.", REJECTED));
    findings.warning(
        "log-dirs",
        file.logDirs().keySet().stream().map(ReplicaId::partition).distinct().toList(),
        "It names a log directory. kafka-rf execute puts a new replica there, and refuses to move"
            + " one that exists.");
    List<PartitionId> moving =
        moving(cluster).stream().filter(file.targets()::containsKey).toList();
    findings.error(
        "mid-move",
        moving,
        "It is being reassigned, and a new target would lose the list to return to. Let the move"
            + " finish, or cancel it.");
  }

  private static List<PartitionId> moving(ClusterState cluster) {
    return Topic.partitionsWhere(cluster.topics(), (topic, p) -> p.moving());
  }
}
