package kafkarf.rollout.state;

import kafkarf.model.SettingKey;
import kafkarf.plan.guard.Guard;

/**
 * Why a partition is blocked, stalled or skipped. The reason does not name the partition, so that
 * many partitions with the same reason can be reported in one event.
 *
 * @param name the fixed identifier that scripts and tests match on: a {@link Guard}, a {@link
 *     Stall.Cause} or a {@link Name}
 * @param text the reason in words, with the details
 */
public record WaitReason(Enum<?> name, String text) {
  /**
   * The reasons for a move or a min ISR change to wait, other than a safety check ({@link Guard})
   * or a copy that makes no progress ({@link Stall}). The names appear in JSON output.
   */
  public enum Name {
    WOULD_LAND_LATE,
    COPY_OUT_OF_SYNC,
    REFUSED,
    SETTING_UNAVAILABLE,
    THROTTLE_LIST_FULL,
    HOLD_BLOCKED,
    MIN_ISR_COMES_FIRST,
    MOVES_COME_FIRST,
    HOLD_ENDS_FIRST,
    MIN_ISR_BLOCKED,
    MIN_ISR_NOT_SET_YET
  }

  public static final WaitReason WOULD_LAND_LATE =
      new WaitReason(Name.WOULD_LAND_LATE, "its copy would not land in time (--finish-by)");
  public static final WaitReason MOVES_COME_FIRST =
      new WaitReason(Name.MOVES_COME_FIRST, "it changes once the moves before it are made");
  public static final WaitReason MIN_ISR_NOT_SET_YET =
      new WaitReason(Name.MIN_ISR_NOT_SET_YET, "it is not in force yet");

  public static WaitReason drifted(String detail) {
    return new WaitReason(Guard.DRIFT, detail + " (drift)");
  }

  public static WaitReason guarded(Guard guard, String detail) {
    return new WaitReason(guard, "it " + detail + " (" + guard.flag() + ")");
  }

  public static WaitReason unavailable(SettingKey key) {
    return new WaitReason(Name.SETTING_UNAVAILABLE, "the " + key + " cannot be read or set");
  }

  public boolean is(Enum<?> other) {
    return name == other;
  }

  public boolean isDrift() {
    return is(Guard.DRIFT);
  }

  @Override
  public String toString() {
    return text;
  }
}
