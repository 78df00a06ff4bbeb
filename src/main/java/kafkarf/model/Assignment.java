package kafkarf.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The content of a reassignment file.
 *
 * @param targets the list wanted for each partition, in the file's order
 * @param rejections why kafka-reassign-partitions.sh would reject the file, whatever the cluster
 * @param ambiguous whether some rejection also leaves the file's meaning in doubt
 * @param withLogDirs the partitions that name a log directory other than "any"
 */
public record Assignment(
    Map<PartitionId, Replicas> targets,
    List<String> rejections,
    boolean ambiguous,
    List<PartitionId> withLogDirs) {

  /** The partitions that it names and the cluster does not have. */
  public List<PartitionId> partitionsUnknownTo(ClusterState cluster) {
    var finder = cluster.finder();
    return targets.keySet().stream().filter(id -> finder.apply(id) == null).toList();
  }

  /** The brokers that it names, in order. */
  public List<Integer> brokers() {
    Set<Integer> named = new HashSet<>();
    for (Replicas list : targets.values()) {
      for (int i = 0; i < list.size(); i++) {
        named.add(list.get(i));
      }
    }
    return named.stream().sorted().toList();
  }

  /**
   * The moves that it makes on this cluster, in order of partition. Partitions that the cluster
   * lacks are left out.
   */
  public List<Move> movesOn(ClusterState cluster) {
    List<Move> moves = new ArrayList<>();
    var finder = cluster.finder();
    for (var target : targets.entrySet()) {
      Partition partition = finder.apply(target.getKey());
      if (partition != null && !partition.source().equals(target.getValue())) {
        moves.add(new Move(target.getKey(), partition.source(), target.getValue()));
      }
    }
    moves.sort(Comparator.comparing(Move::id));
    return moves;
  }
}
