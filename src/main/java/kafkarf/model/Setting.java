package kafkarf.model;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The topic and broker settings that this tool reads. A setting that a run may borrow (change, and
 * later put back) also has a regular expression for its valid values.
 */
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

  /** All settings that a run may change, on topics and on brokers. */
  public static final List<Setting> BORROWABLE =
      Stream.of(values()).filter(each -> each.form != null).toList();

  /** The topic settings that a run may change. */
  public static final List<Setting> OF_TOPICS =
      BORROWABLE.stream().filter(each -> !each.isRate()).toList();

  /**
   * The name of the broker setting that throttles moves between the broker's own disks. This tool
   * shows it, and never changes it.
   */
  public static final String DISK_MOVE_RATE = "replica.alter.log.dirs.io.max.bytes.per.second";

  /**
   * The longest setting value that Kafka's protocol carries. One character more kills the admin
   * client's thread.
   */
  public static final int MAX_LENGTH = 32_767;

  /** The default throttle in bytes a second, for both the leader rate and the follower rate. */
  public static final long DEFAULT_RATE = 50_000_000;

  private final String key;

  private final @Nullable String form;

  Setting(String key, @Nullable String form) {
    this.key = key;
    this.form = form;
  }

  /**
   * Whether a run may write this value to the setting. Always false for a setting that is only
   * read.
   */
  public boolean takes(String value) {
    return form != null && value.strip().matches(form);
  }

  /**
   * The name of the broker setting that lists the log directories which take no new replicas. This
   * tool never changes it.
   */
  public static final String CORDON = "cordoned.log.dirs";

  /** The setting's name in Kafka's configuration. */
  public String key() {
    return key;
  }

  /**
   * Whether this is one of the two throttle rates. The rates are set on brokers, and all other
   * settings here on topics.
   */
  public boolean isRate() {
    return this == LEADER_RATE || this == FOLLOWER_RATE;
  }

  public boolean isList() {
    return this == LEADER_REPLICAS || this == FOLLOWER_REPLICAS;
  }
}
