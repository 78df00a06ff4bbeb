package kafkarf.model;

import org.jspecify.annotations.Nullable;

/**
 * The broker settings that this tool reads and never changes: the defaults for topics that are
 * created later, and whether the controller elects preferred leaders by itself.
 */
public enum BrokerDefault {
  ANY_TOPIC("default.replication.factor", null),
  /**
   * Whether the controller elects preferred leaders by itself. The value is kept as a number, with
   * 1 for true.
   */
  AUTO_LEADER_REBALANCE("auto.leader.rebalance.enable", null),
  MIN_ISR("min.insync.replicas", null),
  OFFSETS("offsets.topic.replication.factor", "__consumer_offsets"),
  TRANSACTIONS("transaction.state.log.replication.factor", "__transaction_state"),
  SHARE_GROUPS("share.coordinator.state.topic.replication.factor", "__share_group_state");

  private final String key;
  private final @Nullable String topic;

  BrokerDefault(String key, @Nullable String topic) {
    this.key = key;
    this.topic = topic;
  }

  /** The setting's name in Kafka's configuration. */
  public String key() {
    return key;
  }

  /**
   * The internal topic whose replication factor this setting gives, or null for the other settings.
   */
  public @Nullable String topic() {
    return topic;
  }
}
