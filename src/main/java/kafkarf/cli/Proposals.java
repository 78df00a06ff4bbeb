package kafkarf.cli;

import static java.util.Objects.requireNonNull;
import static kafkarf.model.Words.some;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kafkarf.format.Described;
import kafkarf.guard.ChangeGuards;
import kafkarf.guard.DiskGuard;
import kafkarf.model.ClusterState;
import kafkarf.model.Guard;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.RefusedException;
import kafkarf.model.Violation;
import kafkarf.model.Words;

/** Puts a plan through the guards and gathers what is to be said about it. */
final class Proposals {
  private Proposals() {}

  /**
   * Applies the guards to the moves of a new plan. A write outage only warns: the remedy is chosen
   * when the plan runs.
   *
   * @return the guards that fired and were lifted
   */
  static List<Guard> guard(
      ClusterState cluster, List<Move> moves, GuardOptions options, List<String> warnings) {
    List<Violation> refusals = new ArrayList<>();
    List<String> outages = new ArrayList<>();
    for (Violation violation :
        moves.isEmpty()
            ? List.<Violation>of()
            : ChangeGuards.check(cluster, moves, new DiskGuard(options.diskPercent()))) {
      if (violation.guard() == Guard.WRITE_OUTAGE) {
        outages.add(violation.subject());
      } else {
        refusals.add(violation);
      }
    }
    RefusedException.unlessLifted(refusals, options.allowed());
    if (!outages.isEmpty()) {
      warnings.add(
          "write-outage: "
              + some(outages)
              + " would refuse acks=all writes, and show consumers nothing new, while copying,"
              + " having fewer replicas than min.insync.replicas. Run with --hold-min-isr, or"
              + " follow the runbook.");
    }
    warnings.addAll(summarise("Allowed past ", refusals));
    return refusals.stream().map(Violation::guard).distinct().sorted().toList();
  }

  /** A sentence for each guard that fired. */
  static List<String> summarise(String opening, List<Violation> violations) {
    Map<Guard, List<Violation>> byGuard = new EnumMap<>(Guard.class);
    violations.forEach(
        violation ->
            byGuard.computeIfAbsent(violation.guard(), guard -> new ArrayList<>()).add(violation));
    List<String> warnings = new ArrayList<>();
    byGuard.forEach(
        (guard, cases) ->
            warnings.add(
                opening
                    + Words.name(guard)
                    + ": "
                    + cases.get(0).sentence()
                    + (cases.size() > 1
                        ? ", and " + Words.number(cases.size() - 1) + " more."
                        : ".")));
    return warnings;
  }

  /** Refuses selected partitions that are in mid-move, naming where the input shows it. */
  static void requireAtRest(List<PartitionId> moving, Described described) {
    List<Violation> violations = new ArrayList<>();
    for (PartitionId id : moving) {
      Partition partition = requireNonNull(described.cluster().partition(id));
      String place = described.movingAt().get(id);
      violations.add(
          new Violation(
              Guard.MID_MOVE,
              id.toString(),
              "has a reassignment in progress, from "
                  + partition.source()
                  + " to "
                  + partition.target()
                  + (place == null ? "" : " (" + place + ")")));
    }
    RefusedException.unlessLifted(violations, Set.of());
  }

  /** Warns of the partitions whose sizes are missing from figures that have others'. */
  static List<String> missingSizes(ClusterState cluster, List<Move> moves) {
    List<PartitionId> unsized =
        !cluster.hasSizes()
            ? List.of()
            : moves.stream()
                .map(Move::id)
                .filter(id -> requireNonNull(cluster.partition(id)).bytes() < 0)
                .toList();
    return unsized.isEmpty()
        ? List.of()
        : List.of("The size of " + some(unsized) + " is unknown and counted as zero.");
  }
}
