package kafkarf.rollout;

import kafkarf.model.Timeouts;
import kafkarf.rollout.state.StopReason;
import org.jspecify.annotations.Nullable;

/**
 * The phase that a run is in, which decides what the run may do now. {@link StopPolicy} takes the
 * run from one phase to the next.
 *
 * <pre>
 * WORKING ---> DRAINING ---> CHECKING <---> RETURNING       any ---> ABORTING ---> SETTLING
 *    ^                          |
 *    +--------------------------+  a last check finds work again
 * </pre>
 *
 * @param why what has stopped the run short of its goal; null if nothing has
 * @param actedAt when the run last changed something, or saw a move end
 * @param proceededAt when anything was last able to proceed; in SETTLING, when that phase began
 */
record Phase(Name name, Moves moves, @Nullable StopReason why, long actedAt, long proceededAt) {
  enum Name {
    /** The run submits the plan's moves as their turn comes. */
    WORKING,
    /** The run submits no more moves, and waits for or cancels those in flight. */
    DRAINING,
    /**
     * No move is left. The run puts back the settings that it changed, and checks the whole plan
     * against the cluster.
     */
    CHECKING,
    /**
     * The run has checked the whole plan, and waits until it can put back a setting that it
     * changed.
     */
    RETURNING,
    /** The run has just been told to end without waiting for its copies. */
    ABORTING,
    /**
     * The last phase of a run that ends without waiting for its copies. The run reads every setting
     * that it changed once more, puts back those that no copy needs, and ends.
     */
    SETTLING
  }

  /** Whether the run submits new moves, only lets the moves in flight finish, or cancels them. */
  enum Moves {
    SUBMIT,
    LET_FINISH,
    CANCEL
  }

  boolean submits() {
    return moves == Moves.SUBMIT;
  }

  /**
   * Whether the run is to cancel its moves in flight, and not wait for them. This stays true if the
   * run then has to end at once ({@link #isAborted}), though it sends no more cancels.
   */
  boolean cancels() {
    return moves == Moves.CANCEL;
  }

  /** Whether partitions are moving, or are still to be moved. */
  boolean isBusy() {
    return name == Name.WORKING || name == Name.DRAINING;
  }

  boolean isIdle() {
    return name == Name.CHECKING || name == Name.RETURNING;
  }

  boolean isAborted() {
    return name == Name.ABORTING || name == Name.SETTLING;
  }

  /**
   * Whether it is time for the run's final check, which compares the whole plan with the cluster.
   * The check waits until the settings that the run wrote show on the brokers ({@code settled}), or
   * have had time to show.
   */
  boolean isCheckDue(long time, boolean settled) {
    return name == Name.CHECKING && (settled || time - actedAt >= Timeouts.QUIET);
  }

  Phase named(Name next) {
    return new Phase(next, moves, why, actedAt, proceededAt);
  }

  Phase proceedingAt(long time) {
    return new Phase(name, moves, why, actedAt, time);
  }
}
