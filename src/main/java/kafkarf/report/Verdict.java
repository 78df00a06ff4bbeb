package kafkarf.report;

import static java.util.Objects.requireNonNullElse;
import static kafkarf.message.Words.count;

import kafkarf.rollout.status.Assessment;
import kafkarf.rollout.status.PartitionStatus;
import org.jspecify.annotations.Nullable;

/**
 * The sentence that a report opens with, which says what became of the plan. If a cluster was
 * looked at, the verdict goes by the cluster's state, and the journal only adds what a cluster
 * cannot show. Otherwise it goes by the journal, and says that it is not verified.
 */
record Verdict(Block.Tone tone, String text) {
  static Verdict of(@Nullable Standing standing, History history) {
    return standing == null ? byJournal(history) : byCluster(standing, history);
  }

  private static Verdict byCluster(Standing standing, History history) {
    Assessment now = standing.assessment();
    String state;
    if (now.isInForce()) {
      state = "In force";
    } else if (now.isRolledBack(history.hasMovedAnything()) && now.borrowed().isEmpty()) {
      state = "Not in force: rolled back";
    } else {
      state = "Not in force: " + standing.state();
    }
    String text = state + ", according to " + standing.source() + ".";
    if (now.isOnlyDegraded()) {
      text +=
          " The cluster is degraded: replicas are out of sync in %s."
              .formatted(count(now.in(PartitionStatus.State.OUT_OF_SYNC).size(), "partition"));
    } else if (now.keepsOnlyItsFactors()) {
      text +=
          " The replication factors stand, though replicas of %s have since moved to other brokers."
              .formatted(count(now.in(PartitionStatus.State.DRIFTED).size(), "partition"));
    } else if (standing.running()) {
      text += " A run is going on.";
    } else if (!now.borrowed().isEmpty()) {
      text +=
          " A run was interrupted, and has left %s borrowed."
              .formatted(count(now.borrowed().size(), "setting"));
    }
    return new Verdict(
        now.isInForce() && !now.isOnlyDegraded() ? Block.Tone.GOOD : Block.Tone.BAD, text);
  }

  private static Verdict byJournal(History history) {
    String text = "Not verified: no cluster was looked at for this report.";
    JournalledRun run = history.lastMove();
    if (run == null) {
      return new Verdict(Block.Tone.NEUTRAL, text);
    }
    JournalledRun cancel = history.cancelAfterLastMove();
    String end;
    if (run.finishes()) {
      end = "finished";
    } else if (cancel != null) {
      end = "was cancelled";
    } else if (run.exitCode() == null) {
      end = "was killed, or is still running";
    } else {
      end = "stopped short";
    }
    boolean back = run.invocation().goesBack();
    text +=
        " By the journal, the %s%s %s, as of %s UTC."
            .formatted(
                back ? "rollback" : "change",
                run.invocation().isForSomeTopics() ? " of some topics" : "",
                end,
                HistorySections.time(requireNonNullElse(cancel, run).ended().toString()));
    long borrowed = history.stillBorrowed();
    if (borrowed > 0) {
      text += " It shows %s borrowed and not put back.".formatted(count(borrowed, "setting"));
    }
    return new Verdict(
        run.finishes() && !back && borrowed == 0 ? Block.Tone.NEUTRAL : Block.Tone.BAD, text);
  }
}
