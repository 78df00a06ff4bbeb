package kafkarf.app;

import java.util.Set;
import java.util.function.UnaryOperator;
import kafkarf.plan.guard.Guard;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.RunRecord;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.RunOptions;
import org.jspecify.annotations.Nullable;

/**
 * What the operator asks of an execute, a rollback or a cancel. Times are in milliseconds.
 *
 * @param limits gives the limits for this run from those of the plan's last
 */
public record ChangeRequest(
    Direction direction,
    UnaryOperator<Limits> limits,
    Set<Guard> allowed,
    RunOptions.Stop stop,
    long maxWait,
    boolean electLeaders) {
  /** A request with no time to stop at. */
  public static ChangeRequest toTheEnd(
      Direction direction,
      UnaryOperator<Limits> limits,
      Set<Guard> allowed,
      long maxWait,
      boolean electLeaders) {
    return new ChangeRequest(
        direction, limits, allowed, RunOptions.Stop.NEVER, maxWait, electLeaders);
  }

  RunOptions after(@Nullable RunRecord last) {
    Limits next = limits.apply(last == null ? Limits.DEFAULT : last.limits());
    boolean newThrottle = last != null && next.throttle() != last.limits().throttle();
    return new RunOptions(direction, next, allowed, stop, maxWait, newThrottle);
  }
}
