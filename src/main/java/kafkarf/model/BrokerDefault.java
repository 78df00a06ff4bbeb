package kafkarf.model;

import org.jspecify.annotations.Nullable;

/**
 * A broker setting that is only read: what topics get that do not exist yet, and whether the
 * controller elects preferred leaders.
 */
public enum BrokerDefault {
  ANY_TOPIC("default.replication.factor", null),
  /** 1 for on. */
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

  /** Kafka's name for it. */
  public String key() {
    return key;
  }

  /** The one internal topic that it is for, if it is for one. */
  public @Nullable String topic() {
    return topic;
  }
}
