package kafkarf.rollout.traffic;

import java.util.HashMap;
import java.util.Map;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Topic;
import kafkarf.rollout.state.LogOffsets;
import kafkarf.rollout.state.Observation;
import org.jspecify.annotations.Nullable;

/**
 * Measures how fast partitions are written to, which no Kafka call tells. The rate is normally the
 * growth of the leader's log. If retention, compaction or tiering deletes data between two samples,
 * the rate is the number of new offsets times the bytes that an offset took while nothing was
 * deleted.
 */
final class WriteMeter {
  /** The milliseconds after which a sample counts for 1/e as much. */
  private static final double MEMORY = 30_000;

  /**
   * The fewest milliseconds between two samples. Sizes are not read at an exact moment, so samples
   * that are closer together say nothing.
   */
  private static final long SHORTEST_SPAN = 200;

  /**
   * The fewest new offsets from which an estimate of the bytes per offset is updated. Sizes and
   * offsets are read a moment apart, which distorts a smaller sample.
   */
  private static final long ENOUGH_OFFSETS = 20;

  private record Sample(long at, int leader, long size, LogOffsets.@Nullable Range range) {}

  /** The write measurements of one partition. The sums decay, so that recent samples count most. */
  private static final class Log {
    @Nullable Sample last;
    long size;
    boolean trimmed;
    double millis;
    double bytes;

    /**
     * Whether the log has ever shrunk while its first offset stayed the same, as compaction does.
     * In such a log, growth can hide a deletion at any time.
     */
    boolean compacted;

    double offsets;

    /**
     * The new offsets whose bytes are missing from {@code bytes}, because a deletion or a change of
     * leader made the log's growth unmeasurable. Their bytes are estimated instead.
     */
    double uncountedOffsets;

    /**
     * The estimated bytes that one offset adds to the log, for turning new offsets into a write
     * rate. It is the highest recent figure, because an unnoticed deletion can only make the figure
     * look smaller.
     */
    double perOffset;

    double averageRecord;

    void add(Sample before, Sample now) {
      LogOffsets.Range from = before.range();
      LogOffsets.Range to = now.range();
      long written = from != null && to != null ? Math.max(0, to.latest() - from.latest()) : -1;
      boolean sameStart = from == null || to == null || to.earliest() == from.earliest();
      boolean sameLeader = now.leader() == before.leader();
      boolean shrank = sameLeader && now.size() < before.size();
      boolean comparable = sameLeader && sameStart && !shrank;
      trimmed |= shrank;
      compacted |= shrank && sameStart;
      if (!comparable && written < 0) {
        return;
      }
      long span = now.at() - before.at();
      long growth = comparable ? now.size() - before.size() : 0;
      double fade = Math.exp(-span / MEMORY);
      millis = millis * fade + span;
      bytes = bytes * fade + growth;
      offsets = offsets * fade + Math.max(0, written);
      uncountedOffsets = uncountedOffsets * fade + (comparable ? 0 : written);
      if (comparable && written >= (perOffset == 0 ? 1 : ENOUGH_OFFSETS)) {
        perOffset =
            Math.max(
                perOffset * Math.exp(-span / (compacted ? 20 * MEMORY : MEMORY)),
                (double) growth / written);
      }
    }

    long rate() {
      // The average of the whole log is too low for a compacted topic, so it is the last resort.
      double each = perOffset > 0 ? perOffset : averageRecord;
      double written = Math.max(bytes + uncountedOffsets * each, compacted ? offsets * each : 0);
      return millis == 0 ? 0 : (long) (1000 * written / millis);
    }
  }

  private static final Log UNSEEN = new Log();

  private final Map<PartitionId, Log> logs = new HashMap<>();

  void observe(Topic topic, Observation seen) {
    for (Partition partition : topic.partitions()) {
      PartitionId id = topic.idOf(partition);
      Log log = logs.computeIfAbsent(id, key -> new Log());
      long size = seen.sizes().sizeOn(partition.leader(), id);
      LogOffsets.Range range = seen.offsets().ranges().get(id);
      Sample now =
          size < 0 ? null : new Sample(seen.offsets().at(), partition.leader(), size, range);
      if (now != null && log.last != null) {
        if (now.at() - log.last.at() < SHORTEST_SPAN) {
          continue;
        }
        log.add(log.last, now);
      }
      log.last = now;
      log.size = size < 0 ? Math.max(log.size, partition.knownBytes()) : size;
      if (range != null) {
        log.trimmed |= range.earliest() > 0;
        log.averageRecord = (double) size / Math.max(1, range.latest() - range.earliest());
      }
    }
  }

  /**
   * The bytes a second that are written to a partition; 0 until the partition has been observed
   * twice.
   */
  long rate(PartitionId id) {
    return logs.getOrDefault(id, UNSEEN).rate();
  }

  long size(PartitionId id) {
    return logs.getOrDefault(id, UNSEEN).size;
  }

  /**
   * Whether a partition's log is expected to grow by all that is written to it, which adds to the
   * bytes that a later copy has to move. It is, until data is known to have been deleted from the
   * log.
   */
  boolean grows(PartitionId id) {
    return !logs.getOrDefault(id, UNSEEN).trimmed;
  }

  boolean anyData() {
    return logs.values().stream().anyMatch(log -> log.size > 0);
  }

  /**
   * Whether a partition's write rate is known: the partition is empty, or has been observed twice.
   */
  boolean knowsRate(PartitionId id) {
    Log log = logs.getOrDefault(id, UNSEEN);
    return log.size == 0 || log.millis > 0;
  }

  boolean anyWrites() {
    return logs.values().stream().anyMatch(log -> log.rate() > 0);
  }
}
