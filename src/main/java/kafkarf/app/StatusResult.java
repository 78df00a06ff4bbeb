package kafkarf.app;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import kafkarf.model.Replicas;
import kafkarf.rollout.status.LeftoverSettings;
import kafkarf.rollout.status.PlanStatus;
import kafkarf.rollout.status.Progress;
import kafkarf.rollout.status.SlowedReplicas;

/**
 * Where a plan stands, and what to do next.
 *
 * @param running whether some process is running it
 */
public record StatusResult(PlanStatus plan, Progress progress, NextRun nextRun, boolean running) {
  /** The names appear in JSON output. */
  public enum State {
    NOT_STARTED,
    MOVING,
    PARTLY_DONE,
    DONE,
    ROLLING_BACK,
    PARTLY_ROLLED_BACK,
    ROLLED_BACK
  }

  /** A command that helps. */
  public enum Step {
    NONE,
    WATCH,
    RUN,
    CANCEL
  }

  /** A plan that gives topics a replication factor without some brokers. */
  public record Recovery(SortedSet<Integer> lost, SortedSet<String> topics, int factor) {}

  /** Done means at the target. A plan that has been rolled back is not done. */
  public State state() {
    boolean back = plan.direction().isBack();
    if (plan.settled() && plan.unplanned().isEmpty() && (!back || plan.entries().isEmpty())) {
      return State.DONE;
    }
    if (plan.settled()) {
      return back ? State.ROLLED_BACK : State.PARTLY_DONE;
    }
    if (progress.moving() > 0) {
      return back ? State.ROLLING_BACK : State.MOVING;
    }
    if (back) {
      return State.PARTLY_ROLLED_BACK;
    }
    Predicate<PlanStatus.Entry> untouched =
        e -> e.partition() != null && e.partition().replicas().equals(e.original());
    return plan.entries().stream().allMatch(untouched) ? State.NOT_STARTED : State.PARTLY_DONE;
  }

  public Step next() {
    if (plan.settled()) {
      return Step.NONE;
    }
    if (running) {
      return Step.WATCH;
    }
    if (!nextRun.isBlocked()) {
      return hasWork() ? Step.RUN : Step.NONE;
    }
    return plan.borrowed().isEmpty() || progress.moving() > 0 ? Step.NONE : Step.CANCEL;
  }

  /**
   * Whether a run would go on once the stalls are mended. If not, only the result is to be seen.
   */
  public boolean resumesAfterStall() {
    return hasWork() && nextRun.blockers().isEmpty();
  }

  private boolean hasWork() {
    return nextRun.preflight().movesAnything() || !plan.borrowed().isEmpty();
  }

  /** A run in progress has been through the guards, perhaps with some lifted. */
  public boolean isBlocked() {
    return !running && !plan.settled() && nextRun.isBlocked();
  }

  /** A run in progress takes its own entries out within seconds. */
  public List<SlowedReplicas> slowed() {
    return plan.slowed().stream().filter(replicas -> !running || !replicas.ours()).toList();
  }

  /** A run in progress may have borrowed something since its record was read. */
  public LeftoverSettings leftovers() {
    return running ? LeftoverSettings.NONE : plan.leftovers();
  }

  /**
   * The plans that restore each old replication factor without the original brokers that are down.
   */
  public List<Recovery> recoveries() {
    SortedSet<Integer> lost = new TreeSet<>();
    Map<Integer, SortedSet<String>> topics = new TreeMap<>(Comparator.reverseOrder());
    for (PlanStatus.Entry entry : plan.entries()) {
      Replicas original = entry.original();
      Replicas down = original.filter(id -> !nextRun.preflight().seen().brokers().isUp(id));
      if (!down.isEmpty()
          && entry.partition() != null
          && entry.partition().source().size() != original.size()) {
        lost.addAll(down.toList());
        // A raise keeps a dead replica, so it must overshoot the old factor and then be lowered.

        Replicas now = entry.partition().source();
        int kept = now.size() < original.size() ? down.countIn(now) : 0;
        for (int factor : List.of(original.size(), original.size() + kept)) {
          topics.computeIfAbsent(factor, f -> new TreeSet<>()).add(entry.id().topic());
        }
      }
    }
    return topics.entrySet().stream()
        .map(group -> new Recovery(lost, group.getValue(), group.getKey()))
        .toList();
  }
}
