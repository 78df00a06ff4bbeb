package kafkarf.message;

import static kafkarf.message.Notice.Weight.GRAVE;
import static kafkarf.message.Notice.Weight.LOCAL;
import static kafkarf.message.Notice.Weight.ROUTINE;

import org.jspecify.annotations.Nullable;

/**
 * The stable name and the weight of each kind of warning and finding. Scripts rely on the names, so
 * none is ever renamed, and docs/reference.md lists them all. A problem has the same name whichever
 * command meets it.
 */
public enum Problem {
  // The command line, and this machine.
  ADDRESS_CONFLICT(LOCAL),
  FLAG_UNUSED(LOCAL),
  PATTERN_UNUSED(ROUTINE),
  SHELL_PATTERN(ROUTINE),
  POLICY_DOUBT(LOCAL),
  POLICY_UNUSED(ROUTINE),
  RULE_HIDDEN(ROUTINE),
  FILE_UNUSABLE(LOCAL),
  RUNBOOK_RENEWED(LOCAL),
  RUNBOOK_KEPT(LOCAL),
  RUNBOOK_EDITED(LOCAL),
  PART_OF_A_PLAN(LOCAL),
  CLUSTER_UNREACHABLE(LOCAL),

  // What the input does not show, or shows doubtfully.
  INPUT_PARTIAL(ROUTINE),
  INPUT_DOUBTFUL(ROUTINE),
  BROKER_STATE_UNSURE(ROUTINE),
  ISR_UNKNOWN(ROUTINE),
  MOVES_UNKNOWN(ROUTINE),
  POSSIBLY_MOVING(GRAVE),
  SETTINGS_UNKNOWN(ROUTINE),
  MIN_ISR_UNKNOWN(ROUTINE),
  SIZES_UNKNOWN(ROUTINE),
  CAPACITY_UNKNOWN(ROUTINE),
  RACKS_UNKNOWN(ROUTINE),
  RACKS_ALIKE(ROUTINE),
  DISKLESS(ROUTINE),
  OBSERVERS(ROUTINE),

  // Replication factors and min ISR.
  RF_1(GRAVE),
  RF_2(ROUTINE),
  RF_MIXED(ROUTINE),
  RF_ABOVE_4(ROUTINE),
  INTERNAL_RF(ROUTINE),
  DEFAULT_RF(ROUTINE),
  DEFAULT_MIN_ISR(ROUTINE),
  DEFAULTS_DIFFER(ROUTINE),
  MIN_ISR_1(ROUTINE),
  MIN_ISR_AT_RF(GRAVE),
  MIN_ISR_HELD(GRAVE),
  MIN_ISR_NOT_LOWERED(ROUTINE),
  MIN_ISR_NOT_RAISED(ROUTINE),
  MIN_ISR_BLOCKED(ROUTINE),
  OFF_POLICY(ROUTINE),

  // The health of partitions and brokers.
  OFFLINE(GRAVE),
  UNDER_MIN_ISR(GRAVE),
  UNDER_REPLICATED(ROUTINE),
  DROPPED_REPLICA_IN_ELR(GRAVE),
  REASSIGNMENT_IN_PROGRESS(ROUTINE),
  THROTTLE_LEFT_BEHIND(ROUTINE),
  BROKER_DOWN(ROUTINE),
  DEAD_REPLICA(ROUTINE),
  LIST_NAMES_DOWN_BROKER(ROUTINE),
  LOG_DIR_FAILED(ROUTINE),
  CORDONED(ROUTINE),
  DISK_FULL(ROUTINE),

  // Where replicas and leaders are.
  SHARED_RACK(ROUTINE),
  RACK_LOSS_STOPS_WRITES(ROUTINE),
  SITE_LOSS_STOPS_WRITES(ROUTINE),
  SITE_LOSS_OFFLINE(ROUTINE),
  MIN_ISR_IN_ONE_SITE(ROUTINE),
  UNEVEN_BROKERS(ROUTINE),
  UNEQUAL_RACKS(ROUTINE),
  UNEVEN_FOR_DISKS(ROUTINE),
  REPLICAS_STAY(ROUTINE),
  FILLS_EMPTY_BROKER(ROUTINE),
  BROKER_REPLICAS(ROUTINE),
  CLUSTER_PARTITIONS(ROUTINE),
  FEW_PARTITIONS(ROUTINE),
  MANY_PARTITIONS(ROUTINE),
  NOT_PREFERRED_LEADER(ROUTINE),
  LOPSIDED_LEADERS(ROUTINE),
  LEADS_NOTHING(ROUTINE),
  BARRED_LEADER(ROUTINE),
  DEMOTION_ENDED(ROUTINE),
  ELECTION_MISSING(ROUTINE),
  AUTOMATIC_ELECTIONS(ROUTINE),

  // The effects of a change, while it runs or afterwards.
  WEAKER(GRAVE),
  WRITE_OUTAGE(GRAVE),
  UNCLEAN_ELECTION(GRAVE),
  GUARD_LIFTED(GRAVE),
  BLOCKED(GRAVE),
  HAS_TO_WAIT(GRAVE),
  THROTTLE_TOO_LOW(GRAVE),
  THROTTLE_SHARED(ROUTINE),
  LEADER_DROPPED(ROUTINE),
  ROLLBACK_NEEDS_BROKER(ROUTINE),
  SMALL_VOLUME(ROUTINE),
  TIERED_STORAGE(ROUTINE),
  DRIFT(ROUTINE),
  ALREADY_IN_PLACE(ROUTINE),
  OTHER_REASSIGNMENTS(GRAVE),
  LATER_PLAN(GRAVE),
  NO_RUNNER(ROUTINE),
  NO_NOTE(GRAVE),
  STATE_NOT_WRITABLE(GRAVE),
  RESET_UNRECORDED(GRAVE),
  STILL_IN_USE(ROUTINE),

  // Why the fix that audit suggests leaves a topic out, if no guard or other problem explains it.
  NEEDS_LOWERING(ROUTINE),
  NO_PLAN(ROUTINE),

  // Findings about a reassignment file.
  INVALID_FILE(ROUTINE),
  UNKNOWN_PARTITION(ROUTINE),
  UNKNOWN_BROKER(ROUTINE),
  LOG_DIRS(ROUTINE),
  NEEDLESS_COPIES(ROUTINE),
  DROPS_IN_SYNC_REPLICA(ROUTINE),
  PREFERRED_LEADER_CHANGED(ROUTINE),
  UNEVEN_TOPIC(ROUTINE),
  UNEVEN_CLUSTER(ROUTINE),
  UNEVEN_BYTES(ROUTINE);

  private final Notice.Weight weight;
  private final String id = Words.name(this);

  Problem(Notice.Weight weight) {
    this.weight = weight;
  }

  /** Returns the problem's name as output and flags spell it, such as {@code rf-1}. */
  public String id() {
    return id;
  }

  public Notice notice(String fact, @Nullable String cure) {
    return new Notice(id, weight, fact, cure);
  }

  public Notice notice(String fact) {
    return notice(fact, null);
  }
}
