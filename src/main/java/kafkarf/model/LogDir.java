package kafkarf.model;

import java.util.Map;

/**
 * One of a broker's log directories.
 *
 * @param sizes its replicas; those that are still being moved into it are left out
 * @param totalBytes with {@code usableBytes}, those of the whole volume that it is on; 0 if unknown
 */
public record LogDir(
    String path,
    Map<PartitionId, Long> sizes,
    long totalBytes,
    long usableBytes,
    boolean failed,
    boolean cordoned) {
  /** Elastic file systems report the largest number there is. */
  public LogDir {
    totalBytes = Math.max(0, Math.min(totalBytes, Partition.MAX_BYTES));
    usableBytes = Math.max(0, Math.min(usableBytes, totalBytes));
  }

  public boolean takesReplicas() {
    return !failed && !cordoned;
  }

  public long logBytes() {
    return sizes.values().stream().mapToLong(Long::longValue).sum();
  }
}
