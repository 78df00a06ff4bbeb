package kafkarf.model;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The capacity and usage of a broker's storage: either one volume, or the sum of all the broker's
 * volumes that can take a new replica.
 *
 * @param volumes the individual volumes if this is the sum of several; otherwise empty
 * @param paths for a single volume, its log directories that take new replicas, where those are
 *     known
 */
public record Disk(long totalBytes, long usedBytes, List<Disk> volumes, List<String> paths) {
  /**
   * The fraction of the capacity by which the free space of two directories on one volume may
   * differ. A broker reads free space for one directory after another, while writes go on.
   */
  private static final double ABOUT_THE_SAME = 0.001;

  public Disk {
    if (totalBytes <= 0 || usedBytes < 0) {
      throw new IllegalArgumentException(
          "a disk cannot hold " + usedBytes + " of " + totalBytes + " bytes");
    }
  }

  public Disk(long totalBytes, long usedBytes) {
    this(totalBytes, usedBytes, List.of(), List.of());
  }

  /**
   * Works out a broker's storage from its log directories, counting a volume once even if several
   * directories are on it. Returns null if no directory that takes replicas reports a capacity.
   */
  public static @Nullable Disk under(List<LogDir> dirs) {
    List<List<LogDir>> groups = new ArrayList<>();
    for (LogDir dir :
        dirs.stream().filter(each -> each.totalBytes() > 0 && !each.failed()).toList()) {
      groups.stream()
          .filter(group -> shareAVolume(group, dir))
          .findFirst()
          .ifPresentOrElse(
              group -> group.add(dir), () -> groups.add(new ArrayList<>(List.of(dir))));
    }
    List<Disk> volumes =
        groups.stream()
            .map(group -> volumeOf(group, dirs))
            .filter(volume -> !volume.paths.isEmpty())
            .toList();
    if (volumes.size() < 2) {
      return volumes.isEmpty() ? null : volumes.get(0);
    }
    return new Disk(
        volumes.stream().mapToLong(Disk::totalBytes).sum(),
        volumes.stream().mapToLong(Disk::usedBytes).sum(),
        volumes,
        List.of());
  }

  /**
   * Guesses whether a log directory is on the same volume as a group of others, since Kafka does
   * not name volumes. They must report the same capacity and about the same free space. Separate
   * disks that match in both are recognized only if their logs add up to more than one disk has in
   * use.
   */
  private static boolean shareAVolume(List<LogDir> group, LogDir dir) {
    LogDir first = group.get(0);
    double slack = ABOUT_THE_SAME * (double) dir.totalBytes();
    return first.totalBytes() == dir.totalBytes()
        && Math.abs(first.usableBytes() - dir.usableBytes()) <= slack
        && group.stream().mapToLong(LogDir::logBytes).sum() + dir.logBytes()
            <= dir.totalBytes() - dir.usableBytes() + slack;
  }

  /**
   * Builds the volume that a group of log directories share. A replica that is being moved onto the
   * volume from another of the broker's directories counts as used space at its full size.
   */
  private static Disk volumeOf(List<LogDir> dirs, List<LogDir> all) {
    LogDir first = dirs.get(0);
    return new Disk(
        first.totalBytes(),
        first.totalBytes()
            - first.usableBytes()
            + dirs.stream().mapToLong(dir -> dir.bytesToCome(all)).sum(),
        List.of(),
        dirs.stream().filter(LogDir::takesReplicas).map(LogDir::path).toList());
  }

  /** The individual volumes, or just this disk if it is a single volume. */
  public List<Disk> eachVolume() {
    return volumes.isEmpty() ? List.of(this) : volumes;
  }

  /**
   * How many more bytes fit before the disk is {@code percent} full. Negative if it is already
   * fuller.
   */
  public long roomBelow(int percent) {
    return (long) (totalBytes / 100.0 * percent) - usedBytes;
  }

  /**
   * Returns this disk with {@code bytes} more in use, or fewer if negative. Which volume takes or
   * frees the bytes cannot be known, so a gain is shared out in proportion to free space, and a
   * loss in proportion to used space.
   */
  public Disk plus(long bytes) {
    ToDoubleFunction<Disk> share =
        disk ->
            bytes > 0 ? Math.max(1, disk.totalBytes - disk.usedBytes) : Math.max(1, disk.usedBytes);
    double whole = volumes.stream().mapToDouble(share).sum();
    List<Disk> changed =
        volumes.stream()
            .map(
                volume ->
                    volume.plus((long) (share.applyAsDouble(volume) / whole * (double) bytes)))
            .toList();
    return new Disk(totalBytes, Math.max(0, usedBytes + bytes), changed, paths);
  }

  /** How full the fullest volume is, in percent. */
  public double fullestPercent() {
    return eachVolume().stream().mapToDouble(volume -> volume.percentWith(0)).max().orElseThrow();
  }

  public double percentWith(long moreBytes) {
    return 100.0 * ((double) usedBytes + moreBytes) / totalBytes;
  }
}
