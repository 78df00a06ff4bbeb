package kafkarf.model;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Kafka settings that this tool reads. Those that it borrows have the form of their values. */
public enum Setting {
  LEADER_RATE("leader.replication.throttled.rate", "\\d{1,19}"),
  FOLLOWER_RATE("follower.replication.throttled.rate", "\\d{1,19}"),
  LEADER_REPLICAS("leader.replication.throttled.replicas", "(?s).*"),
  FOLLOWER_REPLICAS("follower.replication.throttled.replicas", "(?s).*"),
  MIN_ISR("min.insync.replicas", "\\d{1,19}"),
  UNCLEAN_ELECTION("unclean.leader.election.enable", "(?i)true|false"),
  PLACEMENT("confluent.placement.constraints", null),
  DISKLESS("diskless.enable", null),
  TIERED("remote.storage.enable", null);

  public static final Set<Setting> RATES =
      Collections.unmodifiableSet(EnumSet.of(LEADER_RATE, FOLLOWER_RATE));

  public static final Set<Setting> LISTS =
      Collections.unmodifiableSet(EnumSet.of(LEADER_REPLICAS, FOLLOWER_REPLICAS));

  /** Those of a topic that a run ever changes. */
  public static final List<Setting> OF_TOPICS =
      List.of(LEADER_REPLICAS, FOLLOWER_REPLICAS, MIN_ISR, UNCLEAN_ELECTION);

  /** Those that a run ever changes. */
  public static final List<Setting> BORROWABLE =
      Stream.of(values()).filter(each -> each.form != null).toList();

  /** A broker's throttle for moves between its own disks. It is only ever shown. */
  public static final String DISK_MOVE_RATE = "replica.alter.log.dirs.io.max.bytes.per.second";

  /** The longest value that the protocol carries. One character more kills the client's thread. */
  public static final int MAX_LENGTH = 32_767;

  /** The bytes a second that both rates are set to, unless the operator chooses others. */
  public static final long DEFAULT_RATE = 50_000_000;

  private final String key;

  private final @Nullable String form;

  Setting(String key, @Nullable String form) {
    this.key = key;
    this.form = form;
  }

  /** Whether a run may write this to it. */
  public boolean takes(String value) {
    return form != null && value.strip().matches(form);
  }

  /** The log directories of a broker that take no new replicas. It is never written. */
  public static final String CORDON = "cordoned.log.dirs";

  /** Kafka's name for it. */
  public String key() {
    return key;
  }

  /** Whether it belongs to a broker; the others belong to a topic. */
  public boolean isRate() {
    return this == LEADER_RATE || this == FOLLOWER_RATE;
  }

  public boolean isList() {
    return this == LEADER_REPLICAS || this == FOLLOWER_REPLICAS;
  }
}
