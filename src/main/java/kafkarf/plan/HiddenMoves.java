package kafkarf.plan;

import java.util.ArrayList;
import java.util.List;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Topic;

/**
 * Finds the partitions that look as if they were in mid-move, where the input may not show that.
 */
public final class HiddenMoves {
  private HiddenMoves() {}

  /**
   * Text can always hide a move, from a user without Describe on the cluster. Then it takes more
   * than a lagging replica to suspect one: a throttle, a list that is longer than the others, or
   * every preferred leader lagging.
   */
  public static List<PartitionId> in(ClusterState cluster, List<Topic> topics) {
    boolean neverShown = cluster.gaps().contains(ClusterState.Gap.MOVES);
    List<PartitionId> suspect = new ArrayList<>();
    for (Topic topic : neverShown || cluster.id() == null ? topics : List.<Topic>of()) {
      List<Partition> lagging =
          topic.partitions().stream()
              .filter(
                  p ->
                      p.isr().size() + topic.settings().observers() < p.replicas().size()
                          && !p.moving()
                          && p.hasLeader())
              .filter(p -> p.replicas().minus(p.isr()).stream().anyMatch(cluster.brokers()::isUp))
              .toList();
      if (!lagging.isEmpty()) {
        int shortest =
            topic.partitions().stream().mapToInt(p -> p.replicas().size()).min().orElseThrow();
        boolean all =
            neverShown
                || topic.settings().throttled()
                || topic.partitions().stream()
                    .noneMatch(p -> p.isr().contains(p.replicas().first()));
        lagging.stream()
            .filter(p -> all || p.replicas().size() > shortest)
            .forEach(p -> suspect.add(topic.idOf(p)));
      }
    }
    return suspect;
  }
}
