package kafkarf.cli.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import kafkarf.plan.guard.Guard;
import picocli.CommandLine.Option;

/**
 * The {@code --allow} option of status, report and cleanup, which accepts settings that are no
 * longer as a plan found them.
 */
public final class LeftoverOptions {
  @Option(
      names = "--allow",
      paramLabel = "GUARD",
      split = ",",
      converter = OptionValues.LiftableGuard.class,
      description =
          "Accept settings as they are: lowered-min-isr, changed-rates or unclean-election."
              + " Repeats.")
  private List<Guard> allowed = new ArrayList<>();

  public Set<Guard> allowed() {
    return new TreeSet<>(allowed);
  }
}
