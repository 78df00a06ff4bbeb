package kafkarf.model;

import java.util.Arrays;

/**
 * How many losses a partition is sure to survive, whichever brokers or racks they hit. -1 means
 * that it does not work even now.
 *
 * @param brokers broker losses that leave it readable, and writable at acks=0 or 1
 * @param brokersAcksAll broker losses that leave it writable at acks=all
 */
public record Survival(int brokers, int brokersAcksAll, int racks, int racksAcksAll) {
  private static final int FAILING = -1;

  /** An acks=all figure, where min ISR is not known. */
  public static final int UNKNOWN = -2;

  /** The starting point for {@link #worst}. */
  public static final Survival UNLIMITED =
      new Survival(Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE);

  /** The survival of these copies of a partition, whose replica list has so many brokers. */
  public static Survival of(Replicas copies, int listed, TopicSettings settings, Brokers brokers) {
    Survival survival = of(copies, settings.effectiveMinIsr(listed), brokers);
    return copies.isEmpty() || settings.knowsEffectiveMinIsr(listed)
        ? survival
        : new Survival(survival.brokers, UNKNOWN, survival.racks, UNKNOWN);
  }

  private static Survival of(Replicas copies, int minIsr, Brokers brokers) {
    int[] racks = new int[copies.size()];
    int[] held = new int[copies.size()];
    int used = 0;
    for (int i = 0; i < copies.size(); i++) {
      racks[used] = brokers.rackOf(copies.get(i));
      int at = 0;
      while (racks[at] != racks[used]) {
        at++;
      }
      held[at]++;
      used = Math.max(used, at + 1);
    }
    if (used < copies.size()) {
      Arrays.sort(held, 0, used);
    }
    int lost = -1;
    for (int left = copies.size(); left >= minIsr; left -= held[used - 1 - lost]) {
      lost++;
    }
    return new Survival(copies.size() - 1, Math.max(-1, copies.size() - minIsr), used - 1, lost);
  }

  /** The survival of a partition once these replicas are in sync, but for those that are down. */
  public static Survival atRest(Replicas replicas, TopicSettings settings, Brokers brokers) {
    return of(brokers.live(replicas), replicas.size(), settings, brokers);
  }

  public Survival worst(Survival other) {
    return new Survival(
        Math.min(brokers, other.brokers),
        least(brokersAcksAll, other.brokersAcksAll),
        Math.min(racks, other.racks),
        least(racksAcksAll, other.racksAcksAll));
  }

  /** Nothing that is unknown can be worse than failing. */
  private static int least(int one, int other) {
    return one == FAILING || other == FAILING ? FAILING : Math.min(one, other);
  }

  /** One of the figures, for people. */
  public static String spelled(int losses) {
    return losses == UNKNOWN ? "unknown" : losses == FAILING ? "failing" : Integer.toString(losses);
  }
}
