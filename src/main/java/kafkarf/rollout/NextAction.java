package kafkarf.rollout;

/**
 * What a run has to do about an active partition, or what has become of the partition, according to
 * one observation.
 */
enum NextAction {
  /** The partition has become queued, blocked, done or skipped. */
  INACTIVE,
  /** The partition is copying, or its observed state has yet to be confirmed. */
  BUSY,
  /** The partition stays active, but is making no progress. */
  BLOCKED,
  START,
  CANCEL,
  /**
   * The partition's reassignment has ended: the controller no longer lists it. What the partition
   * still needs has been worked out anew.
   */
  LANDED,
  /**
   * The partition is back on its old replicas, though its move was accepted. This may yet prove to
   * be a stale read.
   */
  SEEMS_UNDONE,
  /** Somebody else has cancelled or undone the partition's move. */
  UNDONE
}
