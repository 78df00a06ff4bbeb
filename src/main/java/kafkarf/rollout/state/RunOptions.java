package kafkarf.rollout.state;

import java.util.Set;
import kafkarf.plan.guard.Guard;

/**
 * What the operator asked of one run.
 *
 * @param stopAfter milliseconds after which nothing more is submitted
 * @param maxWait milliseconds to wait while nothing at all can proceed
 * @param newThrottle whether the throttle was given anew, and so overrides a rate that somebody
 *     else has set
 */
public record RunOptions(
    Direction direction,
    Limits limits,
    Set<Guard> allowed,
    long stopAfter,
    boolean cancelAtStop,
    long maxWait,
    boolean newThrottle) {
  public static final long NO_STOP = Long.MAX_VALUE;

  /** Options with no time to stop at. */
  public static RunOptions toTheEnd(
      Direction direction, Limits limits, Set<Guard> allowed, long maxWait) {
    return new RunOptions(direction, limits, allowed, NO_STOP, false, maxWait, false);
  }

  public boolean allows(Guard guard) {
    return allowed.contains(guard);
  }
}
