package kafkarf.model;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The volumes of a broker that a new replica can land on, or one of them.
 *
 * @param volumes each by itself, if there are several
 * @param paths for one volume, its log directories that take replicas, where those are known
 */
public record Disk(long totalBytes, long usedBytes, List<Disk> volumes, List<String> paths) {
  /** Free space is read for one directory after another, while writes go on. */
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

  /** Null if no directory that takes replicas reports a capacity. */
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

  /** Kafka names no volume. Alike disks show as such only by holding more than one has in use. */
  private static boolean shareAVolume(List<LogDir> group, LogDir dir) {
    LogDir first = group.get(0);
    double slack = ABOUT_THE_SAME * (double) dir.totalBytes();
    return first.totalBytes() == dir.totalBytes()
        && Math.abs(first.usableBytes() - dir.usableBytes()) <= slack
        && group.stream().mapToLong(LogDir::logBytes).sum() + dir.logBytes()
            <= dir.totalBytes() - dir.usableBytes() + slack;
  }

  /** A replica that is being moved onto it counts in full. */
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

  /** Never empty. */
  public List<Disk> eachVolume() {
    return volumes.isEmpty() ? List.of(this) : volumes;
  }

  /** Bytes that still fit below the given fullness; negative when it is already past it. */
  public long roomBelow(int percent) {
    return (long) (totalBytes / 100.0 * percent) - usedBytes;
  }

  /**
   * The disk once it has gained some bytes, or lost them. Which volume takes or frees them cannot
   * be known, so a gain is shared out by free space, and a loss by what is in use.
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

  /** How full its fullest volume is. */
  public double fullestPercent() {
    return eachVolume().stream().mapToDouble(volume -> volume.percentWith(0)).max().orElseThrow();
  }

  public double percentWith(long moreBytes) {
    return 100.0 * ((double) usedBytes + moreBytes) / totalBytes;
  }
}
