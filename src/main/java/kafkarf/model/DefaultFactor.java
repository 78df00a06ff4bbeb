package kafkarf.model;

import org.jspecify.annotations.Nullable;

/**
 * A broker setting that gives the replication factor or the min ISR of topics which do not exist
 * yet.
 */
public enum DefaultFactor {
  ANY_TOPIC("default.replication.factor", null),
  MIN_ISR("min.insync.replicas", null),
  OFFSETS("offsets.topic.replication.factor", "__consumer_offsets"),
  TRANSACTIONS("transaction.state.log.replication.factor", "__transaction_state"),
  SHARE_GROUPS("share.coordinator.state.topic.replication.factor", "__share_group_state");

  private final String key;
  private final @Nullable String topic;

  DefaultFactor(String key, @Nullable String topic) {
    this.key = key;
    this.topic = topic;
  }

  /** Kafka's name for it. */
  public String key() {
    return key;
  }

  /** The one internal topic that it is for, if it is for one. */
  public @Nullable String topic() {
    return topic;
  }
}
