package kafkarf.model;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How many losses a partition is sure to survive, whichever they hit. There are figures for each
 * kind of loss: of brokers, of racks, and then of each level of sites, the widest last. -1 means
 * that it does not work even now.
 */
public final class Survival {
  public static final int BROKERS = 0;
  public static final int RACKS = 1;

  /** An acks=all figure, where min ISR is not known. */
  public static final int UNKNOWN = -2;

  private static final int FAILING = -1;

  /** The starting point for {@link #worst}. */
  public static final Survival UNLIMITED = new Survival(new int[0]);

  /**
   * For each kind, the losses that leave it readable and writable at acks=0 or 1, and then those
   * that leave it writable at acks=all.
   */
  private final int[] figures;

  private Survival(int[] figures) {
    this.figures = figures;
  }

  /** The survival of these copies of a partition, whose replica list has so many brokers. */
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

  /** The survival of a partition once these replicas are in sync, but for those that are down. */
  public static Survival atRest(Replicas replicas, TopicSettings settings, Brokers brokers) {
    return of(brokers.live(replicas), replicas.size(), settings, brokers);
  }

  public int kinds() {
    return figures.length / 2;
  }

  public int losses(int kind, boolean acksAll) {
    return figures[2 * kind + (acksAll ? 1 : 0)];
  }

  /** What is lost, as a noun. Several levels of sites are numbered from the widest. */
  public String nameOf(int kind) {
    return kind == BROKERS
        ? "broker"
        : kind == RACKS ? "rack" : kinds() == 3 ? "site" : "level-" + (kinds() - kind) + " site";
  }

  /** Nothing that is unknown can be worse than failing. */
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
   * Whether one figure is a loss against what it was before a change. A higher min ISR stops
   * acks=all writes sooner by design, so then that figure counts only if they no longer outlast a
   * single loss.
   */
  public boolean isBelow(Survival before, int kind, boolean acksAll, boolean raisesMinIsr) {
    int now = losses(kind, acksAll);
    boolean traded = acksAll && raisesMinIsr && now >= 1;
    return now != UNKNOWN && now < before.losses(kind, acksAll) && !traded;
  }

  /** The same for any of the figures. */
  public boolean isBelow(Survival before, boolean raisesMinIsr) {
    return IntStream.range(0, kinds())
        .anyMatch(
            kind ->
                isBelow(before, kind, false, raisesMinIsr)
                    || isBelow(before, kind, true, raisesMinIsr));
  }

  /** The weaker comes first. */
  public static int compare(Survival one, Survival other) {
    return Arrays.compare(one.figures, other.figures);
  }

  /** One of the figures, for people. */
  public static String spelled(int losses) {
    return losses == UNKNOWN ? "unknown" : losses == FAILING ? "failing" : Integer.toString(losses);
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
