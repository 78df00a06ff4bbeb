package kafkarf.plan.guard;

import java.util.Locale;

/** A reason to refuse a change, or not to call it done. */
public enum Guard {
  BELOW_MIN_ISR(true),
  WRITE_OUTAGE(true),
  DISK(true),
  DRIFT(true),
  OTHER_REASSIGNMENTS(true),
  MANAGED_PLACEMENT(true),
  LOWERED_MIN_ISR(true),
  CHANGED_RATES(true),
  CORDONED(true),
  RACK_SPREAD(true),
  UNCLEAN_ELECTION(true),
  LOG_DIR(false),
  MID_MOVE(false),
  WRONG_CLUSTER(false),
  TOPIC_RECREATED(false),
  ALREADY_RUNNING(false),
  NO_IN_SYNC_REPLICA(false);

  private final boolean liftable;

  Guard(boolean liftable) {
    this.liftable = liftable;
  }

  /** Whether the operator can allow a change in spite of it. */
  public boolean liftable() {
    return liftable;
  }

  /** Its name in flags, findings and JSON: {@code below-min-isr}. */
  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
