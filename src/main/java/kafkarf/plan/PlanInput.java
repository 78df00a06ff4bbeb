package kafkarf.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import kafkarf.message.Notice;
import kafkarf.message.UnplannableException;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.RefusedException;
import kafkarf.plan.guard.Violation;

/**
 * The planner's input: a cluster, and any problems with the text that the cluster was read from.
 *
 * @param warnings the warnings from reading the text. They name no file, so they can go into a plan
 *     folder
 * @param movingAt where the text shows each partition that is in mid-move, as FILE:LINE
 * @param unsure the partitions whose rows cannot be trusted, each with what is wrong and where
 */
public record PlanInput(
    ClusterState cluster,
    List<Notice> warnings,
    Map<PartitionId, String> movingAt,
    Map<PartitionId, String> unsure) {

  public static PlanInput of(ClusterState cluster) {
    return new PlanInput(cluster, List.of(), Map.of(), Map.of());
  }

  public PlanInput with(ClusterState changed) {
    return new PlanInput(changed, warnings, movingAt, unsure);
  }

  /**
   * Throws if the input text has a row that cannot be trusted for one of the {@code concerned}
   * partitions.
   */
  public void requireTrusted(Predicate<PartitionId> concerned) {
    List<PartitionId> untrusted = unsure.keySet().stream().filter(concerned).toList();
    if (!untrusted.isEmpty()) {
      throw new UnplannableException(
          PartitionId.topicsOf(untrusted),
          requireNonNull(unsure.get(untrusted.get(0))),
          "No rollback or verdict can rest on it. Read the cluster again with kafka-topics.sh"
              + " --describe, or leave the topic out of a plan with --exclude-topic.");
    }
  }

  /** Refuses partitions that are in mid-move, naming where the text shows that. */
  void requireAtRest(List<PartitionId> moving) {
    List<Violation> violations = new ArrayList<>();
    for (PartitionId id : moving) {
      Partition partition = requireNonNull(cluster.partition(id));
      String move = Violation.inFlight(partition.source(), partition.target());
      String place = movingAt.get(id);
      violations.add(
          new Violation(
              Guard.MID_MOVE, id, place == null ? move : "%s (%s)".formatted(move, place)));
    }
    RefusedException.unlessLifted(violations, Set.of());
  }
}
