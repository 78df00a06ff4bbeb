package kafkarf.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the brokers that answered hold on disk, by broker id. */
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
   * A replica on its way {@code to} another directory of its broker. The names appear in JSON
   * output.
   */
  public record DiskMove(PartitionId partition, int broker, String to) {}

  private static final OnBroker UNKNOWN = new OnBroker(List.of());

  /** One that has not answered has no directories. */
  public OnBroker of(int broker) {
    return brokers.getOrDefault(broker, UNKNOWN);
  }

  public @Nullable Disk disk(int broker) {
    return of(broker).disk();
  }

  /** The directory that holds a replica, or null. */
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
   * What a new replica has to copy: the leader's size, or failing that the largest old replica's.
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
