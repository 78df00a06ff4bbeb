package kafkarf.rollout.records;

/** When a run may lower a topic's min ISR while its partitions move. */
public enum MinIsrHold {
  NEVER,
  /**
   * Only where Kafka's cap on min ISR gave no partition of the topic a higher one before the
   * change.
   */
  IF_HARMLESS,
  ALWAYS
}
