package kafkarf.plan.guard;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import kafkarf.message.Words;
import kafkarf.model.Brokers;
import kafkarf.model.Disk;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that each volume may still gain. Placement, the guard and a run all count with this.
 * Space that a change frees is not counted: it comes back late.
 */
public final class DiskBudget {
  public static final int DEFAULT_PERCENT = 85;

  private final class Volume {
    final Disk disk;
    long gain;

    Volume(Disk disk) {
      this.disk = disk;
    }

    /** One that is past the limit can gain nothing. */
    long room() {
      return Math.max(0, disk.roomBelow(maxPercent)) - gain;
    }
  }

  private int maxPercent;
  private final Map<Integer, List<Volume>> volumes = new TreeMap<>();

  public DiskBudget(int maxPercent) {
    this.maxPercent = maxPercent;
  }

  public DiskBudget(int maxPercent, Brokers brokers) {
    this(maxPercent);
    brokers.all().forEach(broker -> measure(broker.id(), broker.disk()));
  }

  /**
   * Takes in a broker's disk as it is now, and forgets its gains. Without a disk it has no limit.
   */
  public void measure(int broker, @Nullable Disk disk) {
    volumes.compute(
        broker,
        (id, earlier) ->
            disk == null ? null : disk.eachVolume().stream().map(Volume::new).toList());
  }

  public void limitTo(int percent) {
    maxPercent = percent;
  }

  /** The volumes that a copy into this directory, or into any, can land on. */
  private List<Volume> under(int broker, @Nullable String path) {
    List<Volume> all = volumes.getOrDefault(broker, List.of());
    return path == null || all.size() == 1
        ? all
        : all.stream().filter(v -> v.disk.paths().contains(path)).toList();
  }

  private static Volume roomiest(List<Volume> some) {
    return Collections.max(some, Comparator.comparingLong(Volume::room));
  }

  /**
   * Books a copy that is still to come: in the directory that is named for it, or else where there
   * is most room, as a run can see to. Unknown sizes count as zero.
   */
  public void addCopy(int broker, long size, @Nullable String path) {
    List<Volume> possible = under(broker, path);
    if (size > 0 && !possible.isEmpty()) {
      roomiest(possible).gain += size;
    }
  }

  public void removeCopy(int broker, long size) {
    under(broker, null).stream()
        .filter(v -> v.gain > 0)
        .min(Comparator.comparingLong(Volume::room))
        .ifPresent(v -> v.gain -= size);
  }

  /** Books what is left of a copy in flight. Until its directory shows, it may be on any volume. */
  public void addInFlight(int broker, long left, @Nullable String path) {
    under(broker, path).forEach(volume -> volume.gain += Math.max(0, left));
  }

  /** Whether a copy of this size has room, in a directory or in any. */
  public boolean fits(int broker, long size, @Nullable String path) {
    List<Volume> possible = under(broker, path);
    return possible.isEmpty() || roomiest(possible).room() >= size;
  }

  /**
   * The directory that a copy has to be given; null if any has room for it. Left to itself, a
   * broker takes the one with the fewest logs, whatever its free space.
   */
  public @Nullable String directoryFor(int broker, long size) {
    List<Volume> all = under(broker, null);
    return all.size() < 2 || all.stream().allMatch(volume -> volume.room() >= size)
        ? null
        : roomiest(all).disk.paths().get(0);
  }

  public boolean isOverfull(int broker) {
    return under(broker, null).stream().anyMatch(volume -> volume.room() < 0);
  }

  /** One for each volume that the booked copies would overfill. */
  public List<Violation> violations() {
    List<Violation> found = new ArrayList<>();
    volumes.forEach(
        (broker, all) -> {
          for (Volume volume : all) {
            if (volume.room() < 0) {
              String detail =
                  "would be %s%% full after gaining %s; the limit is %s%%"
                      .formatted(
                          Words.decimal(volume.disk.percentWith(volume.gain)),
                          Words.bytes(volume.gain),
                          maxPercent);
              found.add(
                  new Violation(
                      Guard.DISK,
                      (all.size() == 1 ? "broker " : "a volume of broker ") + broker,
                      detail));
            }
          }
        });
    return found;
  }
}
