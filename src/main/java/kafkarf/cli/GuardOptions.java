package kafkarf.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import kafkarf.model.Guard;
import kafkarf.model.Limits;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Lifting guards. */
final class GuardOptions {
  @Option(
      names = "--allow",
      order = 500,
      paramLabel = "GUARD",
      split = ",",
      converter = Values.LiftableGuard.class,
      description =
          "Lift one guard: below-min-isr, write-outage, disk, drift, other-reassignments or"
              + " managed-placement. Repeats.")
  private List<Guard> allowed = new ArrayList<>();

  @Option(
      names = "--max-disk-percent",
      order = 501,
      paramLabel = "N",
      converter = Values.Percent.class,
      description = "How full a broker that gains bytes may get. Default: 85.")
  @Nullable Integer maxDiskPercent;

  Set<Guard> allowed() {
    return new TreeSet<>(allowed);
  }

  int diskPercent() {
    return Objects.requireNonNullElse(maxDiskPercent, Limits.DEFAULT_DISK_PERCENT);
  }
}
