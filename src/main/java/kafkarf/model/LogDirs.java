package kafkarf.model;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the brokers that answered hold on disk, by broker id. */
public record LogDirs(Map<Integer, OnBroker> brokers) {
  public static final LogDirs NONE = new LogDirs(Map.of());

  /**
   * One broker's logs. Future replicas, which are moves between its own directories, are left out.
   *
   * @param failed whether one of its directories is offline
   */
  public record OnBroker(Map<PartitionId, Long> sizes, @Nullable Disk disk, boolean failed) {}

  public @Nullable Disk disk(int broker) {
    OnBroker logs = brokers.get(broker);
    return logs == null ? null : logs.disk();
  }

  /** The size of one replica, or {@link Partition#UNKNOWN_SIZE}. */
  public long sizeOn(int broker, PartitionId id) {
    OnBroker logs = brokers.get(broker);
    return logs == null
        ? Partition.UNKNOWN_SIZE
        : logs.sizes().getOrDefault(id, Partition.UNKNOWN_SIZE);
  }

  /** What a new replica has to copy: the leader's size, or failing that the largest replica's. */
  public long sizeOf(PartitionId id, Partition partition) {
    long onLeader = sizeOn(partition.leader(), id);
    return onLeader >= 0
        ? onLeader
        : partition.replicas().stream().mapToLong(broker -> sizeOn(broker, id)).max().orElseThrow();
  }
}
