package kafkarf.rollout.records;

/** When a run may lower a topic's min ISR while its partitions move. */
public enum MinIsrHold {
  NEVER,
  /**
   * Only if the lower value weakens no partition of the topic. Kafka caps min ISR at a partition's
   * number of replicas, so a topic with one replica and min ISR 2 loses nothing at min ISR 1.
   */
  IF_HARMLESS,
  ALWAYS
}
