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
 * Finds where copies fit a broker, but not each of its volumes. A run chooses the directory then;
 * the stock tool leaves that to the broker, which does not look at free space.
 */
public final class SmallVolumes {
  private SmallVolumes() {}

  /**
   * By stage: the brokers that it copies to, and whose smallest volume has no room for all they
   * have gained by then.
   */
  public static SortedMap<Integer, Set<Integer>> byStage(
      ClusterState cluster, List<Stage> stages, int maxPercent) {
    Map<Integer, Long> room = new HashMap<>();
    for (Broker broker : cluster.brokers().all()) {
      for (Disk volume : broker.disk() == null ? List.<Disk>of() : broker.disk().volumes()) {
        room.merge(broker.id(), volume.roomBelow(maxPercent), Math::min);
      }
    }
    SortedMap<Integer, Set<Integer>> tight = new TreeMap<>();
    for (Stage stage : room.isEmpty() ? List.<Stage>of() : stages) {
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
