package kafkarf.rollout.state;

/**
 * Limits how many partitions drop replicas in one step of a run, by a cancel or by a move that
 * copies nothing. Dropping a replica cannot be undone, and a broker can die just after it has
 * answered, so a batch is kept small.
 */
public final class DropBatch {
  private static final int MOST_PARTITIONS = 50;

  /**
   * The most partitions in a batch of no more than {@link #LITTLE} bytes in all. Such a batch risks
   * little, so it may be longer.
   */
  private static final int MOST_NEARLY_EMPTY = 500;

  private static final long LITTLE = 50_000_000;

  /** The most bytes in a batch. A partition that is larger than this goes in a batch of its own. */
  private static final long MOST_BYTES = 10_000_000_000L;

  private int partitions;
  private long bytes;

  /**
   * Adds a partition to the batch. Returns false, and adds nothing, if the partition does not fit.
   */
  public boolean add(PartitionRun run) {
    long size = run.sizeIsKnown() ? run.work().bytes() : LITTLE;
    int most = bytes + size > LITTLE ? MOST_PARTITIONS : MOST_NEARLY_EMPTY;
    if (partitions >= most || (partitions > 0 && bytes + size > MOST_BYTES)) {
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
