package kafkarf.rollout.state;

import org.jspecify.annotations.Nullable;

/** Why a plan is not done, or a run has ended before it was. A failure has no cause. */
public record StopReason(String text, @Nullable ExitCause cause) {
  public static final StopReason MOVES_LEFT =
      new StopReason("some moves are still to be made", ExitCause.UNFINISHED);
  public static final StopReason INTERRUPTED = new StopReason("interrupted", ExitCause.INTERRUPTED);
  public static final StopReason TAKEN_OVER =
      new StopReason("another kafka-rf is taking over, to cancel or roll back", ExitCause.STOPPED);
  public static final StopReason ROLLING_BACK =
      new StopReason("another kafka-rf is taking over, to roll back", ExitCause.ROLLED_BACK);
  public static final StopReason LEFTOVERS =
      new StopReason(
          "some settings are not as the plan found them, and no record accounts for that");
  public static final StopReason RECORD_DAMAGED =
      new StopReason("a record is damaged, so it cannot be told whether every setting is back");
  public static final StopReason TIME_UP =
      new StopReason("the time given by --stop-after is up", ExitCause.STOPPED);
  public static final StopReason NO_TIME_LEFT =
      new StopReason("the rest does not fit before --finish-by", ExitCause.STOPPED);
  public static final StopReason PAUSED = new StopReason("paused", ExitCause.STOPPED);
  public static final StopReason ADJUSTED =
      new StopReason("only the limits were adjusted", ExitCause.STOPPED);
  public static final StopReason SKIPPED = new StopReason("some partitions were skipped");
  public static final StopReason DEGRADED =
      new StopReason("the replica lists are in place, but not every replica is alive and in sync");
  public static final StopReason UNPLANNED =
      new StopReason("every planned move is made, but the plan does not cover every partition");
  public static final StopReason SETTINGS_OWED =
      new StopReason("a broker is down, so its settings cannot be put back yet");
  public static final StopReason MIN_ISR_LEFT =
      new StopReason("min.insync.replicas is not set for every topic");

  public StopReason(String text) {
    this(text, ExitCause.STUCK);
  }

  public static StopReason failure(String text) {
    return new StopReason(text, null);
  }

  public boolean isFailure() {
    return cause == null;
  }

  @Override
  public String toString() {
    return text;
  }
}
