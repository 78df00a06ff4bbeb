package kafkarf.plan.placement;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import kafkarf.model.ClusterState;
import kafkarf.plan.guard.DiskBudget;

/**
 * Moves new replicas off the brokers whose disks they would overfill, without changing how well any
 * list is spread over racks.
 */
final class DiskFit {
  private final ReplicaSlots slots;

  private final DiskBudget disks;

  private final int[] replicas;

  DiskFit(ReplicaSlots slots, ClusterState cluster, int maxPercent) {
    this.slots = slots;
    disks = new DiskBudget(maxPercent, slots.brokers);
    replicas = new int[slots.brokers.size()];
    slots.visitCluster(
        cluster,
        (broker, partition) -> {
          replicas[broker]++;
          int id = slots.brokers.idAt(broker);
          if (!partition.source().contains(id) && !partition.isr().contains(id)) {
            disks.addCopy(id, partition.bytes(), null);
          }
        });
  }

  boolean fits() {
    return disks.violations().isEmpty();
  }

  private boolean isOverfull(int slot) {
    return disks.isOverfull(slots.brokers.idAt(slots.broker[slot]));
  }

  /**
   * Tries to make the plan fit the disks, and returns whether it fits. The largest replicas move
   * first, so that few have to. If the plan cannot be made to fit, the slots are left as they were.
   */
  boolean repair() {
    int[] before = slots.broker.clone();
    List<Integer> movable =
        IntStream.range(0, before.length)
            .filter(s -> isOverfull(s) && gainAt(s) > 0)
            .boxed()
            .sorted(Comparator.comparingLong(s -> -gainAt(s)))
            .toList();
    for (int slot : movable) {
      if (isOverfull(slot)) {
        rehome(slot);
      }
    }
    if (!fits()) {
      System.arraycopy(before, 0, slots.broker, 0, before.length);
    }
    return fits();
  }

  private void rehome(int slot) {
    long size = gainAt(slot);
    int p = slots.partitionOf[slot];
    long[] options = new long[slots.words];
    slots.addOptions(slot, options);
    int best = -1;
    for (int to = 0; to < replicas.length; to++) {
      if (BrokerBits.has(options, 0, to)
          && (slots.existed(p, to) || disks.fits(slots.brokers.idAt(to), size, null))
          && (best < 0 || replicas[to] < replicas[best])) {
        best = to;
      }
    }
    if (best >= 0) {
      disks.removeCopy(slots.brokers.idAt(slots.broker[slot]), size);
      replicas[slots.broker[slot]]--;
      slots.broker[slot] = best;
      disks.addCopy(slots.brokers.idAt(best), gainAt(slot), null);
      replicas[best]++;
    }
  }

  private long gainAt(int slot) {
    int p = slots.partitionOf[slot];
    return slots.existed(p, slots.broker[slot]) ? 0 : slots.partitions[p].knownBytes();
  }
}
