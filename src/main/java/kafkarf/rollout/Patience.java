package kafkarf.rollout;

/**
 * How long things are given, in milliseconds. Brokers answer from metadata that lags the
 * controller's, usually by under 50 ms.
 */
public final class Patience {
  /** After this long without activity, a look is taken to be up to date. */
  public static final long QUIET = 1_000;

  /** How long a setting that we wrote may still read as it was. */
  public static final long SETTLE = 2_000;

  /** How long a partition has to look wrong before that is believed. */
  static final long DOUBT = 6_000;

  /** The most that a run which is stopping waits for the cluster to recover. */
  public static final long BRIEF = 10_000;

  /** The time between looks at the whole cluster. */
  static final long SWEEP = 30_000;

  private Patience() {}
}
