package kafkarf.plan.placement;

import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import kafkarf.model.Broker;
import kafkarf.model.Brokers;
import kafkarf.model.Racks;

/**
 * Measures how a replica list is spread over racks and sites, for placement rule 3. A rack's
 * <em>crowding</em> is what one more replica there would add to the list's {@link
 * Brokers#rackSkew}; it is 0 if the list has no replica in that rack or its site. A <em>domain</em>
 * is a site or a rack, and a <em>receiver</em> is a broker that may get new replicas.
 */
final class Crowding {
  final int[] rack;

  /** The brokers of each rack that may receive replicas. */
  final int[][] receiversIn;

  private final int words;

  /**
   * For each level of the rack hierarchy, widest first, the site or rack that each broker is in.
   */
  private final int[][] domain;

  /**
   * For each level of the rack hierarchy, the penalty for two replicas of a partition that share a
   * site or rack of that level.
   */
  private final long[] weight;

  private final long[][] closeness;
  private final long[] receivers;

  /**
   * For each level of the rack hierarchy, a bit set for each site or rack of its brokers that may
   * receive replicas.
   */
  private final long[][] receiversOf;

  Crowding(Brokers brokers, Predicate<Broker> mayReceive) {
    Racks racks = brokers.racks();
    int count = racks.count(racks.levels() - 1);
    words = BrokerBits.words(brokers.size());
    rack = IntStream.range(0, brokers.size()).map(racks::rackAt).toArray();
    domain = new int[racks.levels()][brokers.size()];
    weight = IntStream.range(0, domain.length).mapToLong(racks::weightOf).toArray();
    receivers = new long[words];
    receiversOf = new long[domain.length][count * words];
    int[] member = new int[count];
    for (int b = 0; b < brokers.size(); b++) {
      member[rack[b]] = b;
      boolean receives = mayReceive.test(brokers.at(b));
      if (receives) {
        BrokerBits.set(receivers, 0, b);
      }
      for (int level = 0; level < domain.length; level++) {
        domain[level][b] = racks.domainAt(level, b);
        if (receives) {
          BrokerBits.set(receiversOf[level], domain[level][b] * words, b);
        }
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

  /**
   * Updates {@code crowding}, each rack's penalty for taking a partition's next replica, once the
   * partition has got a replica on broker {@code b}.
   */
  void add(int b, long[] crowding) {
    long[] row = closeness[rack[b]];
    for (int r = 0; r < row.length; r++) {
      crowding[r] += row[r];
    }
  }

  /**
   * The penalty for placing a partition's replica in rack {@code r}, which grows with each of its
   * other replicas in that rack or site. The replicas are {@code brokers} from index {@code first}
   * up to {@code end}, leaving out index {@code without}.
   */
  long of(int r, int[] brokers, int first, int end, int without) {
    long sum = 0;
    for (int s = first; s < end; s++) {
      sum += s == without ? 0 : closeness[r][rack[brokers[s]]];
    }
    return sum;
  }

  /**
   * Writes to {@code found} the brokers that could take over the replica at index {@code slot} and
   * leave its partition's rack spread as it is. The partition's replicas are {@code brokers} from
   * index {@code first} up to {@code end}.
   *
   * <p>A broker's crowding depends only on the narrowest domain that it shares with the list. So
   * this method goes through the list's own domains, from wide to narrow, and never through all
   * racks.
   */
  void standIns(int[] brokers, int first, int end, int slot, long[] found) {
    long own = of(rack[brokers[slot]], brokers, first, end, slot);
    for (int w = 0; w < words; w++) {
      found[w] = own == 0 ? receivers[w] : 0;
    }
    int levels = own == 0 ? 1 : domain.length;
    for (int level = 0; level < levels; level++) {
      for (int s = first; s < end; s++) {
        if (s == slot) {
          continue;
        }
        boolean same = own > 0 && downTo(level, brokers[s], brokers, first, end, slot) == own;
        int row = domain[level][brokers[s]] * words;
        for (int w = 0; w < words; w++) {
          long members = receiversOf[level][row + w];
          found[w] = same ? found[w] | members : found[w] & ~members;
        }
      }
    }
  }

  /**
   * The rack-spread penalty of a replica that shares broker {@code b}'s site or rack at this level
   * of the hierarchy, and shares no narrower one with the partition's other replicas.
   */
  private long downTo(int level, int b, int[] brokers, int first, int end, int without) {
    long sum = 0;
    for (int s = first; s < end; s++) {
      for (int l = 0; s != without && l <= level && domain[l][brokers[s]] == domain[l][b]; l++) {
        sum += weight[l];
      }
    }
    return sum;
  }
}
