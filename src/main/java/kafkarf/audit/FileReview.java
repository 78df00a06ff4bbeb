package kafkarf.audit;

import static java.util.Objects.requireNonNull;
import static kafkarf.audit.Finding.Severity.ERROR;
import static kafkarf.audit.Finding.Severity.INFO;

import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.Assignment;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.RackRules;
import kafkarf.model.ReplicaId;
import kafkarf.model.Replicas;
import kafkarf.model.Stage;
import kafkarf.model.Topic;
import kafkarf.plan.Figures;
import kafkarf.plan.MoveCursor;
import kafkarf.plan.PlanInput;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.PlanWarnings;
import kafkarf.plan.Planner;
import kafkarf.plan.Proposal;
import kafkarf.plan.RackChoice;
import kafkarf.plan.ReplicaWarnings;
import kafkarf.plan.SecondCore;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.Violation;
import kafkarf.plan.placement.PlacementRules;
import org.jspecify.annotations.Nullable;

/**
 * The result of checking a reassignment file: what is wrong with it, and how it compares with the
 * best plan.
 *
 * @param figures what the file does
 * @param best what the best plan for the same replication factors does, without its stages
 * @param excess how far the file is from that plan
 * @param remedy a request that replaces the dead replicas which the file leaves, and that the
 *     planner accepts; null if there is none
 */
