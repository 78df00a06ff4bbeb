package kafkarf.model;

import static java.util.stream.Collectors.groupingBy;

import java.util.Arrays;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The best that lists can be spread over the sites and racks of some brokers. */
public final class BestSpread {
  private final Brokers brokers;
  private final int[] usable;

  /** By length; filled as needed. */
  private final long[] leastSkews;

  public BestSpread(Brokers brokers, Predicate<Broker> usable) {
    this.brokers = brokers;
    this.usable =
        IntStream.range(0, brokers.size()).filter(b -> usable.test(brokers.at(b))).toArray();
    leastSkews = new long[this.usable.length + 1];
    Arrays.fill(leastSkews, -1);
  }

  /** Whether no list of the same length is better spread. */
  public boolean isMetBy(Replicas list) {
    int size = list.size();
    if (size > usable.length) {
      return true;
    }
    if (leastSkews[size] < 0) {
      leastSkews[size] = brokers.rackSkew(anyOf(size));
    }
    return brokers.rackSkew(list) <= leastSkews[size];
  }

  /** One of the best lists of this length; a shorter one if there are too few brokers. */
  public Replicas anyOf(int size) {
    return Replicas.of(list(size, b -> false).map(brokers::idAt).toArray());
  }

  /**
   * A best list, by broker index, with as few of some brokers as it can have. Skew is convex, so a
   * greedy choice finds one.
   */
  private IntStream list(int size, IntPredicate avoided) {
    long[] crowding = new long[usable.length];
    Arrays.setAll(crowding, i -> avoided.test(usable[i]) ? 1 : 0);
    int[] list = new int[Math.min(size, usable.length)];
    for (int at = 0; at < list.length; at++) {
      int best = 0;
      for (int i = 1; i < usable.length; i++) {
        best = crowding[i] < crowding[best] ? i : best;
      }
      list[at] = usable[best];
      for (int i = 0; i < usable.length; i++) {
        crowding[i] =
            i == best || crowding[i] == Long.MAX_VALUE
                ? Long.MAX_VALUE
                : crowding[i] + 2 * brokers.racks().closeness(usable[i], list[at]);
      }
    }
    return Arrays.stream(list);
  }

  /**
   * A site or rack, and the replicas that each of its brokers has to take on average, beside the
   * mean of all brokers.
   */
  public record Share(String domain, int brokers, double replicas, double mean) {}

  /**
   * For each usable broker, by id, the greatest share that the best spread of so many lists of each
   * length forces on it.
   */
  public SortedMap<Integer, Share> forcedShares(Map<Integer, Integer> lists) {
    Racks racks = brokers.racks();
    double mean =
        lists.entrySet().stream()
                .mapToDouble(each -> (double) each.getKey() * each.getValue())
                .sum()
            / Math.max(1, usable.length);
    SortedMap<Integer, Share> shares = new TreeMap<>();
    Arrays.stream(usable)
        .forEach(b -> shares.put(brokers.idAt(b), new Share("", usable.length, mean, mean)));
    for (int each = 0; each < racks.levels(); each++) {
      int level = each;
      for (var domain :
          Arrays.stream(usable)
              .boxed()
              .collect(groupingBy(b -> racks.domainAt(level, b)))
              .entrySet()) {
        IntPredicate inside = b -> racks.domainAt(level, b) == domain.getKey();
        double forced =
            lists.entrySet().stream()
                .mapToDouble(
                    size ->
                        (double) size.getValue()
                            * list(size.getKey(), inside).filter(inside).count())
                .sum();
        int members = domain.getValue().size();
        if (forced / members > mean && domain.getKey() < racks.names(level).size()) {
          Share share =
              new Share(racks.names(level).get(domain.getKey()), members, forced / members, mean);
          domain
              .getValue()
              .forEach(
                  b ->
                      shares.merge(
                          brokers.idAt(b),
                          share,
                          (wider, same) -> share.replicas() > wider.replicas() ? share : wider));
        }
      }
    }
    return shares;
  }
}
