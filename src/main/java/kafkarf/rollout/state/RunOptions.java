package kafkarf.rollout.state;

import java.util.Map;
import java.util.Set;
import kafkarf.plan.guard.Guard;
import kafkarf.rollout.records.Limits;

/**
 * What the operator asked of one run.
 *
 * @param maxWait milliseconds to wait while nothing at all can proceed
 * @param newThrottle whether the throttle was given anew, and so overrides a rate that somebody
 *     else has set
 * @param goneBrokers those that are gone for good, so that nothing is put back on them
 * @param heldBefore the topics whose min ISR an earlier plan of the same command has held, each
 *     with the value
 * @param steers whether it is a pause or an adjustment, which stands in for a runner that has died
 */
public record RunOptions(
    Direction direction,
    Limits limits,
    Set<Guard> allowed,
    Stop stop,
    long maxWait,
    boolean newThrottle,
    Set<Integer> goneBrokers,
    Map<String, Integer> heldBefore,
    boolean steers) {
  public static final long NO_STOP = Long.MAX_VALUE;

  /**
   * When a run is to end short of its goal. Either time may be {@link #NO_STOP}.
   *
   * @param after milliseconds after which nothing more is submitted
   * @param finishBy the time on the run's clock by which every copy is to have landed
   * @param cancels whether the copies that are in flight at either time are cancelled
   */
  public record Stop(long after, long finishBy, boolean cancels) {
    public static final Stop NEVER = new Stop(NO_STOP, NO_STOP, false);

    /**
     * The time at which a run that starts at {@code start} is to stop; {@link #NO_STOP} if never.
     */
    public long endsAt(long start) {
      return Math.min(finishBy, after == NO_STOP ? NO_STOP : start + after);
    }

    /** What is left once so much time has passed. */
    public Stop less(long millis) {
      return new Stop(after == NO_STOP ? after : Math.max(0, after - millis), finishBy, cancels);
    }
  }

  /** Options with no time to stop at. */
  public static RunOptions toTheEnd(
      Direction direction, Limits limits, Set<Guard> allowed, long maxWait) {
    return new RunOptions(
        direction, limits, allowed, Stop.NEVER, maxWait, false, Set.of(), Map.of(), false);
  }

  public RunOptions steering() {
    return new RunOptions(
        direction, limits, allowed, stop, maxWait, newThrottle, goneBrokers, heldBefore, true);
  }

  public boolean allows(Guard guard) {
    return allowed.contains(guard);
  }
}
