package kafkarf.format;

import java.util.List;
import java.util.Map;
import kafkarf.model.ClusterState;
import kafkarf.model.PartitionId;

/**
 * A cluster read from text.
 *
 * @param warnings doubts about the text; they name no file, so they can go into a plan folder
 * @param movingAt the place, as FILE:LINE, of each partition that is shown in mid-move
 */
public record Described(
    ClusterState cluster, List<String> warnings, Map<PartitionId, String> movingAt) {
  public static Described of(ClusterState cluster) {
    return new Described(cluster, List.of(), Map.of());
  }

  public Described with(ClusterState changed) {
    return new Described(changed, warnings, movingAt);
  }
}
