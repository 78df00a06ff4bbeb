package kafkarf.app;

import java.util.List;
import java.util.Map;
import kafkarf.message.Reason;
import kafkarf.model.ClusterState;
import kafkarf.model.PartitionId;

/**
 * A cluster, from whichever source.
 *
 * @param warnings doubts about the text; they name no file, so they can go into a plan folder
 * @param movingAt the place, as FILE:LINE, of each partition that is shown in mid-move
 */
public record DescribedCluster(
    ClusterState cluster, List<Reason> warnings, Map<PartitionId, String> movingAt) {
  public static DescribedCluster of(ClusterState cluster) {
    return new DescribedCluster(cluster, List.of(), Map.of());
  }

  public DescribedCluster with(ClusterState changed) {
    return new DescribedCluster(changed, warnings, movingAt);
  }
}
