package kafkarf.model;

/** A reason to refuse a change. */
public enum Guard {
  BELOW_MIN_ISR(
      true,
      "Choose a higher replication factor, wait for the replicas to catch up, or lower"
          + " min.insync.replicas first, while every partition of the topic has a leader and an"
          + " empty ELR."),
  WRITE_OUTAGE(
      true,
      "Pass --hold-min-isr to execute or rollback: it lowers the topic's setting while the copies"
          + " run, and puts it back."),
  DISK(true, "Free or add space, plan again with --exclude-brokers, or raise --max-disk-percent."),
  DRIFT(
      true,
      "The cluster has changed since the plan was made: plan again. When allowed, these partitions"
          + " are skipped."),
  OTHER_REASSIGNMENTS(true, "Wait for it to finish; kafka-reassign-partitions.sh --list shows it."),
  MANAGED_PLACEMENT(
      true,
      "Change the topic's placement constraints instead, or leave it out with --exclude-topic."),
  MID_MOVE(
      false,
      "Its list is neither the old one nor the new, so no rollback can be written. Let the move"
          + " finish or cancel it, and read the cluster again; or use --exclude-topic."),
  WRONG_CLUSTER(false, "Check --bootstrap-server, or make a plan for this cluster."),
  TOPIC_RECREATED(
      false,
      "Check that this is the right cluster. If it is, plan again for that topic. If the plan has"
          + " other topics, --allow drift skips this one and finishes those."),
  ALREADY_RUNNING(false, "Follow it with status --watch, or stop it with cancel or rollback."),
  NO_IN_SYNC_REPLICA(false, "Wait until a replica that stays is in sync.");

  private final boolean liftable;
  private final String cure;

  Guard(boolean liftable, String cure) {
    this.liftable = liftable;
    this.cure = cure;
  }

  /** Whether {@code --allow} can lift it. */
  public boolean liftable() {
    return liftable;
  }

  public String cure() {
    return cure;
  }
}
