package kafkarf.model;

import static java.util.stream.Collectors.groupingBy;

import java.util.Arrays;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Works out how evenly a replica list can be spread, at best, over the sites and racks of the
 * usable brokers.
 */
public final class BestSpread {
  private final Brokers brokers;
  private final int[] usable;

  /**
   * The lowest possible {@link Brokers#rackSkew} for each list length, or -1 until it is first
   * needed.
   */
  private final long[] leastSkews;

  public BestSpread(Brokers brokers, Predicate<Broker> usable) {
    this.brokers = brokers;
    this.usable =
        IntStream.range(0, brokers.size()).filter(b -> usable.test(brokers.at(b))).toArray();
    leastSkews = new long[this.usable.length + 1];
    Arrays.fill(leastSkews, -1);
  }

  /**
   * Whether a replica list is spread as well as any list of its length on the usable brokers can
   * be.
   */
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

  /**
   * Returns a best-spread replica list of this length, or a shorter list if there are too few
   * usable brokers.
   */
  public Replicas anyOf(int size) {
    return Replicas.of(list(size, b -> false).map(brokers::idAt).toArray());
  }

  /**
   * Builds a best-spread list of broker indexes, using as few of the {@code avoided} brokers as
   * such a list can. Rack skew is convex, so it is enough to pick the least crowded broker each
   * time.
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
   * The number of replicas that each broker of one site or rack has to take.
   *
   * @param domain the name of the site or rack; empty if the share is simply the mean
   * @param brokers how many usable brokers share the load
   * @param replicas the average number of replicas on each of these brokers
   * @param mean the average number of replicas on all usable brokers, for comparison
   */
  public record Share(String domain, int brokers, double replicas, double mean) {}

  /**
   * Works out, by broker id, how many replicas each usable broker has to take if every partition is
   * spread as well as possible. That is the mean, unless the broker's rack or site forces more. For
   * example, with three racks and replication factor 3, a broker that is alone in its rack gets a
   * replica of every partition.
   *
   * @param lists the number of partitions of each replication factor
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
