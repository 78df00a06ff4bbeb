package kafkarf.rollout;

import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.Timeouts;

/** When to poll again, and when to add the costly reads: every topic, and the log directories. */
final class PollSchedule {
  private static final long SHORTEST_PAUSE = 10;
  private static final long LONGEST_PAUSE = 500;
  private static final long SIZES_EVERY = 2_000;
  private static final int REST = 4;

  /** Sizes come for every replica of a broker at once, so a large cluster is asked less often. */
  private static final int REPLICAS_PER_MILLISECOND = 20;

  private long pause = SHORTEST_PAUSE;
  private long wholeClusterAt;
  private long wholeClusterTook;

  private long sizesDue;
  private long retriedAt;

  /**
   * Costly reads are spaced from their end, and get at most a fifth of the time however slow the
   * cluster is.
   */
  void stepEnded(Observation seen, long now) {
    if (seen.request().whole()) {
      wholeClusterAt = now;
      wholeClusterTook = now - seen.now();
    }
    if (seen.logs() != null) {
      long replicas =
          seen.sizes().brokers().values().stream()
              .flatMap(logs -> logs.dirs().stream())
              .mapToLong(dir -> dir.sizes().size())
              .sum();
      sizesDue =
          now
              + Math.max(
                  Math.max(SIZES_EVERY, REST * (now - seen.now())),
                  replicas / REPLICAS_PER_MILLISECOND);
    }
  }

  /**
   * It is urgent while partitions outside the plan hold moves back: it can show that they are well.
   */
  boolean wholeClusterDue(long now, boolean urgent) {
    return now - wholeClusterAt
        >= Math.max(REST * wholeClusterTook, Timeouts.WHOLE_CLUSTER / (urgent ? 6 : 1));
  }

  boolean sizesDue(long now) {
    return now >= sizesDue;
  }

  /** Whether to give the blocked partitions another try. The more there are, the less often. */
  boolean retryDue(long now, int blocked) {
    boolean due =
        now - retriedAt >= Math.min(Timeouts.WHOLE_CLUSTER, Timeouts.QUIET + 5L * blocked);
    retriedAt = due ? now : retriedAt;
    return due;
  }

  /**
   * Small partitions finish in milliseconds, so polls are quick after any activity, unless the
   * active partitions have a lot to copy.
   */
  long nextPause(boolean activity, long millisOfWork) {
    pause = activity ? SHORTEST_PAUSE : Math.min(LONGEST_PAUSE, pause * 4 / 3);
    return Math.max(pause, Math.min(SIZES_EVERY, millisOfWork / 40));
  }
}
