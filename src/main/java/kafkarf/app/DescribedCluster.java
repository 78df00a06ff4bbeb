package kafkarf.app;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.model.ClusterState;
import kafkarf.model.PartitionId;
import kafkarf.plan.PlanInput;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.status.Hold;
import kafkarf.run.ClusterReader;

/**
 * A cluster's state as read from describe text, a snapshot or the live cluster, with what was
 * noticed while reading it.
 *
 * @param warnings doubts about the input text; they name no file, so they can go into a plan folder
 * @param movingAt the place, as FILE:LINE, of each partition that is shown in mid-move
 * @param unsure the rows that cannot be trusted for a rollback, each with what is wrong and where
 * @param holds the min ISRs that runs have lowered for now; {@code cluster} has each topic's
 *     original value
 */
public record DescribedCluster(
    ClusterState cluster,
    List<Notice> warnings,
    Map<PartitionId, String> movingAt,
    Map<PartitionId, String> unsure,
    List<Hold> holds) {
  public DescribedCluster(
      ClusterState cluster,
      List<Notice> warnings,
      Map<PartitionId, String> movingAt,
      Map<PartitionId, String> unsure) {
    this(cluster, warnings, movingAt, unsure, List.of());
  }

  /**
   * Reads a live cluster as it would be with every borrowed setting put back, and warns of each min
   * ISR that a run has lowered.
   */
  public static DescribedCluster read(
      ClusterReader reader, Supplier<Loans> loans, Consumer<Notice> warn) {
    List<Hold> holds = new ArrayList<>();
    ClusterState cluster = reader.state(warn, loans, holds::add);
    holds.forEach(hold -> warn.accept(warningOf(hold)));
    return new DescribedCluster(cluster, List.of(), Map.of(), Map.of(), holds);
  }

  static Notice warningOf(Hold hold) {
    return Problem.MIN_ISR_HELD.notice(
        "min.insync.replicas of %s is held at %s by %s. Its own is %s, and that is the value used here."
            .formatted(hold.topic(), hold.now(), hold.holder(), hold.own()));
  }

  public static DescribedCluster of(ClusterState cluster) {
    return new DescribedCluster(cluster, List.of(), Map.of(), Map.of());
  }

  public DescribedCluster warning(List<Notice> more) {
    return new DescribedCluster(
        cluster,
        Stream.<Notice>concat(warnings.stream(), more.stream()).toList(),
        movingAt,
        unsure,
        holds);
  }

  public PlanInput input() {
    return new PlanInput(cluster, warnings, movingAt, unsure);
  }

  public DescribedCluster with(ClusterState changed) {
    return new DescribedCluster(changed, warnings, movingAt, unsure, holds);
  }
}
