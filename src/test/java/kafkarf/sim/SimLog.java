package kafkarf.sim;

import kafkarf.rollout.state.LogOffsets;

/** A partition's log as its leader has it. A position is a count of the bytes ever written. */
public final class SimLog {
  /**
   * What keeps a log that is written to from growing. Both trim it to its first size, now and then.
   */
  public enum Cleanup {
    NONE,
    RETENTION,
    COMPACTION
  }

  private static final int RECORD_BYTES = 1_000;

  private long firstSize;
  private double written;
  private long writtenAt;
  private double trimmed;
  private Cleanup cleanup = Cleanup.NONE;

  /** The milliseconds from one trimming to the next. */
  long cleanupEvery = 10_000;

  /** Bytes a second. */
  long writes;

  SimLog(long size) {
    firstSize = size;
    written = (double) size;
  }

  void append(long bytes) {
    firstSize += bytes;
    written += (double) bytes;
  }

  void write(long bytesPerSecond, Cleanup how, long now) {
    trimmed = start(now);
    written = end(now);
    writtenAt = now;
    writes = bytesPerSecond;
    cleanup = how;
  }

  void truncate(double position, long now) {
    trimmed = Math.min(start(now), position);
    written = position;
    writtenAt = now;
  }

  double end(long now) {
    return written + writes * (now - writtenAt) / 1000.0;
  }

  double start(long now) {
    return cleanup == Cleanup.NONE
        ? trimmed
        : Math.max(trimmed, end(now - now % cleanupEvery) - firstSize);
  }

  /** Compaction leaves the first offset where it is. */
  LogOffsets.Range offsets(long now) {
    return new LogOffsets.Range(
        cleanup == Cleanup.COMPACTION ? 0 : (long) start(now) / RECORD_BYTES,
        (long) end(now) / RECORD_BYTES);
  }
}
