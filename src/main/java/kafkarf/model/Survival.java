package kafkarf.model;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How many failures a partition is sure to survive, in the worst case. There are figures for each
 * <em>kind</em> of loss: of brokers, of racks, and then of each level of sites, the widest last. A
 * figure of -1 means that the partition is failing already.
 *
 * <p>For example, three in-sync replicas with min ISR 2 survive the loss of two brokers, or of one
 * broker for acks=all writes.
 */
public final class Survival {
  public static final int BROKERS = 0;
  public static final int RACKS = 1;

  /** The figure for acks=all writes when the topic's min ISR is not known. */
  public static final int UNKNOWN = -2;

  private static final int FAILING = -1;

  /**
   * The starting value for finding, with {@link #worst}, the fewest losses that any of many
   * partitions survives. It has no figures of its own.
   */
  public static final Survival UNLIMITED = new Survival(new int[0]);

  /**
   * Two figures for each kind of loss: how many losses leave the partition readable and writable at
   * acks=0 or 1, and how many leave it writable at acks=all.
   */
  private final int[] figures;

  private Survival(int[] figures) {
    this.figures = figures;
  }

  /**
   * Works out how many losses a partition survives.
   *
   * @param copies the replicas that are counted as having the data
   * @param listed the length of the partition's replica list, which can cap its min ISR
   */
  public static Survival of(Replicas copies, int listed, TopicSettings settings, Brokers brokers) {
    int minIsr = settings.effectiveMinIsr(listed);
    boolean known = copies.isEmpty() || settings.knowsEffectiveMinIsr(listed);
    int levels = brokers.racks().levels();
    int[] figures = new int[2 * (1 + levels)];
    figures[0] = copies.size() - 1;
    figures[1] = known ? Math.max(FAILING, copies.size() - minIsr) : UNKNOWN;
    for (int kind = RACKS; kind <= levels; kind++) {
      int[] held = brokers.perDomain(copies, levels - kind);
      int lost = FAILING;
      for (int left = copies.size(); left >= minIsr; left -= held[lost]) {
        lost++;
      }
      figures[2 * kind] = held.length - 1;
      figures[2 * kind + 1] = known ? lost : UNKNOWN;
    }
    return new Survival(figures);
  }

  /**
   * Works out how many losses a partition with this replica list survives once all its replicas on
   * live brokers are in sync.
   */
  public static Survival atRest(Replicas replicas, TopicSettings settings, Brokers brokers) {
    return of(brokers.live(replicas), replicas.size(), settings, brokers);
  }

  public int kinds() {
    return figures.length / 2;
  }

  public int losses(int kind, boolean acksAll) {
    return figures[2 * kind + (acksAll ? 1 : 0)];
  }

  /**
   * The noun for a kind of loss, such as "broker", "rack" or "site". Several levels of sites are
   * numbered from the widest.
   */
  public String nameOf(int kind) {
    if (kind == BROKERS) {
      return "broker";
    }
    if (kind == RACKS) {
      return "rack";
    }
    return kinds() == 3 ? "site" : "level-" + (kinds() - kind) + " site";
  }

  /**
   * Returns the worse of each figure of the two survivals. A figure is unknown if either is, unless
   * the other is failing: nothing can be worse than that.
   */
  public Survival worst(Survival other) {
    if (figures.length == 0 || equals(other)) {
      return other;
    }
    int[] least = new int[figures.length];
    for (int i = 0; i < least.length; i++) {
      least[i] =
          figures[i] == FAILING || other.figures[i] == FAILING
              ? FAILING
              : Math.min(figures[i], other.figures[i]);
    }
    return new Survival(least);
  }

  /**
   * Whether one figure is lower than it was before a change. A higher min ISR stops acks=all writes
   * sooner by design, so if the change raises min ISR, a lower acks=all figure counts only when
   * such writes no longer survive a single loss.
   */
  public boolean isBelow(Survival before, int kind, boolean acksAll, boolean raisesMinIsr) {
    int now = losses(kind, acksAll);
    boolean traded = acksAll && raisesMinIsr && now >= 1;
    return now != UNKNOWN && now < before.losses(kind, acksAll) && !traded;
  }

  /**
   * Whether any figure is lower than it was before a change, by the rule of {@link
   * #isBelow(Survival, int, boolean, boolean)}.
   */
  public boolean isBelow(Survival before, boolean raisesMinIsr) {
    return IntStream.range(0, kinds())
        .anyMatch(
            kind ->
                isBelow(before, kind, false, raisesMinIsr)
                    || isBelow(before, kind, true, raisesMinIsr));
  }

  /**
   * Compares two survivals figure by figure, starting with broker losses, so that the weaker sorts
   * first.
   */
  public static int compare(Survival one, Survival other) {
    return Arrays.compare(one.figures, other.figures);
  }

  /** Formats a figure for output: the number, "unknown" or "failing". */
  public static String spelled(int losses) {
    if (losses == UNKNOWN) {
      return "unknown";
    }
    return losses == FAILING ? "failing" : Integer.toString(losses);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Survival survival && Arrays.equals(figures, survival.figures);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(figures);
  }
}
