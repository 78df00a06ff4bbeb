package kafkarf.report;

import static kafkarf.message.Words.count;

import java.util.List;
import kafkarf.rollout.status.Assessment;
import kafkarf.rollout.status.PartitionStatus;
import org.jspecify.annotations.Nullable;

/**
 * What became of a plan, for a reader in a hurry. The cluster decides, if one was looked at. The
 * journal adds what no cluster shows.
 */
record Verdict(Block.Tone tone, String text, boolean rolledBack) {
  static Verdict of(@Nullable Standing standing, History history) {
    return standing == null ? byJournal(history) : byCluster(standing, history);
  }

  private static Verdict byCluster(Standing standing, History history) {
    Assessment now = standing.assessment();
    String source = ", according to " + standing.source() + ".";
    // Kafka's own scripts leave no record of a rollback, so the plan looks as if it had never run.
    boolean rolledBack =
        standing.untouched()
            ? history.hasMovedAnything()
            : now.direction().isBack() && (now.isSettled() || now.isOnlyDegraded());
    String text =
        standing.inForce()
            ? "In force" + source
            : "Not in force: "
                + (rolledBack && now.borrowed().isEmpty() ? "rolled back" : standing.state())
                + source;
    if (now.isOnlyDegraded()) {
      text +=
          " The cluster is degraded: replicas are out of sync in %s."
              .formatted(count(now.in(PartitionStatus.State.OUT_OF_SYNC).size(), "partition"));
    } else if (standing.running()) {
      text += " A run is going on.";
    } else if (!now.borrowed().isEmpty()) {
      text +=
          " A run was interrupted, and has left %s borrowed."
              .formatted(count(now.borrowed().size(), "setting"));
    }
    boolean good = standing.inForce() && !now.isOnlyDegraded();
    return new Verdict(good ? Block.Tone.GOOD : Block.Tone.BAD, text, rolledBack);
  }

  private static Verdict byJournal(History history) {
    String text = "Not verified: no cluster was looked at for this report.";
    List<Attempt> attempts = history.attempts();
    if (attempts.isEmpty()) {
      return new Verdict(Block.Tone.NEUTRAL, text, false);
    }
    Attempt last = attempts.get(attempts.size() - 1);
    Run run = last.lastRun();
    String end =
        run.exitCode() == null
            ? "was killed, or is still running"
            : run.finishes() ? "finished" : "stopped short";
    text +=
        " By the journal, the %s%s %s, as of %s UTC."
            .formatted(
                last.back() ? "rollback" : "change",
                run.isForSomeTopics() ? " of some topics" : "",
                end,
                HistorySections.time(run.ended().toString()));
    long borrowed = history.stillBorrowed();
    text +=
        borrowed == 0
            ? ""
            : " It shows %s borrowed and not put back.".formatted(count(borrowed, "setting"));
    boolean calm = run.finishes() && !last.back() && borrowed == 0;
    return new Verdict(
        calm ? Block.Tone.NEUTRAL : Block.Tone.BAD,
        text,
        last.back() && run.finishes() && !run.isForSomeTopics());
  }
}
