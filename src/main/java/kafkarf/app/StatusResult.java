package kafkarf.app;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import kafkarf.plan.guard.Guard;
import kafkarf.rollout.state.ExitCause;
import kafkarf.rollout.state.MinIsrStep;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.status.PlanStatus;
import kafkarf.rollout.status.Progress;
import kafkarf.rollout.status.SlowedReplicas;
import org.jspecify.annotations.Nullable;

/**
 * Where a plan stands, and what to do next.
 *
 * @param running whether some process is running it
 * @param unseen empty for a live cluster
 * @param allowed the guards by which the operator accepts leftover settings
 * @param onward with {@code back}, the ways round the brokers that are down, where they are in the
 *     way
 */
public record StatusResult(
    PlanStatus plan,
    Progress progress,
    NextRun nextRun,
    boolean running,
    Set<Guard> allowed,
    @Nullable Recovery onward,
    @Nullable Recovery back,
    List<String> unseen) {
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
    CANCEL,
    CLEANUP
  }

  /** Done means at the target. A plan that has been rolled back is not done. */
  public State state() {
    boolean back = plan.direction().isBack();
    if (plan.settled()) {
      if (!(plan.entries().isEmpty() && plan.minIsrs().isEmpty())
          && plan.entries().stream().allMatch(PlanStatus.Entry::goesBack)
          && plan.minIsrs().stream().allMatch(MinIsrStep::back)) {
        return needsCleanup() ? State.PARTLY_ROLLED_BACK : State.ROLLED_BACK;
      }
      return plan.unplanned().isEmpty() && plan.undone().isEmpty() && !needsCleanup()
          ? State.DONE
          : State.PARTLY_DONE;
    }
    if (progress.moving() > 0) {
      return back ? State.ROLLING_BACK : State.MOVING;
    }
    if (back) {
      return State.PARTLY_ROLLED_BACK;
    }
    Predicate<PlanStatus.Entry> untouched =
        e -> e.partition() != null && e.partition().replicas().equals(e.original());
    return plan.entries().stream().allMatch(untouched)
            && plan.minIsrs().stream()
                .allMatch(step -> (step.state() == MinIsrStep.State.DONE) == step.back())
        ? State.NOT_STARTED
        : State.PARTLY_DONE;
  }

  private boolean needsCleanup() {
    return !plan.leftovers().blocking(allowed).isEmpty();
  }

  /** Whether copies are in flight, or settings borrowed, with no kafka-rf to see to them. */
  public boolean unattended() {
    return !running && (progress.moving() > 0 || !plan.borrowed().isEmpty());
  }

  /** Null if it is done. */
  public @Nullable ExitCause cause() {
    if (state() == State.DONE) {
      return null;
    }
    if (plan.settled()) {
      boolean undone = plan.direction().isBack() || !plan.undone().isEmpty();
      return undone && !needsCleanup() ? ExitCause.ROLLED_BACK : ExitCause.STUCK;
    }
    if (isBlocked() || !progress.stalls().isEmpty() || next() == Step.NONE) {
      return ExitCause.STUCK;
    }
    return !running && !plan.borrowed().isEmpty() ? ExitCause.INTERRUPTED : ExitCause.UNFINISHED;
  }

  public Step next() {
    if (plan.settled()) {
      return needsCleanup() && !running ? Step.CLEANUP : Step.NONE;
    }
    if (running) {
      return Step.WATCH;
    }
    if (awaitsBroker()) {
      return Step.NONE;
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

  /** Whether a run would only stall again, until a broker is started or replaced. */
  private boolean awaitsBroker() {
    long down =
        progress.stalls().stream()
            .filter(stall -> stall.cause() == Stall.Cause.BROKER_DOWN)
            .count();
    return onward != null
        || (down > 0
            && down == progress.waiting()
            && progress.moving() == 0
            && plan.borrowed().isEmpty());
  }

  private boolean hasWork() {
    return nextRun.preflight().changesAnything() || !plan.borrowed().isEmpty();
  }

  /** A run in progress has been through the guards, perhaps with some lifted. */
  public boolean isBlocked() {
    return !running && !plan.settled() && nextRun.isBlocked();
  }

  /** A run in progress takes its own entries out within seconds. */
  public List<SlowedReplicas> slowed() {
    return plan.slowed().stream().filter(replicas -> !running || !replicas.ours()).toList();
  }

  /** The recovery to show. Going back is not brought up while a plan is on its way forward. */
  public @Nullable Recovery recovery() {
    return onward != null || back == null || (back.cancel() != null && !plan.direction().isBack())
        ? onward
        : back;
  }
}
