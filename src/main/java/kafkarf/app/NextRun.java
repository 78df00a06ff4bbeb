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
 * The execute or rollback that would carry a plan on from where it stands, as its own guards judge
 * it. Status advises only what this says will be accepted.
 *
 * @param preflight with every hold of min ISR permitted
 * @param holding which of them it may take unless it is told more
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
    // Undoing a topic that was cut short comes first.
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

  /** Whether it has to be told to hold min ISR. */
  public boolean needsHoldFlag() {
    return preflight.holds().entrySet().stream()
        .anyMatch(hold -> !preflight.baseline().mayHold(hold.getKey(), hold.getValue(), holding));
  }

  /** Whether it has to be allowed to skip what has drifted. A rollback does that anyway. */
  public boolean skipsDrift() {
    return direction().isForward()
        && preflight.violations().stream().anyMatch(v -> v.guard() == Guard.DRIFT);
  }

  /** The guards that would refuse it, or hold some of its partitions back. */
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
   * The guards to lift for it to go ahead, without any hold that is blocked; null if that cannot
   * be.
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
