package kafkarf.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The log directories of each broker that answered, by broker id, with the sizes of the replicas in
 * them.
 */
public record LogDirs(Map<Integer, OnBroker> brokers) {
  public static final LogDirs NONE = new LogDirs(Map.of());

  /** One broker's log directories. */
  public record OnBroker(List<LogDir> dirs, @Nullable Disk disk) {
    public OnBroker(List<LogDir> dirs) {
      this(dirs, Disk.under(dirs));
    }

    public List<String> failedDirs() {
      return dirs.stream().filter(LogDir::failed).map(LogDir::path).toList();
    }

    /** Whether every directory that works is cordoned. */
    public boolean isCordoned() {
      return dirs.stream().anyMatch(LogDir::cordoned)
          && dirs.stream().noneMatch(LogDir::takesReplicas);
    }
  }

  /**
   * A replica that is being moved to another log directory of the same broker. The field names
   * appear in JSON output.
   *
   * @param to the path of the destination directory
   */
  public record DiskMove(PartitionId partition, int broker, String to) {}

  private static final OnBroker UNKNOWN = new OnBroker(List.of());

  /** The log directories of one broker. A broker that did not answer has none. */
  public OnBroker of(int broker) {
    return brokers.getOrDefault(broker, UNKNOWN);
  }

  public @Nullable Disk disk(int broker) {
    return of(broker).disk();
  }

  /**
   * The path of the directory in which a broker keeps its replica of a partition, or null if none
   * is known.
   */
  public @Nullable String pathOf(int broker, PartitionId id) {
    return of(broker).dirs().stream()
        .filter(dir -> dir.sizes().containsKey(id))
        .map(LogDir::path)
        .findFirst()
        .orElse(null);
  }

  /** The size of one replica, or {@link Partition#UNKNOWN_SIZE}. */
  public long sizeOn(int broker, PartitionId id) {
    long size = Partition.UNKNOWN_SIZE;
    for (LogDir dir : of(broker).dirs()) {
      size = Math.max(size, dir.sizes().getOrDefault(id, size));
    }
    return size;
  }

  /**
   * How many bytes a new replica of a partition has to copy: the size on the leader or, if that is
   * unknown, on the largest old replica. {@link Partition#UNKNOWN_SIZE} if no size is known.
   */
  public long sizeOf(PartitionId id, Partition partition) {
    long onLeader = sizeOn(partition.leader(), id);
    return onLeader >= 0
        ? onLeader
        : partition.source().stream().mapToLong(broker -> sizeOn(broker, id)).max().orElseThrow();
  }

  public List<DiskMove> diskMoves() {
    List<DiskMove> moves = new ArrayList<>();
    brokers.forEach(
        (broker, logs) -> {
          for (LogDir dir : logs.dirs()) {
            dir.arriving().keySet().forEach(id -> moves.add(new DiskMove(id, broker, dir.path())));
          }
        });
    moves.sort(Comparator.comparing(DiskMove::partition).thenComparing(DiskMove::broker));
    return moves;
  }
}