public record FileReview(
    List<Finding> findings,
    Figures figures,
    Figures best,
    BestPlanComparison.Excess excess,
    List<Notice> warnings,
    @Nullable PlanRequest remedy) {
  private static final String REJECTED =
      "kafka-reassign-partitions.sh would reject the whole file.";

  /**
   * Checks a reassignment file against the safety guards, and compares it with the best plan that
   * reaches the same replication factors.
   */
  public static FileReview of(
      PlanInput input, Assignment file, PlacementRules given, RackRules racks, Set<Guard> allowed) {
    List<Notice> warnings = new ArrayList<>(input.warnings());
    Assignment.Effect change = file.on(input.cluster());
    Set<Integer> named = Set.copyOf(change.brokers());
    ClusterState cluster =
        RackChoice.apply(
            input.cluster(), racks, b -> given.mayReceive(b) && named.contains(b.id()), warnings);
    PlacementRules rules = withoutRackless(given, cluster.brokers());
    Planner.requireFeasible(cluster, rules);
    input.requireTrusted(file.targets()::containsKey);
    List<Move> moves = runnableMoves(cluster, change);

    List<Stage> atOnce = moves.isEmpty() ? List.of() : List.of(new Stage(1, 1, moves));
    // Neither needs the other, and on a large cluster each takes seconds.
    Supplier<BestPlanComparison> comparing =
        SecondCore.start(() -> new BestPlanComparison(cluster, moves, rules));
    Proposal own = Planner.ofMoves(cluster, moves, rules, atOnce);
    BestPlanComparison comparison = comparing.get();
    ReplicaWarnings replicas = new ReplicaWarnings(cluster, moves, cluster.topics(), given);
    warnings.addAll(new PlanWarnings(cluster, own).ofInput().ofDisks().ofChange().all());
    warnings.addAll(replicas.ofFile());
    PlanRequest replacing = PlanRequest.keepingFactors(replicas.withDeadReplaced(), racks);
    boolean advised = !replacing.rules().equals(given) && Planner.accepts(input, replacing);

    Findings findings = findingsOf(cluster, file, change, own, allowed);

    BestPlanComparison.Excess excess = comparison.judge(own.figures(), findings, allowed);
    return new FileReview(
        findings.worstFirst(),
        own.figures(),
        comparison.best(),
        excess,
        own.withWarnings(warnings).warnings(),
        advised ? replacing : null);
  }

  /**
   * Returns the rules with the brokers that have no rack excluded, so that the best plan puts no
   * replica on them. If no broker has a rack, the rules are unchanged.
   */
  private static PlacementRules withoutRackless(PlacementRules rules, Brokers brokers) {
    return brokers.racks().names().isEmpty()
        ? rules
        : rules.alsoExcluding(brokers.ids(b -> b.rack() == null && rules.mayReceive(b)));
  }

  /**
   * The reassignment file's moves that can be checked against the guards and the best plan: the
   * moves whose partition is not being reassigned already, and that name only known brokers.
   */
  private static List<Move> runnableMoves(ClusterState cluster, Assignment.Effect change) {
    Set<PartitionId> moving = Set.copyOf(moving(cluster));
    Set<Integer> unknown = Set.copyOf(cluster.brokers().unknown(change.brokers()));
    return change.moves().stream()
        .filter(move -> moving.isEmpty() || !moving.contains(move.id()))
        .filter(move -> unknown.isEmpty() || move.to().stream().noneMatch(unknown::contains))
        .toList();
  }

  private static Findings findingsOf(
      ClusterState cluster,
      Assignment file,
      Assignment.Effect change,
      Proposal proposal,
      Set<Guard> allowed) {
    Findings findings = new Findings();
    addRejections(cluster, file, change, findings);
    for (Violation violation : proposal.violations()) {
      boolean lifted = violation.liftedBy(allowed);
      String why = lifted ? "Allowed." : violation.guard().cure();
      findings.add(lifted ? INFO : ERROR, violation.guard().notice(why, null), List.of(violation));
    }
    findings.warning(
        SettingChecks.MIN_ISR_UNKNOWN,
        proposal.plan().topics().keySet().stream()
            .filter(name -> !requireNonNull(cluster.topic(name)).settings().minIsrKnown())
            .toList());
    findings.error(
        Problem.RF_MIXED.notice(
            "The file leaves out partitions, so the topic would end with mixed replication"
                + " factors.",
            "For one stage of a larger change, pass --ignore rf-mixed."),
        leftMixed(cluster, file, proposal.plan().moves()));
    return findings;
  }

  /**
   * The topics that the file leaves with mixed replication factors, because it changes only some of
   * the partitions that could be changed. A faulty entry has a finding of its own, and does not
   * count as a missing entry.
   */
  private static List<String> leftMixed(ClusterState cluster, Assignment file, List<Move> moves) {
    MoveCursor after = new MoveCursor(moves);
    List<String> mixed = new ArrayList<>();
    for (Topic topic : cluster.topics()) {
      IntSummaryStatistics factors = new IntSummaryStatistics();
      boolean changed = false;
      for (Partition partition : topic.partitions()) {
        Replicas list = after.listOf(topic, partition);
        int factor = list.size();
        changed |= factor != partition.replicas().size();
        PartitionId id = topic.idOf(partition);
        boolean faulty =
            file.unreadable().contains(id) || !file.targets().getOrDefault(id, list).equals(list);
        if (partition.hasLeader() && !partition.moving() && !faulty) {
          factors.accept(factor);
        }
      }
      if (changed && factors.getMin() < factors.getMax()) {
        mixed.add(topic.name());
      }
    }
    return mixed;
  }

  /** Adds findings for what kafka-reassign-partitions.sh would reject in the file, or should. */
  private static void addRejections(
      ClusterState cluster, Assignment file, Assignment.Effect change, Findings findings) {
    String unknown = Words.and("The cluster does not have it.", REJECTED);
    findings.error(
        Problem.INVALID_FILE.notice(
            file.readInPart()
                ? "kafka-reassign-partitions.sh takes such a file, and drops part of it without a"
                    + " word."
                : REJECTED),
        file.rejections().stream()
            .map(fault -> new Findings.Subject(Finding.SubjectType.FAULT, fault))
            .toList());
    findings.error(Problem.UNKNOWN_PARTITION.notice(unknown), change.unknown());
    List<Integer> named = change.brokers();
    findings.error(
        Problem.UNKNOWN_BROKER.notice(
            unknown,
            "If describe text only fails to show it, declare it with --racks or --broker-list."),
        cluster.brokers().unknown(named));
    findings.error(
        Problem.BROKER_DOWN.notice(Words.and("It is down.", REJECTED)),
        cluster.brokers().ids(b -> !b.up() && named.contains(b.id())));
    findings.warning(
        Problem.LOG_DIRS.notice(
            "It names a log directory. kafka-rf execute puts a new replica there, and refuses to"
                + " move one that exists."),
        file.logDirs().keySet().stream().map(ReplicaId::partition).distinct().toList());
    findings.error(
        Guard.MID_MOVE.notice(
            "It is being reassigned, and a new target would lose the list to return to.",
            "Let the move finish, or cancel it."),
        moving(cluster).stream().filter(file.targets()::containsKey).toList());
  }

  private static List<PartitionId> moving(ClusterState cluster) {
    return Topic.partitionsWhere(cluster.topics(), (topic, p) -> p.moving());
  }
}
