package kafkarf.report;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * One attempt to carry out a plan or to roll it back: consecutive runs in the same direction. An
 * attempt ends when a run finishes the job, or the next run goes the other way.
 *
 * @param back whether the attempt is a rollback
 */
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

  /** Returns the seconds from the start of the attempt's first run to the start of this run. */
  long startOf(JournalledRun run) {
    return Duration.between(Instant.parse(runs.get(0).started()), Instant.parse(run.started()))
        .toSeconds();
  }

  /**
   * Returns the seconds from the start of the first run to the last journal line of the last run.
   * The time between runs counts, because Kafka goes on copying then.
   */
  long seconds() {
    return startOf(lastRun()) + lastRun().seconds();
  }

  long secondsBetweenRuns() {
    return Math.max(0, seconds() - runs.stream().mapToLong(JournalledRun::seconds).sum());
  }
}
