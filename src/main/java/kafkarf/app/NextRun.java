package kafkarf.app;

import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import kafkarf.model.Plan;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.MinIsrHold;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.traffic.TrafficMeter;
import org.jspecify.annotations.Nullable;

/**
 * A preview of the execute or rollback that would continue a plan from where it stands, with the
 * guards checked. Status uses it to advise only a command that will be accepted.
 *
 * @param preflight the checks before that run, made as if it could lower any topic's min ISR
 * @param holding the rule by which the run would lower min ISR for a copy, if it were given no
 *     further flag
 */
public record NextRun(Preflight preflight, MinIsrHold holding) {
  static NextRun of(Plan plan, Records records, Observation seen, TrafficMeter traffic) {
    Limits limits = records.limits().holding(MinIsrHold.ALWAYS);
    Function<Direction, Preflight> going =
        direction ->
            new Preflight(
                plan,
                records,
                RunOptions.toTheEnd(direction, limits, Set.of(Guard.DRIFT), 0),
                seen,
                traffic);
    Direction direction = Direction.of(plan, records, seen);
    // If a rollback of single topics was cut short, finishing it comes first.
    Preflight undo =
        direction.isBack() || records.undone().isEmpty()
            ? null
            : going.apply(Direction.BACK.forTopics(records.undone()));
    return new NextRun(
        undo != null && undo.changesAnything() ? undo : going.apply(direction),
        records.limits().holdMinIsr());
  }

  public Direction direction() {
    return preflight.options().direction();
  }

  /**
   * Whether the run needs {@code --hold-min-isr}, because it has to lower a min ISR that it may not
   * lower without the flag.
   */
  public boolean needsHoldFlag() {
    return preflight.holds().entrySet().stream()
        .anyMatch(hold -> !preflight.baseline().mayHold(hold.getKey(), hold.getValue(), holding));
  }

  /**
   * Whether the run needs {@code --allow drift}, to skip partitions whose replica lists are none
   * that the plan expects. A rollback skips those without the flag.
   */
  public boolean skipsDrift() {
    return direction().isForward()
        && preflight.violations().stream().anyMatch(v -> v.guard() == Guard.DRIFT);
  }

  /** The guard violations that would refuse the run, or block some of its partitions. */
  public List<Violation> blockers() {
    return preflight.violations().stream()
        .filter(
            v ->
                switch (v.guard()) {
                  case DRIFT -> false;
                  case TOPIC_RECREATED -> direction().isForward();
                  default -> true;
                })
        .toList();
  }

  public boolean isBlocked() {
    return !blockers().isEmpty()
        || !preflight.blockedHolds().isEmpty()
        || preflight.onlyAwaitsMinIsr();
  }

  /**
   * The guards that the operator has to lift for the run to go ahead; null if lifting guards is not
   * enough. Where a min ISR cannot be lowered now, the run is taken to copy without lowering it,
   * which needs the write-outage guard lifted.
   */
  public @Nullable SortedSet<Guard> toLift() {
    SortedSet<Guard> guards = new TreeSet<>(Violation.byGuard(blockers()).keySet());
    if (!preflight.blockedHolds().isEmpty()
        && preflight.moves().stream()
            .anyMatch(
                move -> move.copies() > 0 && preflight.holds().containsKey(move.id().topic()))) {
      guards.add(Guard.WRITE_OUTAGE);
    }
    return guards.stream().allMatch(Guard::liftable) && !preflight.onlyAwaitsMinIsr()
        ? guards
        : null;
  }
}
