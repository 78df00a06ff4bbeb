package kafkarf.cli.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import kafkarf.audit.Finding;
import picocli.CommandLine.Option;

/**
 * The options of audit and check that say which findings make the command fail, and with which exit
 * code.
 */
public final class VerdictOptions {
  enum Threshold {
    ERROR,
    WARNING,
    INFO,
    NEVER
  }

  @Option(
      names = "--fail-on",
      paramLabel = "error|warning|info|never",
      description = "Exit 1 on a finding of this severity or worse. Default: error.")
  private Threshold threshold = Threshold.ERROR;

  @Option(
      names = "--ignore",
      paramLabel = "FINDING",
      split = ",",
      hideParamSyntax = true,
      description = "Report a finding of this name, but do not fail on it. Repeats.")
  private List<String> ignored = new ArrayList<>();

  @Option(
      names = "--detailed-exit-codes",
      description = "Exit 9 on such a finding, so that 1 means only that the command failed.")
  private boolean detailed;

  Set<String> ignored() {
    return Set.copyOf(ignored);
  }

  int exit(List<Finding> findings) {
    if (!fails(findings)) {
      return Exit.DONE;
    }
    return detailed ? Exit.FINDINGS : Exit.FAILED;
  }

  boolean fails(List<Finding> findings) {
    return threshold != Threshold.NEVER
        && findings.stream()
            .filter(finding -> !ignored.contains(finding.name()))
            .anyMatch(f -> Threshold.valueOf(f.severity().name()).compareTo(threshold) <= 0);
  }
}
