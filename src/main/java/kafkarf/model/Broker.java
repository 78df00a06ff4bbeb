package kafkarf.model;

import org.jspecify.annotations.Nullable;

/**
 * A broker. Its rack and disk are null where they are unknown.
 *
 * @param throttled whether it has a replication rate limit of its own
 */
public record Broker(
    int id, @Nullable String rack, boolean up, @Nullable Disk disk, boolean throttled) {
  public Broker {
    if (id < 0) {
      throw new IllegalArgumentException("broker id " + id + " is negative");
    }
  }

  public static Broker of(int id, @Nullable String rack, boolean up) {
    return new Broker(id, rack, up, null, false);
  }

  public Broker withRack(@Nullable String name) {
    return new Broker(id, name, up, disk, throttled);
  }

  public Broker withDisk(@Nullable Disk volumes) {
    return new Broker(id, rack, up, volumes, throttled);
  }
}
