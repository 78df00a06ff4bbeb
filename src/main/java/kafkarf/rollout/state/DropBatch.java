package kafkarf.rollout.state;

/**
 * The replicas that one step drops at once, by a cancel or by a move that copies nothing. That
 * cannot be undone, and a broker can die just after it has answered, so a batch is kept small.
 */
public final class DropBatch {
  static final int MOST_PARTITIONS = 50;

  /** A partition that is larger than this goes in a batch of its own. */
  private static final long MOST_BYTES = 10_000_000_000L;

  private int partitions;
  private long bytes;

  /** Takes in a partition of this size, unless the batch is full. */
  public boolean add(long size) {
    if (partitions == MOST_PARTITIONS || (partitions > 0 && bytes + size > MOST_BYTES)) {
      return false;
    }
    partitions++;
    bytes += size;
    return true;
  }

  public boolean isEmpty() {
    return partitions == 0;
  }
}
