package kafkarf.plan;

import java.util.ArrayList;
import java.util.List;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Topic;

/**
 * Finds the partitions that may be in the middle of a reassignment which the input does not show.
 * The sign is a replica that is up but out of sync.
 */
public final class HiddenMoves {
  private HiddenMoves() {}

  /**
   * The partitions of these topics that may be in a hidden reassignment.
   *
   * <p>If the input is known not to show moves, a lagging replica is enough for suspicion. Other
   * describe text can hide a move too, if the user who saved it lacked Describe on the cluster.
   * There it takes a second sign: the topic is throttled, the partition's list is longer than
   * another of the topic's, or every preferred leader of the topic is out of sync.
   */
  public static List<PartitionId> in(ClusterState cluster, List<Topic> topics) {
    boolean neverShown = cluster.gaps().contains(ClusterState.Gap.MOVES);
    List<PartitionId> suspect = new ArrayList<>();
    if (!neverShown && cluster.id() != null) {
      return suspect;
    }
    for (Topic topic : topics) {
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
