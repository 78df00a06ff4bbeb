package kafkarf.model;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One of a broker's log directories.
 *
 * @param sizes the size in bytes of each replica in the directory
 * @param arriving the bytes copied so far of each replica that is being moved here from another of
 *     the broker's directories
 * @param totalBytes the capacity of the whole volume that the directory is on; 0 if unknown
 * @param usableBytes the free space of that volume; 0 if unknown
 */
public record LogDir(
    String path,
    Map<PartitionId, Long> sizes,
    Map<PartitionId, Long> arriving,
    long totalBytes,
    long usableBytes,
    boolean failed,
    boolean cordoned) {
  /**
   * Clamps the capacity and the free space to a safe range, because elastic file systems report the
   * largest possible number.
   */
  public LogDir {
    totalBytes = Math.max(0, Math.min(totalBytes, Partition.MAX_BYTES));
    usableBytes = Math.max(0, Math.min(usableBytes, totalBytes));
  }

  public boolean takesReplicas() {
    return !failed && !cordoned;
  }

  public long logBytes() {
    return Stream.concat(sizes.values().stream(), arriving.values().stream())
        .mapToLong(Long::longValue)
        .sum();
  }

  /**
   * How many bytes are still to be copied into this directory from the broker's other directories.
   */
  public long bytesToCome(List<LogDir> all) {
    return arriving.entrySet().stream()
        .mapToLong(
            log ->
                all.stream()
                    .mapToLong(
                        dir ->
                            Math.max(0, dir.sizes.getOrDefault(log.getKey(), 0L) - log.getValue()))
                    .sum())
        .sum();
  }
}
