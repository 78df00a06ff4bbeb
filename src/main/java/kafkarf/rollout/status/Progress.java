package kafkarf.rollout.status;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import kafkarf.model.LogDirs;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.Stall;
import org.jspecify.annotations.Nullable;

/**
 * How far a run has come. Byte figures are zero where sizes are unknown. The names appear in JSON
 * output.
 *
 * @param partWay those of the waiting partitions that have taken some of their steps
 * @param bytesPerSecond as measured, over all brokers
 * @param secondsLeft null if there is no estimate yet, or a copy is stalled
 * @param writeRate the bytes a second that are written to the partitions which have copies to come
 * @param slowest the copies that have most left to do
 */
public record Progress(
    int done,
    int moving,
    int waiting,
    int partWay,
    int skipped,
    long bytesDone,
    long bytesTotal,
    long bytesPerSecond,
    @Nullable Long secondsLeft,
    long writeRate,
    List<Copy> slowest,
    List<Stall> stalls) {
  /** One new replica that is catching up. */
  public record Copy(PartitionId partition, int broker, long bytesDone, long bytesTotal) {
    public long left() {
      return bytesTotal - bytesDone;
    }

    static List<Copy> slowest(Stream<Copy> copies) {
      return copies
          .filter(copy -> copy.left() > 0)
          .sorted(Comparator.comparingLong(copy -> -copy.left()))
          .limit(3)
          .toList();
    }

    /**
     * The replicas that a partition is still copying. Kafka's own lag figure stays 0, so this goes
     * by size.
     */
    public static List<Copy> of(PartitionId id, Observation seen) {
      Partition partition = seen.partition(id);
      if (partition == null || !partition.moving()) {
        return List.of();
      }
      LogDirs logs = seen.sizes();
      long total = Math.max(0, logs.sizeOf(id, partition));
      return partition.adding().minus(partition.isr()).stream()
          .mapToObj(b -> new Copy(id, b, Math.min(total, Math.max(0, logs.sizeOn(b, id))), total))
          .toList();
    }
  }

  public int partitions() {
    return done + moving + waiting + skipped;
  }
}
