package kafkarf.app;

import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import kafkarf.model.Plan;
import kafkarf.plan.Selection;
import kafkarf.plan.guard.Guard;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.RunOptions;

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

  /** The same with each pattern replaced by the plan's topics that it matches. */
  ChangeRequest on(Plan plan) {
    Set<String> names = new TreeSet<>();
    direction
        .topics()
        .forEach(
            term ->
                names.addAll(
                    Selection.matching("both the plan and --topic", term, plan.topics().keySet())));
    return new ChangeRequest(
        direction.forTopics(names), limits, allowed, stop, maxWait, electLeaders);
  }

  RunOptions after(Records last) {
    Limits next = limits.apply(last.limits());
    boolean newThrottle = last.run() != null && next.throttle() != last.limits().throttle();
    return new RunOptions(direction, next, allowed, stop, maxWait, newThrottle);
  }
}
