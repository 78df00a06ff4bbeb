package kafkarf.rollout;

/**
 * When to look again, and when a look includes the parts that cost as much as the cluster is large.
 */
final class Cadence {
  private static final long SHORTEST_PAUSE = 20;
  private static final long LONGEST_PAUSE = 500;
  private static final long SIZES_EVERY = 2_000;

  /** Sizes come for every replica of a broker at once, so a large cluster is asked less often. */
  private static final int REPLICAS_PER_MILLISECOND = 20;

  private long pause = SHORTEST_PAUSE;
  private long sweptAt;
  private long sizesDue;
  private long retriedAt;

  void observe(Look look) {
    sweptAt = look.request().whole() ? look.now() : sweptAt;
    if (look.logs() != null) {
      sizesDue =
          look.now()
              + Math.max(
                  SIZES_EVERY,
                  look.sizes().brokers().values().stream()
                          .mapToLong(logs -> logs.sizes().size())
                          .sum()
                      / REPLICAS_PER_MILLISECOND);
    }
  }

  /** While others suffer, the sweep that can end the hold comes sooner. */
  boolean sweepDue(long now, boolean othersSuffer) {
    return now - sweptAt >= Patience.SWEEP / (othersSuffer ? 6 : 1);
  }

  boolean sizesDue(long now) {
    return now >= sizesDue;
  }

  /** Whether to give the held partitions another try. The more there are, the less often. */
  boolean retryDue(long now, int held) {
    boolean due = now - retriedAt >= Math.min(Patience.SWEEP, Patience.QUIET + 5L * held);
    retriedAt = due ? now : retriedAt;
    return due;
  }

  /**
   * Small partitions finish in milliseconds, so polls are quick after any activity, unless the
   * window holds a lot of work.
   */
  long nextPause(boolean activity, long millisOfWork) {
    pause = activity ? SHORTEST_PAUSE : Math.min(LONGEST_PAUSE, pause * 3 / 2);
    return Math.max(pause, Math.min(SIZES_EVERY, millisOfWork / 40));
  }
}
