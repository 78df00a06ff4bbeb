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
 * @param unreadable the partitions that it lists with a list that is no list, such as one with a
 *     broker twice
 * @param rejections why kafka-reassign-partitions.sh would reject the file, whatever the cluster
 * @param ambiguous whether some rejection also leaves the file's meaning in doubt
 * @param readInPart whether the stock tool takes it all the same, and drops a part without a word
 * @param logDirs the log directories that it names, other than "any"
 */
public record Assignment(
    Map<PartitionId, Replicas> targets,
    Set<PartitionId> unreadable,
    List<String> rejections,
    boolean ambiguous,
    Map<ReplicaId, String> logDirs,
    boolean readInPart) {

  /**
   * A file beside a cluster.
   *
   * @param moves those that it makes on the partitions that exist, in order of partition
   * @param unknown the partitions that it names and the cluster does not have
   * @param brokers those that it names, in order
   */
  public record Effect(List<Move> moves, List<PartitionId> unknown, List<Integer> brokers) {}

  /** How many different partitions it lists. */
  public int listed() {
    return targets.size()
        + (int) unreadable.stream().filter(id -> !targets.containsKey(id)).count();
  }

  public Effect on(ClusterState cluster) {
    List<Move> moves = new ArrayList<>();
    List<PartitionId> unknown = new ArrayList<>();
    Set<Integer> named = new HashSet<>();
    var finder = cluster.finder();
    targets.forEach(
        (id, list) -> {
          Partition partition = finder.apply(id);
          if (partition == null) {
            unknown.add(id);
          } else if (!partition.source().equals(list)) {
            moves.add(new Move(id, partition.source(), list));
          }
          for (int i = 0; i < list.size(); i++) {
            named.add(list.get(i));
          }
        });
    moves.sort(Comparator.comparing(Move::id));
    return new Effect(moves, unknown, named.stream().sorted().toList());
  }
}
