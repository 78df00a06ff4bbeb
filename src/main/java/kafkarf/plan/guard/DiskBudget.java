package kafkarf.plan.guard;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import kafkarf.model.Brokers;
import kafkarf.model.Disk;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that each broker may still gain. Placement, the guard and a run all count with this.
 * Space that a change frees is not counted: it comes back late.
 */
public final class DiskBudget {
  public static final int DEFAULT_PERCENT = 85;

  private int maxPercent;
  private final Map<Integer, Disk> disks = new TreeMap<>();
  private final Map<Integer, Long> gains = new HashMap<>();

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
    gains.remove(broker);
    disks.compute(broker, (id, earlier) -> disk);
  }

  /** Books a copy of which some bytes may have landed already. Unknown sizes count as zero. */
  public void addCopy(int broker, long size, long landed) {
    long left = size - Math.max(0, landed);
    if (left > 0 && disks.containsKey(broker)) {
      gains.merge(broker, left, Long::sum);
    }
  }

  public void limitTo(int percent) {
    maxPercent = percent;
  }

  public void removeCopy(int broker, long size) {
    gains.computeIfPresent(broker, (id, gain) -> gain - size);
  }

  /** Whether the broker can gain this much more. One that is past the limit can gain nothing. */
  public boolean fits(int broker, long size) {
    Disk disk = disks.get(broker);
    return disk == null
        || gains.getOrDefault(broker, 0L) + size <= Math.max(0, disk.roomBelow(maxPercent));
  }

  /** One for each broker that the booked copies would overfill. */
  public List<Violation> violations() {
    List<Violation> found = new ArrayList<>();
    for (int broker : disks.keySet()) {
      if (!fits(broker, 0)) {
        long gain = gains.getOrDefault(broker, 0L);
        double percent = requireNonNull(disks.get(broker)).percentWith(gain);
        Violation.Detail detail = new Violation.DiskTooFull(percent, gain, maxPercent);
        found.add(new Violation(Guard.DISK, new Violation.Entity("broker", broker), detail));
      }
    }
    return found;
  }
}
