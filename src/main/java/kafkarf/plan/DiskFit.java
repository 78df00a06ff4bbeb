package kafkarf.plan;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import kafkarf.model.ClusterState;
import kafkarf.model.Disk;

/** Moves new replicas off brokers whose disks they would overfill, at equal rack spread. */
final class DiskFit {
  private final Slots slots;

  /** Bytes that each broker can still gain; negative where the plan overfills it. */
  private final long[] room;

  private final int[] replicas;

  DiskFit(Slots slots, ClusterState cluster, int maxPercent) {
    this.slots = slots;
    room = new long[slots.brokers.size()];
    replicas = new int[room.length];
    for (int b = 0; b < room.length; b++) {
      Disk disk = slots.brokers.at(b).disk();
      room[b] = disk == null ? Long.MAX_VALUE / 2 : Math.max(0, disk.roomBelow(maxPercent));
    }
    slots.visitCluster(
        cluster,
        (broker, partition) -> {
          replicas[broker]++;
          room[broker] -=
              partition.source().contains(slots.brokers.idAt(broker))
                      || partition.isr().contains(slots.brokers.idAt(broker))
                  ? 0
                  : partition.knownBytes();
        });
  }

  boolean fits() {
    return Arrays.stream(room).allMatch(left -> left >= 0);
  }

  /**
   * Tries to make the plan fit, largest replicas first so that few have to move. If it cannot,
   * nothing changes.
   */
  boolean repair() {
    int[] before = slots.broker.clone();
    List<Integer> movable =
        IntStream.range(0, before.length)
            .filter(s -> room[before[s]] < 0 && gainAt(s) > 0)
            .boxed()
            .sorted(Comparator.comparingLong(s -> -gainAt(s)))
            .toList();
    for (int slot : movable) {
      if (room[slots.broker[slot]] < 0) {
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
    int best = -1;
    for (int to = 0; to < room.length; to++) {
      if (room[to] >= size
          && (best < 0 || replicas[to] < replicas[best])
          && slots.canSwap(slot, to)) {
        best = to;
      }
    }
    if (best >= 0) {
      room[slots.broker[slot]] += size;
      replicas[slots.broker[slot]]--;
      room[best] -= size;
      replicas[best]++;
      slots.broker[slot] = best;
    }
  }

  private long gainAt(int slot) {
    int p = slots.partitionOf[slot];
    return slots.existed(p, slots.broker[slot]) ? 0 : slots.partitions[p].knownBytes();
  }
}
