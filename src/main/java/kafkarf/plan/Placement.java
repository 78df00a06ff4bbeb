package kafkarf.plan;

import java.util.ArrayList;
import java.util.List;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Figures;
import kafkarf.model.InputException;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import org.jspecify.annotations.Nullable;

/**
 * The chosen replica lists. docs/placement.md gives the rules and says why the result is the best.
 *
 * @param moves in order of partition
 * @param bentForDisks whether evenness was given up so that the plan fits the disks
 */
public record Placement(
    List<Move> moves, Figures.@Nullable ByteBalance byteBalance, boolean bentForDisks) {

  /**
   * Places the jobs, which must be in the cluster's order, not empty, and of partitions that have
   * leaders.
   */
  public static Placement of(ClusterState cluster, List<Job> jobs, Rules rules) {
    requireEnoughBrokers(cluster.brokers(), jobs, rules);
    Slots slots = new Slots(cluster.brokers(), jobs, rules);
    ByteBalancer byBytes =
        rules.balance() == Rules.Balance.BYTES ? new ByteBalancer(slots, cluster) : null;
    if (byBytes != null) {
      byBytes.balance();
    } else if (rules.balance() == Rules.Balance.TOPIC) {
      new CountBalance(slots, cluster).byTopic();
    } else {
      new CountBalance(slots, cluster).byCluster();
    }
    boolean disksKnown = cluster.brokers().all().stream().anyMatch(broker -> broker.disk() != null);
    Takeover takeover = new Takeover(slots, cluster);
    takeover.reorder();
    if (byBytes == null) {
      takeover.exchange(rules.balance() == Rules.Balance.TOPIC);
    }
    boolean bent = false;
    if (disksKnown) {
      DiskFit disks = new DiskFit(slots, cluster, rules.maxDiskPercent());
      bent = !disks.fits() && disks.repair();
    }
    return new Placement(movesOf(slots), byBytes == null ? null : byBytes.result(), bent);
  }

  private static void requireEnoughBrokers(Brokers brokers, List<Job> jobs, Rules rules) {
    List<Integer> receivers = brokers.ids(rules::mayReceive);
    for (Job job : jobs) {
      for (int i = 0; i < job.sizes().size(); i++) {
        int size = job.sizes().get(i);
        if (size <= receivers.size()) {
          continue;
        }
        Partition partition = job.partitions().get(i);
        if (size > partition.replicas().plus(Replicas.of(receivers)).size()) {
          throw new InputException(
              job.topic().idOf(partition)
                  + " cannot reach "
                  + size
                  + " replicas: it is on "
                  + partition.replicas()
                  + ", and new ones may go only to "
                  + Replicas.of(receivers)
                  + ".",
              "Name more brokers in --broker-list, or exclude fewer.");
        }
      }
    }
  }

  private static List<Move> movesOf(Slots slots) {
    List<Move> moves = new ArrayList<>(slots.partitions.length);
    int[] list = new int[Replicas.MAX_SIZE];
    for (int job = 0; job < slots.jobs.size(); job++) {
      addMoves(slots, job, list, moves);
    }
    return moves;
  }

  private static void addMoves(Slots slots, int job, int[] list, List<Move> moves) {
    Topic topic = slots.jobs.get(job).topic();
    for (int p = slots.firstOfJob[job]; p < slots.firstOfJob[job + 1]; p++) {
      int size = slots.order(p, list);
      for (int i = 0; i < size; i++) {
        list[i] = slots.brokers.idAt(list[i]);
      }
      Replicas target = Replicas.firstOf(list, size);
      Partition partition = slots.partitions[p];
      if (!target.equals(partition.replicas())) {
        moves.add(new Move(topic.idOf(partition), partition.replicas(), target));
      }
    }
  }
}
