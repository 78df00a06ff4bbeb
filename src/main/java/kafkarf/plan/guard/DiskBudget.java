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
 * Tracks how many more bytes each volume of each broker may take before it passes the disk limit.
 * Placement, the disk guard and a run all count with this class. Space that a change frees is not
 * counted, because it comes back late.
 */
public final class DiskBudget {
  public static final int DEFAULT_PERCENT = 85;

  private final class Volume {
    final Disk disk;
    long gain;

    Volume(Disk disk) {
      this.disk = disk;
    }

    /**
     * The bytes that this volume may still gain; negative if its booked copies do not fit. A volume
     * that is already past the limit can gain nothing.
     */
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
   * Records a broker's disk as it is now, and forgets the copies that were booked on it. A broker
   * whose disk is unknown (null) has no limit.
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

  /**
   * The broker's volumes that a copy into this log directory can land on; all its volumes if the
   * path is null.
   */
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
   * Books the space for a copy that has not started: in the given log directory or, if the path is
   * null, on the volume with most room, which a run can choose. Unknown sizes count as zero.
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

  /**
   * Books the bytes that a copy in flight has yet to write. While its log directory is unknown
   * (null), they are booked on every volume of the broker.
   */
  public void addInFlight(int broker, long left, @Nullable String path) {
    under(broker, path).forEach(volume -> volume.gain += Math.max(0, left));
  }

  /**
   * Whether a copy of this size fits into the given log directory or, if the path is null, into any
   * of the broker's.
   */
  public boolean fits(int broker, long size, @Nullable String path) {
    List<Volume> possible = under(broker, path);
    return possible.isEmpty() || roomiest(possible).room() >= size;
  }

  /**
   * The log directory that a copy has to be sent to so that it fits; null if there is only one
   * volume, or every volume has room. Left to itself, a broker takes the directory with the fewest
   * logs, whatever its free space.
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

  /**
   * Returns a violation of the disk guard for each volume that the booked copies would overfill.
   */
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
