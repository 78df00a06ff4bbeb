package kafkarf.audit;

import static java.util.Objects.requireNonNull;
import static kafkarf.audit.Finding.Severity.ERROR;
import static kafkarf.audit.Finding.Severity.INFO;
import static kafkarf.audit.Finding.Severity.WARNING;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import kafkarf.guard.ChangeGuards;
import kafkarf.guard.DiskGuard;
import kafkarf.model.Assignment;
import kafkarf.model.ClusterState;
import kafkarf.model.Figures;
import kafkarf.model.Guard;
import kafkarf.model.Move;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Stage;
import kafkarf.model.Violation;
import kafkarf.model.Words;
import kafkarf.plan.Cautions;
import kafkarf.plan.Rules;
import kafkarf.plan.Tally;

/**
 * A judgement of somebody's reassignment file.
 *
 * @param figures what the file does
 * @param best what the best plan for the same replication factors does
 * @param excess how far the file is from that plan
 */
public record Review(
    List<Finding> findings,
    Figures figures,
    Figures best,
    Comparison.Excess excess,
    List<String> warnings) {

  public static Review of(ClusterState cluster, Assignment file, Rules rules, Set<Guard> allowed) {
    Findings findings = new Findings();
    List<Move> moves = runnable(cluster, file, findings);
    for (Violation violation :
        ChangeGuards.check(cluster, moves, new DiskGuard(rules.maxDiskPercent()))) {
      findings.add(
          Words.name(violation.guard()),
          violation.liftedBy(allowed) ? INFO : ERROR,
          "case",
          List.of(violation.sentence()),
          violation.liftedBy(allowed) ? "Allowed." : violation.guard().cure());
    }
    Plan plan = planOf(cluster, moves);
    Figures figures = Tally.of(cluster, plan, rules::mayReceive, null);
    Comparison comparison = new Comparison(cluster, moves, rules);
    Figures best =
        Tally.of(
            cluster,
            planOf(cluster, comparison.best().moves()),
            rules::mayReceive,
            comparison.best().byteBalance());
    Comparison.Excess excess = comparison.judge(figures, best, findings);
    List<String> warnings =
        new ArrayList<>(ChangeGuards.unanswered(cluster, plan.topics().keySet()));
    warnings.addAll(Cautions.of(cluster, plan, figures));
    return new Review(findings.worstFirst(), figures, best, excess, warnings);
  }

  private static Plan planOf(ClusterState cluster, List<Move> moves) {
    return Plan.of(cluster, moves, moves.isEmpty() ? List.of() : List.of(new Stage(1, 1, moves)));
  }

  /** Reports what the stock tool would reject, and returns the moves that can be judged further. */
  private static List<Move> runnable(ClusterState cluster, Assignment file, Findings findings) {
    String rejected = "kafka-reassign-partitions.sh would reject the whole file.";
    findings.add("invalid-file", ERROR, "fault", file.rejections(), rejected);
    findings.add(
        "unknown-partition",
        ERROR,
        "partition",
        file.partitionsUnknownTo(cluster),
        "The cluster does not have it. " + rejected);
    findings.add(
        "unknown-broker",
        ERROR,
        "broker",
        file.brokersUnknownTo(cluster),
        "The cluster does not have it. "
            + rejected
            + " If describe text only fails to show it, declare it with --racks or --broker-list.");
    findings.add(
        "broker-down",
        ERROR,
        "broker",
        cluster
            .brokers()
            .ids(
                broker ->
                    !broker.up()
                        && file.targets().values().stream()
                            .anyMatch(list -> list.contains(broker.id()))),
        "It is down. " + rejected);
    findings.add(
        "log-dirs",
        WARNING,
        "partition",
        file.withLogDirs(),
        "It names a log directory. Only the stock tool can run that; kafka-rf execute refuses it.");
    List<PartitionId> moving =
        file.targets().keySet().stream()
            .filter(
                id ->
                    cluster.partition(id) != null && requireNonNull(cluster.partition(id)).moving())
            .toList();
    findings.add(
        Words.name(Guard.MID_MOVE),
        ERROR,
        "partition",
        moving,
        "It is being reassigned, and a new target would lose the list to return to. Let the move"
            + " finish, or cancel it.");
    return file.movesOn(cluster).stream()
        .filter(
            move ->
                !requireNonNull(cluster.partition(move.id())).moving()
                    && move.to().stream().allMatch(cluster.brokers()::contains))
        .toList();
  }
}
