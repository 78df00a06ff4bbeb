package kafkarf.rollout.records;

import kafkarf.model.Setting;
import kafkarf.plan.guard.DiskBudget;

/**
 * The limits on how hard a run may push the cluster. A run records its limits, and later commands
 * reuse them.
 *
 * @param throttle bytes a second for each broker and direction, or {@link #NO_THROTTLE}
 * @param maxPartitions the most partitions in flight at once
 * @param maxPerBroker the most partitions in flight that one broker sends or receives
 * @param elects whether the last execute or rollback was told to end by electing preferred leaders
 */
public record Limits(
    long throttle,
    int maxPartitions,
    int maxPerBroker,
    int maxDiskPercent,
    MinIsrHold holdMinIsr,
    boolean elects) {
  public static final long NO_THROTTLE = 0;

  public static final Limits DEFAULT =
      new Limits(
          Setting.DEFAULT_RATE, 1000, 200, DiskBudget.DEFAULT_PERCENT, MinIsrHold.IF_HARMLESS);

  public Limits {
    if (throttle < 0
        || maxPartitions < 1
        || maxPerBroker < 1
        || maxDiskPercent < 1
        || maxDiskPercent > 100) {
      throw new IllegalArgumentException("a limit is out of range");
    }
  }

  public Limits(
      long throttle,
      int maxPartitions,
      int maxPerBroker,
      int maxDiskPercent,
      MinIsrHold holdMinIsr) {
    this(throttle, maxPartitions, maxPerBroker, maxDiskPercent, holdMinIsr, false);
  }

  public Limits holding(MinIsrHold when) {
    return new Limits(throttle, maxPartitions, maxPerBroker, maxDiskPercent, when, elects);
  }

  public Limits electing(boolean atTheEnd) {
    return new Limits(throttle, maxPartitions, maxPerBroker, maxDiskPercent, holdMinIsr, atTheEnd);
  }

  public boolean throttled() {
    return throttle != NO_THROTTLE;
  }
}
