package kafkarf.rollout;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * When to look again, and when a look includes the parts that cost as much as the cluster is large.
 */
final class Cadence {
  private static final long SHORTEST_PAUSE = 20;
  private static final long LONGEST_PAUSE = 500;
  private static final long SIZES_EVERY = 2_000;
  private static final int REST = 4;

  /** Sizes come for every replica of a broker at once, so a large cluster is asked less often. */
  private static final int REPLICAS_PER_MILLISECOND = 20;

  private long pause = SHORTEST_PAUSE;
  private long sweptAt;
  private long sweepTook;
  private @Nullable Look latest;
  private long sizesDue;
  private long retriedAt;

  void observe(Look look) {
    latest = look;
  }

  /**
   * Costly reads are spaced from their end, and get at most a fifth of the time however slow the
   * cluster is.
   */
  void lookEnded(long now) {
    Look look = requireNonNull(latest);
    if (look.request().whole()) {
      sweptAt = now;
      sweepTook = now - look.now();
    }
    if (look.logs() != null) {
      long replicas =
          look.sizes().brokers().values().stream().mapToLong(logs -> logs.sizes().size()).sum();
      sizesDue =
          now
              + Math.max(
                  Math.max(SIZES_EVERY, REST * (now - look.now())),
                  replicas / REPLICAS_PER_MILLISECOND);
    }
  }

  /** While others suffer, the sweep that can end the hold comes sooner. */
  boolean sweepDue(long now, boolean othersSuffer) {
    return now - sweptAt >= Math.max(REST * sweepTook, Patience.SWEEP / (othersSuffer ? 6 : 1));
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
