package kafkarf.plan.guard;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import kafkarf.model.Broker;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;

/**
 * Checks a whole set of moves against the guards that need only a description of the cluster, and
 * no connection to it.
 */
public final class ChangeGuards {
  private ChangeGuards() {}

  /**
   * Returns every guard violation of the moves. The cluster must hold each partition and broker
   * that the moves name.
   */
  public static List<Violation> check(ClusterState cluster, List<Move> moves, int maxDiskPercent) {
    List<Violation> found = new ArrayList<>();
    DiskBudget disks = new DiskBudget(maxDiskPercent, cluster.brokers());
    Set<Integer> cordoned = Set.copyOf(cluster.brokers().ids(Broker::cordoned));
    Topic topic = null;
    for (Move move : moves) {
      if (topic == null || !topic.name().equals(move.id().topic())) {
        topic = requireNonNull(cluster.topic(move.id().topic()));
      }
      Partition partition = requireNonNull(topic.partition(move.id().partition()));
      PartitionGuards.checkMove(topic, partition, move.to(), found);
      if (!cordoned.isEmpty()) {
        PartitionGuards.checkCordons(move.id(), move.to(), cordoned::contains, found);
      }
      addCopies(disks, partition, move.to(), partition.replicas());
    }
    for (Topic each : cluster.topics()) {
      for (Partition partition : each.partitions()) {
        if (partition.moving()) {
          found.add(PartitionGuards.foreignMove(each.idOf(partition), partition.target(), null));
          addCopies(disks, partition, partition.adding(), partition.isr());
        }
      }
    }
    found.addAll(disks.violations());
    return found;
  }

  private static void addCopies(
      DiskBudget disks, Partition partition, Replicas wanted, Replicas present) {
    for (int i = 0; partition.bytes() > 0 && i < wanted.size(); i++) {
      if (!present.contains(wanted.get(i))) {
        disks.addCopy(wanted.get(i), partition.bytes(), null);
      }
    }
  }
}
