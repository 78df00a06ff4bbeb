package kafkarf.report;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The runs that take a plan one way, until one finishes or the plan is turned round. */
record Attempt(boolean back, List<JournalledRun> runs) {
  static List<Attempt> among(List<JournalledRun> all) {
    List<Attempt> attempts = new ArrayList<>();
    Attempt open = null;
    for (JournalledRun run :
        all.stream().filter(each -> each.invocation().movesPartitions()).toList()) {
      if (open == null || open.back != run.invocation().goesBack() || open.lastRun().finishes()) {
        open = new Attempt(run.invocation().goesBack(), new ArrayList<>());
        attempts.add(open);
      }
      open.runs.add(run);
    }
    return attempts;
  }

  JournalledRun lastRun() {
    return runs.get(runs.size() - 1);
  }

  /** How long after the first run a run began. */
  long startOf(JournalledRun run) {
    return Duration.between(Instant.parse(runs.get(0).started()), Instant.parse(run.started()))
        .toSeconds();
  }

  /** From the first line to the last. Kafka goes on copying between the runs. */
  long seconds() {
    return startOf(lastRun()) + lastRun().seconds();
  }

  long secondsBetweenRuns() {
    return Math.max(0, seconds() - runs.stream().mapToLong(JournalledRun::seconds).sum());
  }
}
