package kafkarf.model;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One of a broker's log directories.
 *
 * @param sizes its replicas
 * @param arriving what it holds so far of those that are being moved into it from another of the
 *     broker's directories
 * @param totalBytes with {@code usableBytes}, those of the whole volume that it is on; 0 if unknown
 */
public record LogDir(
    String path,
    Map<PartitionId, Long> sizes,
    Map<PartitionId, Long> arriving,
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
    return Stream.concat(sizes.values().stream(), arriving.values().stream())
        .mapToLong(Long::longValue)
        .sum();
  }

  /** What is still to arrive from the broker's other directories. */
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
