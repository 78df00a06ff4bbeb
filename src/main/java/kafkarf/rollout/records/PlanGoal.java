package kafkarf.rollout.records;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Records whether a plan is being executed or rolled back, for which topics, and whether that has
 * finished. The goal is stored, and changes only through {@link #after}. A pause, an adjustment and
 * a cleanup leave the goal alone.
 *
 * @param whole where the plan as a whole is going
 * @param part where the topics that a run was given by name are going; null if no topics were
 *     named, or all of them have arrived
 * @param undone the topics that were rolled back by name, and that an execute leaves alone
 */
public record PlanGoal(Aim whole, @Nullable Aim part, Set<String> undone) {
  public static final PlanGoal NOT_STARTED =
      new PlanGoal(new Aim(false, Set.of(), Ending.NOT_STARTED), null, Set.of());

  public enum Ending {
    NOT_STARTED,
    /**
     * The execute or rollback has started but not finished: its run is going on, was killed, or has
     * stopped short.
     */
    OPEN,
    CANCELLED,
    /**
     * The execute or rollback has finished: a run saw every replica list and min ISR in place.
     * Later changes to the cluster do not undo this.
     */
    REACHED
  }

  /**
   * The direction in which some topics are being moved, and whether they have arrived.
   *
   * @param back whether the topics are going back to their original replica lists
   * @param topics empty for the whole plan
   */
  public record Aim(boolean back, Set<String> topics, Ending ending) {
    public Aim {
      topics = Set.copyOf(topics);
    }

    private Aim ended(Ending how) {
      return new Aim(back, topics, how);
    }

    private Aim cancelled() {
      return ending == Ending.REACHED ? this : ended(Ending.CANCELLED);
    }
  }

  /** An event that changes a plan's goal, such as the start of a rollback. */
  public sealed interface Step {}

  /**
   * An execute or a rollback of the whole plan has started.
   *
   * @param hasWork false if the run finds every replica list and min ISR already in place
   */
  public record Started(boolean back, boolean hasWork) implements Step {}

  /**
   * An execute or a rollback has started for only the {@code named} topics, out of {@code all} the
   * plan's topics.
   */
  public record StartedPart(boolean back, Set<String> named, Set<String> all) implements Step {}

  /** A run has seen these topics reach their goal. An empty set stands for the whole plan. */
  public record Reached(Set<String> topics) implements Step {}

  /** The cancel command has started on the plan. */
  public record Cancelled() implements Step {}

  /** After a complete rollback, another tool or machine has taken the plan forward again. */
  public record RedoneElsewhere() implements Step {}

  public PlanGoal {
    undone = Set.copyOf(undone);
  }

  public PlanGoal after(Step step) {
    if (step instanceof Started started) {
      boolean idle =
          !started.hasWork() && started.back() == whole.back() && whole.ending() == Ending.REACHED;
      return idle
          ? this
          : new PlanGoal(new Aim(started.back(), Set.of(), Ending.OPEN), null, undone);
    }
    if (step instanceof StartedPart started) {
      return withPart(started);
    }
    if (step instanceof Reached reached) {
      return reached.topics().isEmpty()
          ? new PlanGoal(whole.ended(Ending.REACHED), null, undone)
          : new PlanGoal(whole, partWithout(reached.topics()), undone);
    }
    if (step instanceof Cancelled) {
      return new PlanGoal(whole.cancelled(), part == null ? null : part.cancelled(), undone);
    }
    return new PlanGoal(NOT_STARTED.whole, null, undone);
  }

  private PlanGoal withPart(StartedPart started) {
    Set<String> staysUndone = new HashSet<>(undone);
    boolean wholeGoesBack = whole.back() && started.back();
    if (started.back()) {
      staysUndone.addAll(started.named());
    } else {
      // Redoing part of a plan that was rolled back leaves the rest rolled back.
      staysUndone.addAll(whole.back() ? started.all() : Set.of());
      staysUndone.removeAll(started.named());
    }
    Ending ending = whole.ending() == Ending.NOT_STARTED ? Ending.OPEN : whole.ending();
    Set<String> topics = new HashSet<>(started.named());
    Aim unfinished = partWithout(started.named());
    if (unfinished != null && unfinished.back() == started.back()) {
      topics.addAll(unfinished.topics());
    } else if (unfinished != null) {
      // Only one part is stored, and the unfinished one is replaced. Reopen the whole plan, so that
      // the work left over is not forgotten.
      ending = Ending.OPEN;
    }
    return new PlanGoal(
        new Aim(wholeGoesBack, Set.of(), ending),
        new Aim(started.back(), topics, Ending.OPEN),
        staysUndone);
  }

  private @Nullable Aim partWithout(Set<String> topics) {
    if (part == null || topics.containsAll(part.topics())) {
      return null;
    }
    Set<String> rest = new HashSet<>(part.topics());
    rest.removeAll(topics);
    return new Aim(part.back(), rest, part.ending());
  }

  /**
   * The aim of the latest execute or rollback. If that run was for named topics and they have
   * arrived, this is the aim of the whole plan.
   */
  public Aim latest() {
    return part != null ? part : whole;
  }

  /** Whether the latest execute or rollback has started but not finished, or was cancelled. */
  public boolean isUnreached() {
    return latest().ending() == Ending.OPEN || isCancelled();
  }

  public boolean isCancelled() {
    return latest().ending() == Ending.CANCELLED;
  }

  /** Whether a run got the plan to its target, apart from what was undone by name. */
  public boolean wasExecuted() {
    return !whole.back() && whole.ending() == Ending.REACHED;
  }

  /** Whether a rollback got the whole plan back. */
  public boolean wasRolledBack() {
    return whole.back() && whole.ending() == Ending.REACHED;
  }

  /**
   * Whether a topic is meant to end on its original replica lists, because it or the whole plan is
   * being or has been rolled back.
   */
  public boolean goesBack(String topic) {
    return whole.back() || undone.contains(topic);
  }
}
