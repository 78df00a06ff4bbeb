package kafkarf.model;

/**
 * The waiting times and intervals of a run, in milliseconds. Most exist because brokers answer from
 * metadata that lags the controller's, usually by under 50 ms.
 */
public final class Timeouts {
  /** The longest that a broker's metadata may lag the controller's without misleading a run. */
  public static final long LAG = 3_000;

  /** The pause after a change before reading again. By then a read is nearly always up to date. */
  public static final long QUIET = 1_000;

  /** How long after a write a setting may still be read with its old value. */
  public static final long SETTLE = LAG + 200;

  /** How long a partition has to look wrong before that is believed. */
  public static final long CONFIRM = 6_000;

  /**
   * The short wait for the cluster to recover. It is the most that a run waits once it is stopping.
   */
  public static final long BRIEF = 10_000;

  /** How long an execute, or a watch, waits for the cluster unless it is told otherwise. */
  public static final long LONG = 600_000;

  /**
   * How long after it was sent an unanswered write can still show up. A broker retries a forwarded
   * write for a minute, and a read can lag behind that.
   */
  public static final long LATE_WRITE = 60_000 + SETTLE;

  /**
   * How long the client may still be sending a write, with retries, after the run has recorded the
   * write.
   */
  public static final long SENDING = 30_000;

  /** The time between observations of the whole cluster. */
  public static final long WHOLE_CLUSTER = 30_000;

  private Timeouts() {}
}
