package kafkarf.plan.guard;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import kafkarf.model.Broker;
import kafkarf.model.ClusterState;
import kafkarf.model.Disk;
import kafkarf.model.Move;
import kafkarf.model.Stage;

/**
 * Finds the brokers with several volumes where the copies could overfill one of them. A run of
 * kafka-rf then chooses the log directory. kafka-reassign-partitions.sh leaves the choice to the
 * broker, which does not look at free space.
 */
public final class SmallVolumes {
  private SmallVolumes() {}

  /**
   * For each stage number, the brokers that the stage copies to, and whose volume with the least
   * room cannot take all that the broker has gained by then.
   */
  public static SortedMap<Integer, Set<Integer>> byStage(
      ClusterState cluster, List<Stage> stages, int maxPercent) {
    Map<Integer, Long> room = new HashMap<>();
    for (Broker broker : cluster.brokers().all()) {
      if (broker.disk() == null) {
        continue;
      }
      for (Disk volume : broker.disk().volumes()) {
        room.merge(broker.id(), volume.roomBelow(maxPercent), Math::min);
      }
    }
    SortedMap<Integer, Set<Integer>> tight = new TreeMap<>();
    if (room.isEmpty()) {
      return tight;
    }
    for (Stage stage : stages) {
      for (Move move : stage.moves()) {
        long size = requireNonNull(cluster.partition(move.id())).knownBytes();
        for (int broker : move.added().filter(room::containsKey).toList()) {
          if (size > 0 && room.merge(broker, -size, Long::sum) < 0) {
            tight.computeIfAbsent(stage.number(), number -> new TreeSet<>()).add(broker);
          }
        }
      }
    }
    return tight;
  }
}
