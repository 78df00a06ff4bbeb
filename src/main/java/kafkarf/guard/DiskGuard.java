package kafkarf.guard;

import static kafkarf.model.Words.bytes;

import kafkarf.model.Disk;
import kafkarf.model.Guard;
import kafkarf.model.Violation;
import kafkarf.model.Words;
import org.jspecify.annotations.Nullable;

/** Refuses copies that would fill a broker's disk. */
public record DiskGuard(int maxPercent) {

  /**
   * What is wrong with the broker gaining this many bytes, or null. Space that a change frees is
   * not counted: it comes back late.
   */
  public @Nullable Violation check(int broker, @Nullable Disk disk, long gain) {
    if (disk == null || gain <= 0 || gain <= disk.roomBelow(maxPercent)) {
      return null;
    }
    return new Violation(
        Guard.DISK,
        "broker " + broker,
        "would be "
            + Words.decimal(disk.percentWith(gain))
            + "% full after gaining "
            + bytes(gain)
            + "; the limit is "
            + maxPercent
            + "%");
  }
}
