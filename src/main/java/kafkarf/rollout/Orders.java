package kafkarf.rollout;

import java.util.Set;
import kafkarf.guard.Route;
import kafkarf.model.Guard;
import kafkarf.model.Limits;

/**
 * What the operator asked of one run.
 *
 * @param stopAfter milliseconds after which nothing more is submitted
 * @param maxWait milliseconds to wait while nothing at all can proceed
 * @param newThrottle whether the throttle was given anew, and so overrides a rate that somebody
 *     else has set
 */
public record Orders(
    Goal goal,
    Limits limits,
    Set<Guard> allowed,
    int untilStage,
    long stopAfter,
    boolean cancelAtStop,
    long maxWait,
    boolean newThrottle) {
  /** Where a run is heading. */
  public enum Goal {
    EXECUTE,
    ROLLBACK,
    CANCEL
  }

  /** Orders with no stage or time to stop at. */
  public static Orders toTheEnd(
      Goal goal, Limits limits, Set<Guard> allowed, long maxWait, boolean newThrottle) {
    return new Orders(
        goal, limits, allowed, Integer.MAX_VALUE, Long.MAX_VALUE, false, maxWait, newThrottle);
  }

  /** The position on its route that a partition is to reach. */
  int destination(Route route) {
    return goal == Goal.ROLLBACK ? 0 : route.endWithin(untilStage);
  }

  boolean allows(Guard guard) {
    return allowed.contains(guard);
  }
}
