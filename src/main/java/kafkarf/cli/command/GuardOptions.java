package kafkarf.cli.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import kafkarf.plan.guard.DiskBudget;
import kafkarf.plan.guard.Guard;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that lift safety guards, or set the limit of the disk guard. */
public final class GuardOptions {
  public static final String DISK_HELP =
      "How full a volume that gains bytes may get. Default: the last run's, else the plan's, else"
          + " 85.";

  @Option(
      names = "--allow",
      paramLabel = "GUARD",
      split = ",",
      converter = OptionValues.LiftableGuard.class,
      completionCandidates = OptionValues.LiftableGuard.class,
      description = "Lift one guard: ${COMPLETION-CANDIDATES}. Repeats.")
  private List<Guard> allowed = new ArrayList<>();

  @Option(
      names = "--max-disk-percent",
      paramLabel = "N",
      converter = OptionValues.Percent.class,
      description = DISK_HELP)
  public @Nullable Integer maxDiskPercent;

  public Set<Guard> allowed() {
    return new TreeSet<>(allowed);
  }

  public int diskPercent() {
    return Objects.requireNonNullElse(maxDiskPercent, DiskBudget.DEFAULT_PERCENT);
  }
}
