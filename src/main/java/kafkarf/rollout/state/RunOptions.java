package kafkarf.rollout.state;

import java.util.Map;
import java.util.Set;
import kafkarf.plan.guard.Guard;
import kafkarf.rollout.records.Limits;

/**
 * The options of one run: its direction, its limits, the guards that the operator has lifted, and
 * when to stop.
 *
 * @param maxWait milliseconds to wait while nothing at all can proceed
 * @param newThrottle whether the operator gave the throttle on this command, so that it overrides a
 *     rate that somebody else has set
 * @param goneBrokers the brokers that are gone for good, so that nothing is put back on them
 * @param heldBefore the topics whose min ISR an earlier plan of the same command has temporarily
 *     lowered, each with the lowered value
 * @param steers whether this run is a pause or an adjust command that acts itself, because the
 *     process that ran the plan has died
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
   * The time limits that end a run before its plan is done. Either time may be {@link #NO_STOP}.
   *
   * @param after milliseconds after which nothing more is submitted
   * @param finishBy the time on the run's clock by which every copy is to have finished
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

    /**
     * Returns these time limits with the time allowed for submitting moves shortened by {@code
     * millis}, for when that much of it has already been used.
     */
    public Stop less(long millis) {
      return new Stop(after == NO_STOP ? after : Math.max(0, after - millis), finishBy, cancels);
    }
  }

  /** Creates the options for a run that has no time limit. */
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
