package kafkarf.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A broker of the cluster. Its rack and disk are null where they are unknown.
 *
 * @param throttled whether a replication throttle rate is set on this broker itself
 * @param cordoned whether all of its working log directories are cordoned, so that no new replica
 *     list may name the broker
 */
public record Broker(
    int id,
    @Nullable String rack,
    boolean up,
    @Nullable Disk disk,
    boolean throttled,
    boolean cordoned,
    List<String> failedDirs) {
  public Broker {
    if (id < 0) {
      throw new IllegalArgumentException("broker id " + id + " is negative");
    }
  }

  public static Broker of(int id, @Nullable String rack, boolean up) {
    return new Broker(id, rack, up, null, false, false, List.of());
  }

  public Broker withRack(@Nullable String name) {
    return new Broker(id, name, up, disk, throttled, cordoned, failedDirs);
  }

  public Broker withDisk(@Nullable Disk volumes) {
    return new Broker(id, rack, up, volumes, throttled, cordoned, failedDirs);
  }

  public Broker withThrottle(boolean set) {
    return new Broker(id, rack, up, disk, set, cordoned, failedDirs);
  }

  public Broker with(LogDirs.OnBroker logs) {
    return new Broker(id, rack, up, logs.disk(), throttled, logs.isCordoned(), logs.failedDirs());
  }
}
