package kafkarf.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The content of a reassignment file, as kafka-reassign-partitions.sh takes it, and what is wrong
 * with the file.
 *
 * @param targets the replica list wanted for each partition, in the file's order
 * @param unreadable the partitions for which the file gives an invalid replica list, such as one
 *     that names a broker twice
 * @param rejections why kafka-reassign-partitions.sh would reject the file, whatever the cluster
 * @param ambiguous whether one of the rejections also makes it unclear what the file asks for
 * @param readInPart whether kafka-reassign-partitions.sh would accept the faulty file, and silently
 *     ignore part of it
 * @param logDirs the log directories that the file names, other than "any"
 */
public record Assignment(
    Map<PartitionId, Replicas> targets,
    Set<PartitionId> unreadable,
    List<String> rejections,
    boolean ambiguous,
    Map<ReplicaId, String> logDirs,
    boolean readInPart) {

  /**
   * What a reassignment file would do to a given cluster.
   *
   * @param moves the changes that the file makes to existing partitions, sorted by partition
   * @param unknown the partitions that the file names and the cluster does not have
   * @param brokers the ids of all brokers that the file names, sorted
   */
  public record Effect(List<Move> moves, List<PartitionId> unknown, List<Integer> brokers) {}

  /** How many different partitions the file lists, with a valid replica list or not. */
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
