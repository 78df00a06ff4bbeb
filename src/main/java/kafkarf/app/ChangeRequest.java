package kafkarf.app;

import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import kafkarf.message.InputException;
import kafkarf.message.Words;
import kafkarf.model.Plan;
import kafkarf.plan.Selection;
import kafkarf.plan.guard.Guard;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.RunOptions;

/**
 * What the operator asks of a run: its direction, its limits, the guards to lift and when to stop.
 * Times are in milliseconds.
 *
 * @param limits computes this run's limits from the limits of the plan's last run
 * @param heldBefore see {@link RunOptions#heldBefore}
 */
public record ChangeRequest(
    Direction direction,
    UnaryOperator<Limits> limits,
    Set<Guard> allowed,
    RunOptions.Stop stop,
    long maxWait,
    Set<Integer> goneBrokers,
    Map<String, Integer> heldBefore) {

  public ChangeRequest(
      Direction direction,
      UnaryOperator<Limits> limits,
      Set<Guard> allowed,
      RunOptions.Stop stop,
      long maxWait,
      Set<Integer> goneBrokers) {
    this(direction, limits, allowed, stop, maxWait, goneBrokers, Map.of());
  }

  /** A request for a run that has no deadline. */
  public static ChangeRequest toTheEnd(
      Direction direction, UnaryOperator<Limits> limits, Set<Guard> allowed, long maxWait) {
    return new ChangeRequest(direction, limits, allowed, RunOptions.Stop.NEVER, maxWait, Set.of());
  }

  /**
   * A copy of this request under which the run skips a partition that is on a replica list which
   * the plan does not have, where the drift guard would otherwise object.
   */
  public ChangeRequest skippingDrift() {
    Set<Guard> lifted = new TreeSet<>(allowed);
    lifted.add(Guard.DRIFT);
    return new ChangeRequest(direction, limits, lifted, stop, maxWait, goneBrokers, heldBefore);
  }

  /**
   * A copy of this request that lets the run temporarily lower a topic's min ISR as far as earlier
   * plans of the same command did. {@code holds} has the lowered value by topic.
   */
  public ChangeRequest afterHolding(Map<String, Integer> holds) {
    return new ChangeRequest(
        direction, limits, allowed, stop, maxWait, goneBrokers, Map.copyOf(holds));
  }

  /**
   * Turns this request into the options for a run of the given plan. Each topic pattern is replaced
   * by the plan's topics that it matches.
   */
  RunOptions on(Plan plan, Records last) {
    int stages = plan.stages().size();
    if (direction.untilStage() != Direction.ALL_STAGES
        && stages > 0
        && direction.untilStage() > stages) {
      throw new InputException(
          "there is no stage " + direction.untilStage() + ".",
          "The plan has " + Words.count(stages, "stage") + ".");
    }
    Set<String> names = new TreeSet<>();
    direction
        .topics()
        .forEach(
            term ->
                names.addAll(
                    Selection.matching("both the plan and --topic", term, plan.topics().keySet())));
    Limits next = limits.apply(last.limits());
    boolean newThrottle = last.run() != null && next.throttle() != last.limits().throttle();
    return new RunOptions(
        direction.forTopics(names),
        next,
        allowed,
        stop,
        maxWait,
        newThrottle,
        goneBrokers,
        heldBefore,
        false);
  }
}
