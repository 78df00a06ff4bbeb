package kafkarf.rollout;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import kafkarf.rollout.records.MinIsrHold;
import kafkarf.rollout.settings.LastingMinIsrs;
import kafkarf.rollout.settings.MoveFlags;
import kafkarf.rollout.settings.RequiredSettings;
import kafkarf.rollout.settings.Throttles;
import kafkarf.rollout.settings.UncleanElections;
import kafkarf.rollout.state.Baseline;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.RunState;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.state.WaitReason;
import org.jspecify.annotations.Nullable;

/**
 * Proposes, on each poll, the temporary changes of settings that moves need, such as throttles, and
 * lets a move start once its settings are in force.
 *
 * @param resumed whether an earlier run of the plan has left settings or moves to this run
 */
record Borrowing(
    RunOptions options,
    RunState runState,
    Baseline baseline,
    RequiredSettings settings,
    UncleanElections unclean,
    LastingMinIsrs minIsrs,
    boolean resumed) {

  /**
   * The result of {@link #borrowFor}: the moves that may start now, because the settings that they
   * need, such as throttles, are in force or about to be written.
   *
   * @param starts the moves to submit
   * @param awaitsSettings whether other moves were chosen too, but still lack a setting
   * @param awaitsLateWrite whether any of those waits for a write that was never answered, which
   *     takes about a minute at most
   * @param loweredRates the brokers' rates that another plan's copies keep below this run's
   *     throttle
   * @param phase the run's phase, which borrowing does not change
   */
  record Borrowed(
      List<PartitionRun> starts,
      boolean awaitsSettings,
      boolean awaitsLateWrite,
      Map<SettingKey, String> loweredRates,
      Phase phase) {}

  /**
   * Whether brokers keep their throttle rates between copies. They do only while the run has
   * throttled copies left, because a rate also slows the replicas in everybody else's
   * throttled-replicas lists.
   */
  boolean keepsRates(Phase phase) {
    return phase.isBusy() && runState.hasCopiesLeft() && runState.limits().throttled();
  }

  /**
   * Whether a topic's note, the record of borrowed settings that a run keeps on the topic itself,
   * has to say that min ISR may be temporarily lowered to {@code value}. Without that, a new plan
   * made half way through raising the replication factor would refuse the lowering, because it
   * weakens the partitions which are done.
   *
   * <p>A run that was asked to stop leaves no such note behind. Any other run may be retried from a
   * machine that has no record of it.
   */
  private boolean keepsHold(String name, int value, Phase phase, Observation seen) {
    StopReason why = phase.why();
    Topic topic = seen.topics().get(name);
    return options.limits().holdMinIsr() == MinIsrHold.IF_HARMLESS
        && options.direction().submitsMoves()
        && (why == null || why.invitesRetry() || why.name() == StopReason.Name.ADJUSTED)
        && runState.hasMovesLeft(name)
        && topic != null
        && topic.partitions().stream().anyMatch(partition -> partition.replicas().size() > value);
  }

  Borrowed borrowFor(Look look, Admission.Turn turn) {
    Observation seen = look.seen();
    MoveFlags flags =
        MoveFlags.ofThisRun(runState.limits().throttle(), options, baseline, unclean::leavesOn);
    List<PartitionRun> possible = without(turn.starts(), unclean::refusal, seen);
    boolean awaitsLateWrite = possible.removeIf(run -> settings.awaitsLateWrite(run, flags, seen));
    Set<String> awaitedMinIsrs =
        possible.stream()
            .filter(look.minIsrs()::isAwaitedBy)
            .map(run -> run.id().topic())
            .collect(toSet());
    List<PartitionRun> ready =
        without(
            possible,
            run -> look.minIsrs().isAwaitedBy(run) ? minIsrs.waitFor(run.id().topic()) : null,
            seen);
    // A move to be cancelled may be that of an earlier run, and then stays throttled.
    Stream<PartitionRun> inFlight =
        runState.active().stream()
            .filter(run -> run.state().inFlight() && (resumed || run.isOurs()));
    RequiredSettings.Proposal proposal =
        settings.propose(
            Stream.concat(inFlight, ready.stream()).toList(),
            flags,
            new Throttles.Situation(
                runState.limits(), keepsRates(turn.phase()), look.around()::usedByOthers),
            (topic, value) -> keepsHold(topic, value, turn.phase(), seen),
            seen);
    List<PartitionRun> starts = without(ready, proposal::lacking, seen);
    if (turn.phase().submits()) {
      minIsrs.propose(look.minIsrs(), awaitedMinIsrs, proposal);
    }
    return new Borrowed(
        starts,
        starts.size() < turn.starts().size(),
        awaitsLateWrite,
        proposal.loweredRates(),
        turn.phase());
  }

  /**
   * Returns the partitions whose moves have the settings that they need, which are those for which
   * {@code lacking} gives null. Any other partition is marked blocked, but only after some seconds,
   * because a setting is often unreadable for a moment.
   */
  private static List<PartitionRun> without(
      List<PartitionRun> runs,
      Function<PartitionRun, @Nullable WaitReason> lacking,
      Observation seen) {
    List<PartitionRun> rest = new ArrayList<>();
    for (PartitionRun run : runs) {
      WaitReason lack = lacking.apply(run);
      if (lack == null) {
        rest.add(run);
      } else if (run.hasLasted(PartitionRun.Wait.SETTINGS, seen.now())) {
        run.becomeBlocked(lack);
      }
    }
    return rest;
  }
}
