package kafkarf.model;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/** The Kafka settings that this tool reads or borrows. */
public enum Setting {
  LEADER_RATE("leader.replication.throttled.rate"),
  FOLLOWER_RATE("follower.replication.throttled.rate"),
  LEADER_REPLICAS("leader.replication.throttled.replicas"),
  FOLLOWER_REPLICAS("follower.replication.throttled.replicas"),
  MIN_ISR("min.insync.replicas"),
  UNCLEAN_ELECTION("unclean.leader.election.enable"),
  PLACEMENT("confluent.placement.constraints"),
  TIERED("remote.storage.enable");

  public static final Set<Setting> RATES =
      Collections.unmodifiableSet(EnumSet.of(LEADER_RATE, FOLLOWER_RATE));

  public static final Set<Setting> LISTS =
      Collections.unmodifiableSet(EnumSet.of(LEADER_REPLICAS, FOLLOWER_REPLICAS));

  /** Those that a run ever changes. */
  public static final Set<Setting> BORROWABLE =
      Collections.unmodifiableSet(EnumSet.complementOf(EnumSet.of(PLACEMENT, TIERED)));

  /** The longest value that the protocol carries. One character more kills the client's thread. */
  public static final int MAX_LENGTH = 32_767;

  /** The bytes a second that both rates are set to, unless the operator chooses others. */
  public static final long DEFAULT_RATE = 50_000_000;

  private final String key;

  Setting(String key) {
    this.key = key;
  }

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
