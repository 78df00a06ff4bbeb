package kafkarf.plan.placement;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import kafkarf.message.UnplannableException;
import kafkarf.message.Words;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import org.jspecify.annotations.Nullable;

/**
 * The result of placement: the moves to the chosen replica lists. docs/placement.md gives the
 * numbered rules, and says why the result is the best.
 *
 * @param moves in order of partition
 * @param bentForDisks whether evenness was given up so that the plan fits the disks
 */
public record Placement(List<Move> moves, @Nullable ByteBalance byteBalance, boolean bentForDisks) {

  /**
   * Chooses the new replica lists of the given partitions. The topics must be in the cluster's
   * order, each must have a partition to place, and each such partition must have a leader.
   */
  public static Placement of(
      ClusterState cluster, List<TopicTargets> topics, PlacementRules rules) {
    requireEnoughBrokers(cluster.brokers(), topics, rules);
    ReplicaSlots slots = new ReplicaSlots(cluster.brokers(), topics, rules);
    ByteBalancer byBytes =
        rules.balance() == PlacementRules.Balance.BYTES ? new ByteBalancer(slots, cluster) : null;
    if (byBytes != null) {
      byBytes.balance();
    } else if (rules.rebalance()) {
      new Rebalancer(slots, cluster).balance();
    } else if (rules.balance() == PlacementRules.Balance.TOPIC) {
      new CountBalancer(slots, cluster).byTopic();
    } else {
      new CountBalancer(slots, cluster).byCluster();
    }
    boolean disksKnown = cluster.brokers().all().stream().anyMatch(broker -> broker.disk() != null);
    FailoverBalancer failover = new FailoverBalancer(slots, cluster);
    failover.reorder();
    if (byBytes == null) {
      failover.exchange(rules.balance() == PlacementRules.Balance.TOPIC);
    }
    boolean bent = false;
    if (disksKnown) {
      DiskFit disks = new DiskFit(slots, cluster, rules.maxDiskPercent());
      bent = !disks.fits() && disks.repair();
    }
    int[] lists = slots.ordered();
    if (rules.choosesLeaders()
        || IntStream.range(0, slots.partitions.length).anyMatch(slots::replaces)) {
      LeaderSlots leaders = new LeaderSlots(slots, lists, cluster);
      leaders.choose();
      failover.chooseSeconds(lists);
      leaders.putBarredLast();
    }
    return new Placement(movesOf(slots, lists), byBytes == null ? null : byBytes.result(), bent);
  }

  private static void requireEnoughBrokers(
      Brokers brokers, List<TopicTargets> topics, PlacementRules rules) {
    List<Integer> receivers = brokers.ids(rules::mayReceive);
    Set<String> tooLong = new TreeSet<>();
    Shortage worst = null;
    for (TopicTargets t : topics) {
      for (int i = 0; i < t.sizes().size(); i++) {
        int size = t.sizes().get(i);
        Replicas staying = t.staying().get(i);
        int lacking = brokersLacking(staying, size, receivers);
        if (lacking > 0) {
          tooLong.add(t.topic().name());
          if (worst == null || lacking > worst.lacking()) {
            worst = new Shortage(t.topic().idOf(t.partitions().get(i)), size, staying, lacking);
          }
        }
      }
    }
    if (worst == null) {
      return;
    }
    if (rules.replacedBrokers().isEmpty()) {
      throw new UnplannableException(
          tooLong,
          "%s cannot reach %s replicas: it is on %s, and new ones may go only to %s."
              .formatted(worst.id(), worst.size(), worst.staying(), Replicas.of(receivers)),
          "Name more brokers in --broker-list, or exclude or cordon fewer.");
    }
    throw new UnplannableException(
        tooLong,
        "%s needs %s, and only %s would be left for it."
            .formatted(
                worst.id(),
                Words.count(worst.size(), "broker"),
                worst.staying().plus(Replicas.of(receivers))),
        ("Add %s, or name its topic with --topic and a lower --replication-factor. Describe text"
                + " does not show empty brokers; declare them with --racks or --broker-list.")
            .formatted(Words.count(worst.lacking(), "broker")));
  }

  /** A partition that is to have {@code size} replicas, and has too few brokers for that. */
  private record Shortage(PartitionId id, int size, Replicas staying, int lacking) {}

  /** How many more brokers it would take to fill a list, beyond those that stay or may receive. */
  public static int brokersLacking(Replicas staying, int size, List<Integer> receivers) {
    return size <= receivers.size()
        ? 0
        : Math.max(0, size - staying.plus(Replicas.of(receivers)).size());
  }

  private static List<Move> movesOf(ReplicaSlots slots, int[] lists) {
    List<Move> moves = new ArrayList<>(slots.partitions.length);
    int[] list = new int[Replicas.MAX_SIZE];
    IntStream.range(0, slots.topics.size()).forEach(t -> addMoves(slots, t, lists, list, moves));
    return moves;
  }

  private static void addMoves(
      ReplicaSlots slots, int t, int[] lists, int[] list, List<Move> moves) {
    Topic topic = slots.topics.get(t).topic();
    for (int p = slots.firstOfTopic[t]; p < slots.firstOfTopic[t + 1]; p++) {
      int size = slots.start[p + 1] - slots.start[p];
      for (int i = 0; i < size; i++) {
        list[i] = slots.brokers.idAt(lists[slots.start[p] + i]);
      }
      Replicas target = Replicas.firstOf(list, size);
      Partition partition = slots.partitions[p];
      if (!target.equals(partition.replicas())) {
        moves.add(new Move(topic.idOf(partition), partition.replicas(), target));
      }
    }
  }
}
