package kafkarf.rollout.state;

import org.jspecify.annotations.Nullable;

/**
 * Why a plan is not done, or why a run ended before its plan was done.
 *
 * @param name the fixed identifier that scripts and tests match on
 * @param text the reason in words, with the details
 * @param cause what decides the exit code; null for a failure
 */
public record StopReason(Name name, String text, @Nullable ExitCause cause) {
  /**
   * The fixed identifiers of the stop reasons, each with its usual {@link ExitCause}. The names
   * appear in JSON output.
   */
  public enum Name {
    FAILED(null),
    MOVES_LEFT(ExitCause.UNFINISHED),
    INTERRUPTED(ExitCause.INTERRUPTED),

    PAUSED(ExitCause.STOPPED),
    TAKEN_OVER(ExitCause.STOPPED),
    TIME_UP(ExitCause.STOPPED),
    NO_TIME_LEFT(ExitCause.STOPPED),
    LAST_STAGE(ExitCause.STOPPED),
    ADJUSTED(ExitCause.STOPPED),
    MOVE_CANCELLED(ExitCause.STOPPED),

    ROLLING_BACK(ExitCause.ROLLED_BACK),
    TOPICS_UNDONE(ExitCause.ROLLED_BACK),

    BLOCKED(ExitCause.STUCK),
    BROKER_DOWN(ExitCause.STUCK),
    WAITED_TOO_LONG(ExitCause.STUCK),
    COPIES_UNATTENDED(ExitCause.STUCK),
    SKIPPED(ExitCause.STUCK),
    DEGRADED(ExitCause.STUCK),
    UNPLANNED(ExitCause.STUCK),
    LEFT_OUT(ExitCause.STUCK),
    WRONG_LEADERS(ExitCause.STUCK),
    MIN_ISR_LEFT(ExitCause.STUCK),
    SETTINGS_OWED(ExitCause.STUCK),
    LEFTOVERS(ExitCause.STUCK),
    NOT_RESTORED(ExitCause.STUCK),
    RECORD_DAMAGED(ExitCause.STUCK),
    LIMITS_NOT_IN_FORCE(ExitCause.STUCK),
    STILL_MOVING(ExitCause.STUCK);

    private final @Nullable ExitCause cause;

    Name(@Nullable ExitCause cause) {
      this.cause = cause;
    }

    public StopReason because(String text) {
      return new StopReason(this, text, cause);
    }
  }

  public static final StopReason MOVES_LEFT =
      Name.MOVES_LEFT.because("some moves are still to be made");
  public static final StopReason INTERRUPTED = Name.INTERRUPTED.because("interrupted");
  public static final StopReason TAKEN_OVER =
      Name.TAKEN_OVER.because("another kafka-rf is taking over, to cancel or roll back");
  public static final StopReason ROLLING_BACK =
      Name.ROLLING_BACK.because("another kafka-rf is taking over, to roll back");
  public static final StopReason LEFTOVERS =
      Name.LEFTOVERS.because(
          "some settings are not as the plan found them, and no record accounts for that");
  public static final StopReason RECORD_DAMAGED =
      Name.RECORD_DAMAGED.because(
          "a record is damaged, so it cannot be told whether every setting is back");
  public static final StopReason TIME_UP =
      Name.TIME_UP.because("the time given by --stop-after is up");
  public static final StopReason NO_TIME_LEFT =
      Name.NO_TIME_LEFT.because("the rest does not fit before --finish-by");
  public static final StopReason PAUSED = Name.PAUSED.because("paused");
  public static final StopReason ADJUSTED = Name.ADJUSTED.because("only the limits were adjusted");
  public static final StopReason SKIPPED = Name.SKIPPED.because("some partitions were skipped");
  public static final StopReason DEGRADED =
      Name.DEGRADED.because(
          "the replica lists are in place, but not every replica is alive and in sync");
  public static final StopReason UNPLANNED =
      Name.UNPLANNED.because(
          "every planned move is made, but the plan does not cover every partition");
  public static final StopReason SETTINGS_OWED =
      Name.SETTINGS_OWED.because("some settings cannot be put back yet");
  public static final StopReason MIN_ISR_LEFT =
      Name.MIN_ISR_LEFT.because("min.insync.replicas is not set for every topic");

  public static final StopReason WRONG_LEADERS =
      Name.WRONG_LEADERS.because(
          "some partitions are still led by another broker than was asked for");

  public static StopReason failure(String text) {
    return Name.FAILED.because(text);
  }

  /**
   * Whether somebody has stopped the run on purpose, so that a job scheduler must not start it
   * again.
   */
  public boolean isSomebodysStop() {
    return name == Name.PAUSED
        || name == Name.TAKEN_OVER
        || name == Name.ROLLING_BACK
        || name == Name.MOVE_CANCELLED;
  }

  /**
   * Returns this reason with another reason's text appended, unless it is there already. The name
   * and the exit code stay the same.
   */
  public StopReason alsoTelling(StopReason other) {
    return text.contains(other.text)
        ? this
        : new StopReason(name, text + "; also: " + other.text, cause);
  }

  /**
   * Whether this reason gives an exit code on which a job scheduler should retry: a failure, a
   * stuck plan or an interruption.
   */
  public boolean invitesRetry() {
    return isFailure() || cause == ExitCause.STUCK || cause == ExitCause.INTERRUPTED;
  }

  public boolean isFailure() {
    return cause == null;
  }

  @Override
  public String toString() {
    return text;
  }
}
