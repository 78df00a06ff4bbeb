package kafkarf.rollout;

import kafkarf.model.Timeouts;
import kafkarf.rollout.state.Observation;

/**
 * Decides when a run polls the cluster again, and when a poll adds the costly reads: every topic,
 * and the log directories.
 */
final class PollSchedule {
  private static final long SHORTEST_PAUSE = 10;
  private static final long LONGEST_PAUSE = 500;
  private static final long SIZES_EVERY = 2_000;
  private static final int REST = 4;

  /**
   * Spaces out the reads of log directories: the interval is at least one millisecond for this many
   * replicas. A broker reports the sizes of all its replicas at once, so a large cluster is asked
   * less often.
   */
  private static final int REPLICAS_PER_MILLISECOND = 20;

  private long pause = SHORTEST_PAUSE;
  private long wholeClusterAt;
  private long wholeClusterTook;

  private long sizesDue;
  private long retriedAt;

  /**
   * Schedules the next costly reads, if this step made any. The interval counts from the end of the
   * step, and each kind of read gets at most a fifth of the time, however slow the cluster is.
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
   * Whether it is time to observe the whole cluster again.
   *
   * @param urgent whether partitions outside the plan are blocking moves. The cluster is then read
   *     more often, to see when they recover.
   */
  boolean wholeClusterDue(long now, boolean urgent) {
    return now - wholeClusterAt
        >= Math.max(REST * wholeClusterTook, Timeouts.WHOLE_CLUSTER / (urgent ? 6 : 1));
  }

  boolean sizesDue(long now) {
    return now >= sizesDue;
  }

  /**
   * Whether to give the blocked partitions another try now; if so, the interval starts again. The
   * more partitions are blocked, the longer the interval.
   */
  boolean retryDue(long now, int blocked) {
    boolean due =
        now - retriedAt >= Math.min(Timeouts.WHOLE_CLUSTER, Timeouts.QUIET + 5L * blocked);
    if (due) {
      retriedAt = now;
    }
    return due;
  }

  /**
   * The milliseconds to wait before the next poll. Small partitions finish in milliseconds, so
   * polls are quick after any activity, unless the active partitions have a lot to copy.
   */
  long nextPause(boolean activity, long millisOfWork) {
    pause = activity ? SHORTEST_PAUSE : Math.min(LONGEST_PAUSE, pause * 4 / 3);
    return Math.max(pause, Math.min(SIZES_EVERY, millisOfWork / 40));
  }
}
