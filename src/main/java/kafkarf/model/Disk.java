package kafkarf.model;

/** The volumes under a broker's log directories, added up. */
public record Disk(long totalBytes, long usedBytes) {
  public Disk {
    if (totalBytes <= 0 || usedBytes < 0) {
      throw new IllegalArgumentException(
          "a disk cannot hold " + usedBytes + " of " + totalBytes + " bytes");
    }
  }

  /** Bytes that still fit below the given fullness; negative when it is already past it. */
  public long roomBelow(int percent) {
    return (long) (totalBytes / 100.0 * percent) - usedBytes;
  }

  public double percentWith(long moreBytes) {
    return 100.0 * ((double) usedBytes + moreBytes) / totalBytes;
  }
}
