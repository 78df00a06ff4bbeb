package kafkarf.rollout.state;

import kafkarf.model.SettingKey;
import kafkarf.plan.guard.Guard;

/**
 * Why a partition is blocked, stalled or skipped. It does not name the partition, so that equal
 * reasons of many make one event.
 */
public record WaitReason(String text, Kind kind) {
  public static final WaitReason WOULD_LAND_LATE =
      new WaitReason("its copy would not land in time (--finish-by)");
  public static final WaitReason MOVES_COME_FIRST =
      new WaitReason("it changes once the moves before it are made");
  public static final WaitReason MIN_ISR_NOT_SET_YET = new WaitReason("it is not in force yet");

  /** The reasons that a run treats differently. */
  public enum Kind {
    LAGGING,
    DRIFTED,
    OTHER
  }

  public WaitReason(String text) {
    this(text, Kind.OTHER);
  }

  public static WaitReason drifted(String detail) {
    return new WaitReason(detail + " (drift)", Kind.DRIFTED);
  }

  public static WaitReason guarded(Guard guard, String detail) {
    return new WaitReason("it " + detail + " (" + guard.flag() + ")");
  }

  public static WaitReason unavailable(SettingKey key) {
    return new WaitReason("the " + key + " cannot be read or set");
  }

  public boolean isDrift() {
    return kind == Kind.DRIFTED;
  }

  @Override
  public String toString() {
    return text;
  }
}
