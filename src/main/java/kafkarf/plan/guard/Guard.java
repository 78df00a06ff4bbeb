package kafkarf.plan.guard;

import kafkarf.message.Notice;
import kafkarf.message.Words;
import org.jspecify.annotations.Nullable;

/** The safety checks. Each guard is a reason to refuse a change, or not to call the change done. */
public enum Guard {
  BELOW_MIN_ISR(
      true,
      "Choose a higher replication factor, wait for the replicas to catch up, or lower"
          + " min.insync.replicas in the same plan, with --set-min-isr or a policy's min-isr."),
  WRITE_OUTAGE(
      true,
      "Pass --hold-min-isr to apply, execute or rollback: it lowers the topic's setting while the"
          + " copies run, and puts it back. Meanwhile every partition of the topic can acknowledge"
          + " a write with that few copies."),
  DISK(true, "Free or add space, plan again with --exclude-brokers, or raise --max-disk-percent."),
  DRIFT(
      true,
      "The cluster has changed since the plan was made: plan again. When allowed, what has changed"
          + " is skipped."),
  OTHER_REASSIGNMENTS(true, "Wait for it to finish; status with no plan shows it."),
  NEIGHBOUR_UNDER_MIN_ISR(
      true,
      "It fell under min ISR while this plan ran, and more copies on its brokers could keep it"
          + " there. Bring its replicas back in sync; audit says which are out."),
  MANAGED_PLACEMENT(
      true,
      "Change the topic's placement constraints instead, or leave it out with --exclude-topic."),
  LOWERED_MIN_ISR(true, "Put it back with cleanup."),
  CHANGED_RATES(true, "Put them back with cleanup."),
  CORDONED(
      true,
      "Plan with --replace-brokers to move those replicas off it, or uncordon it by deleting its"
          + " cordoned.log.dirs setting. Kafka 4.3.0 accepts such a list."),
  RACK_SPREAD(
      true,
      "These lists were not made for the racks that the brokers have. Let plan choose them, from"
          + " the live cluster."),
  UNCLEAN_ELECTION(
      true,
      "If a leader went away during the copy, a half-copied replica would be elected, and records"
          + " lost. Grant this user AlterConfigs on the topic, or have its"
          + " unclean.leader.election.enable set to false for the change."),
  LOG_DIR(
      false,
      "Replace that entry of log_dirs with \"any\". Only kafka-reassign-partitions.sh moves a"
          + " replica between directories."),
  MID_MOVE(
      false,
      "Its list is neither the old one nor the new, so no rollback can be written. Let the move"
          + " finish or cancel it, and read the cluster again; or use --exclude-topic. To see whose"
          + " move it is, run status with no plan."),
  WRONG_CLUSTER(
      false,
      "Check that this is the cluster that you mean. If it is, make a plan for it with"
          + " --bootstrap-server."),
  TOPIC_RECREATED(
      false,
      "Check that this is the right cluster. If it is, plan again for that topic. If the plan has"
          + " other topics, --allow drift skips this one and finishes those."),
  ALREADY_RUNNING(false, "Follow it with status --watch, or stop it with cancel or rollback."),
  NO_IN_SYNC_REPLICA(false, "Wait until a replica that stays is in sync.");

  private final boolean liftable;
  private final String cure;

  Guard(boolean liftable, String cure) {
    this.cure = cure;
    this.liftable = liftable;
  }

  /** Whether the operator can override this guard with a flag. */
  public boolean liftable() {
    return liftable;
  }

  /**
   * Whether a violation of this guard refuses an execute as a whole. If not, only the partitions
   * concerned are blocked, and a retry may succeed.
   */
  public boolean refusesWholeRun() {
    return this != NEIGHBOUR_UNDER_MIN_ISR;
  }

  /** The guard's name in flags, findings and JSON, such as {@code below-min-isr}. */
  public String id() {
    return Words.name(this);
  }

  /** Advice on what to do about a violation of this guard. */
  public String cure() {
    return cure;
  }

  /**
   * Makes a message for the operator about a violation of this guard. It has the guard's name, and
   * the weight GRAVE.
   */
  public Notice notice(String fact, @Nullable String advice) {
    return new Notice(id(), Notice.Weight.GRAVE, fact, advice);
  }

  /**
   * The flag that overrides this guard, such as {@code --allow disk}; just the guard's name if no
   * flag does.
   */
  public String flag() {
    return this == WRITE_OUTAGE ? "--hold-min-isr" : (liftable ? "--allow " : "") + id();
  }
}
