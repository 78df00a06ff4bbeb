package kafkarf.plan.placement;

import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import kafkarf.model.Broker;
import kafkarf.model.Brokers;
import kafkarf.model.Racks;

/**
 * Placement rule 3. A rack's <em>crowding</em> is what one more replica there would add to the skew
 * of a list.
 */
final class Crowding {
  final int[] rack;

  /** The brokers of each rack that may receive replicas. */
  final int[][] receiversIn;

  private final int words;
  private final int[] site;
  private final long[][] closeness;
  private final long[] receivers;
  private final long[] receiversOfRack;
  private final long[] receiversOfSite;

  Crowding(Brokers brokers, Predicate<Broker> mayReceive) {
    Racks racks = brokers.racks();
    int count = racks.count(racks.levels() - 1);
    words = BrokerBits.words(brokers.size());
    rack = IntStream.range(0, brokers.size()).map(racks::rackAt).toArray();
    site = IntStream.range(0, brokers.size()).map(b -> racks.domainAt(0, b)).toArray();
    receivers = new long[words];
    receiversOfRack = new long[count * words];
    receiversOfSite = new long[count * words];
    int[] member = new int[count];
    for (int b = 0; b < brokers.size(); b++) {
      member[rack[b]] = b;
      if (mayReceive.test(brokers.at(b))) {
        BrokerBits.set(receivers, 0, b);
        BrokerBits.set(receiversOfRack, rack[b] * words, b);
        BrokerBits.set(receiversOfSite, site[b] * words, b);
      }
    }
    int[] all = BitSet.valueOf(receivers).stream().toArray();
    receiversIn = new int[count][];
    Arrays.setAll(receiversIn, r -> Arrays.stream(all).filter(b -> rack[b] == r).toArray());
    closeness = new long[count][];
    Arrays.setAll(
        closeness,
        r -> Arrays.stream(member).mapToLong(b -> racks.closeness(member[r], b)).toArray());
  }

  boolean mayReceive(int b) {
    return BrokerBits.has(receivers, 0, b);
  }

  /** Adds a replica on this broker to the crowding of every rack. */
  void add(int b, long[] crowding) {
    long[] row = closeness[rack[b]];
    for (int r = 0; r < row.length; r++) {
      crowding[r] += row[r];
    }
  }

  /**
   * The crowding of a rack by the brokers from {@code first} up to {@code end}, leaving one out.
   */
  long of(int r, int[] brokers, int first, int end, int without) {
    long sum = 0;
    for (int s = first; s < end; s++) {
      sum += s == without ? 0 : closeness[r][rack[brokers[s]]];
    }
    return sum;
  }

  /** Finds the receivers that could stand in for one of those brokers at the same spread. */
  void standIns(int[] brokers, int first, int end, int slot, long[] found) {
    long own = of(rack[brokers[slot]], brokers, first, end, slot);
    if (own == 0) {
      System.arraycopy(receivers, 0, found, 0, words);
      for (int s = first; s < end; s++) {
        for (int w = 0; s != slot && w < words; w++) {
          found[w] &= ~receiversOfSite[site[brokers[s]] * words + w];
        }
      }
      return;
    }
    Arrays.fill(found, 0);
    for (int r = 0; r < closeness.length; r++) {
      if (of(r, brokers, first, end, slot) == own) {
        BrokerBits.or(found, 0, receiversOfRack, r * words, words);
      }
    }
  }
}
