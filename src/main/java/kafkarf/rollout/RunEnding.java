package kafkarf.rollout;

import java.util.HashSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import kafkarf.message.Words;
import kafkarf.model.PartitionId;
import kafkarf.model.SettingKey;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.settings.BorrowedSettings;
import kafkarf.rollout.settings.LastingMinIsrs;
import kafkarf.rollout.settings.OtherPlans;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.RunState;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.state.WaitReason;
import kafkarf.rollout.status.Assessment;
import kafkarf.rollout.status.LeftoverSettings;
import kafkarf.rollout.status.Progress;
import kafkarf.rollout.traffic.ThrottleBudget;
import org.jspecify.annotations.Nullable;

/** Puts together the result of a run that is over. */
record RunEnding(
    RunOptions options,
    RunState runState,
    LastingMinIsrs minIsrs,
    BorrowedSettings borrowed,
    OtherPlans others,
    ThrottleBudget budget,
    LeftoverSettings leftoversAtStart) {

  /**
   * Builds the run's result. {@code lastCheck} is the final assessment of the plan, or null if the
   * run had to end at once.
   */
  RunResult result(Phase phase, Progress progress, @Nullable Assessment lastCheck) {
    SortedMap<PartitionId, WaitReason> skipped = new TreeMap<>();
    SortedMap<PartitionId, WaitReason> blocked = new TreeMap<>();
    for (PartitionRun run : runState.all()) {
      if (run.reason() != null && run.state() != PartitionRun.State.DONE) {
        (run.state() == PartitionRun.State.SKIPPED ? skipped : blocked).put(run.id(), run.reason());
      }
    }
    runState.degraded().forEach(stall -> blocked.put(stall.id(), stall.reason()));
    boolean tooSlow =
        progress.stalls().stream()
            .anyMatch(stall -> stall.cause() == Stall.Cause.OUTGROWS_THROTTLE);
    StopReason why = lastCheck == null ? phase.why() : verdict(phase, progress, lastCheck);
    boolean unattended = why != null && why.name() == StopReason.Name.COPIES_UNATTENDED;
    SortedMap<SettingKey, SettingRecord> owed = SettingRecord.toPutBack(borrowed.owned());

    return new RunResult(
        options,
        why,
        phase.why() == null,
        progress,
        skipped,
        blocked,
        minIsrs.done(),
        minIsrs.unfinished(),
        owed,
        others.borrowBesides(owed.keySet()),
        unattended ? others.unattended() : null,
        borrowed.standingRates(),
        tooSlow ? budget.forecast().leastThrottle() : null,
        lastCheck == null ? leftoversAtStart : lastCheck.leftovers(),
        lastCheck);
  }

  /**
   * Why the run is incomplete: what its last check found lacking, or what stopped the run early.
   * Null if the run is complete.
   */
  private @Nullable StopReason verdict(Phase phase, Progress progress, Assessment lastCheck) {
    if (!options.direction().submitsMoves() && !runState.degraded().isEmpty()) {
      return StopReason.DEGRADED;
    }
    StopReason shortfall = lastCheck.shortfalls().stream().findFirst().orElse(null);
    boolean movesLeft = StopReason.MOVES_LEFT.equals(shortfall);
    if (phase.why() != null && (movesLeft || StopReason.MIN_ISR_LEFT.equals(shortfall))) {
      return phase.why();
    }
    if (!movesLeft) {
      return shortfall != null || others.notRestored().isEmpty()
          ? shortfall
          : StopReason.Name.NOT_RESTORED.because(
              "entries of an earlier run may be left in the "
                  + Words.some(others.notRestored())
                  + ", because somebody has changed the list since, or its note is of a newer"
                  + " kafka-rf");
    }
    return progress.waiting() > runState.degraded().size()
        ? StopReason.Name.LAST_STAGE.because(
            "stage " + options.direction().untilStage() + " is done")
        : StopReason.SKIPPED;
  }

  /**
   * The brokers of the finished partitions' in-sync replicas. Each has to answer a request before
   * the run may report those partitions as in sync, because a crashed broker stays in the ISR for
   * some seconds. Empty if there is no result, or the result makes no such claim.
   */
  Set<Integer> holders(@Nullable RunResult result, Observation seen) {
    Set<Integer> holders = new HashSet<>();
    if (result != null && result.lastCheck() != null && result.blocked().isEmpty()) {
      runState.all().stream()
          .filter(run -> run.work().arrived() || run.wasCancelled())
          .flatMap(run -> Stream.ofNullable(seen.partition(run.id())))
          .forEach(partition -> partition.inSync().addTo(holders));
    }
    return holders;
  }
}
