package kafkarf.plan.placement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import kafkarf.model.Racks;

/**
 * Works out a lower bound on the load of the fullest broker, which no plan can beat. If some bytes
 * cannot leave a set of brokers, one of those brokers holds at least their mean. The bound is the
 * greatest such mean.
 */
final class ByteBound {
  private ByteBound() {}

  /**
   * Returns a lower bound on the fullest broker's bytes, relative to its capacity, under any
   * placement. It looks for bytes that cannot leave a single broker, a rack, a site or the whole
   * cluster. {@code slots} must already have a broker for every replica.
   */
  static double of(ReplicaSlots slots, long[] load, double[] capacity) {
    Racks racks = slots.brokers.racks();
    int[] counted =
        IntStream.range(0, load.length)
            .filter(
                b ->
                    slots.brokers.at(b).up()
                        && (load[b] > 0 || slots.mayReceive(b) || couldKeep(slots, b)))
            .toArray();
    List<IntUnaryOperator> groupings = new ArrayList<>(List.of(b -> 0, b -> b));
    IntStream.range(0, racks.levels())
        .forEach(level -> groupings.add(b -> racks.domainAt(level, b)));
    long[][] members = new long[groupings.size()][load.length * slots.words];
    double[][] bytes = new double[groupings.size()][load.length];
    double[][] room = new double[groupings.size()][load.length];
    for (int g = 0; g < members.length; g++) {
      for (int b : counted) {
        int set = groupings.get(g).applyAsInt(b);
        BrokerBits.set(members[g], set * slots.words, b);
        bytes[g][set] += (double) load[b];
        room[g][set] += capacity[b];
      }
    }
    double largest = Arrays.stream(counted).mapToDouble(b -> capacity[b]).max().orElse(1);
    double bound = 0;
    long[] options = new long[slots.words];
    for (int s = 0; s < slots.broker.length; s++) {
      if (slots.isFree(s) && slots.brokers.at(slots.broker[s]).up()) {
        long size = slots.partitions[slots.partitionOf[s]].knownBytes();
        bound = Math.max(bound, size / largest);
        Arrays.fill(options, 0);
        slots.addOptions(s, options);
        for (int g = 1; g < members.length; g++) {
          int set = groupings.get(g).applyAsInt(slots.broker[s]);
          bytes[g][set] -=
              BrokerBits.isWithin(options, members[g], set * slots.words) ? 0 : (double) size;
        }
      }
    }
    for (int g = 0; g < members.length; g++) {
      for (int set = 0; set < load.length; set++) {
        bound = room[g][set] > 0 ? Math.max(bound, bytes[g][set] / room[g][set]) : bound;
      }
    }
    return bound;
  }

  private static boolean couldKeep(ReplicaSlots slots, int b) {
    return IntStream.range(0, slots.partitions.length).anyMatch(p -> slots.existed(p, b));
  }
}
