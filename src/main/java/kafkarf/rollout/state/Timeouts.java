package kafkarf.rollout.state;

/**
 * How long things are given, in milliseconds. Brokers answer from metadata that lags the
 * controller's, usually by under 50 ms.
 */
public final class Timeouts {
  /** The most that a read may lag without misleading a run. */
  public static final long LAG = 3_000;

  /** After this long without activity, a read is nearly always up to date, and so worth making. */
  public static final long QUIET = 1_000;

  /** How long a setting that was written may still read as it was. */
  public static final long SETTLE = LAG + 200;

  /** How long a partition has to look wrong before that is believed. */
  public static final long CONFIRM = 6_000;

  /** The most that a run which is stopping waits for the cluster to recover. */
  public static final long BRIEF = 10_000;

  /** How long an execute, or a watch, waits for the cluster unless it is told otherwise. */
  public static final long LONG = 600_000;

  /** A broker retries a forwarded write for a minute, and a read can lag behind that. */
  public static final long LATE_WRITE = 60_000 + SETTLE;

  /** How long after it is recorded a write may still be leaving the client, which retries it. */
  public static final long SENDING = 30_000;

  /** The time between observations of the whole cluster. */
  public static final long WHOLE_CLUSTER = 30_000;

  private Timeouts() {}
}
