package kafkarf.rollout;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kafkarf.model.LogDirs;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Topic;
import kafkarf.rollout.settings.BorrowedSettings;
import kafkarf.rollout.settings.LastingMinIsrs;
import kafkarf.rollout.state.Baseline;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.RunState;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.traffic.ThrottleBudget;
import org.jspecify.annotations.Nullable;

/**
 * The run's active partitions, grouped by the action that each needs according to one observation.
 *
 * @param phase the run's phase after this review
 */
record PartitionReview(Map<NextAction, List<PartitionRun>> byAction, Phase phase) {
  List<PartitionRun> calledFor(NextAction action) {
    return byAction.getOrDefault(action, List.of());
  }

  Stream<PartitionRun> all() {
    return byAction.values().stream().flatMap(List::stream);
  }

  boolean any(NextAction action) {
    return byAction.containsKey(action);
  }

  /**
   * Works out, on each poll, what the run has to do next for each partition that is moving or about
   * to move. It asks the {@link PartitionDecider}, and gathers the answers in a {@link
   * PartitionReview}.
   */
  record Reviewer(
      RunOptions options,
      RunState runState,
      Baseline baseline,
      ThrottleBudget budget,
      BorrowedSettings borrowed,
      StopPolicy policy) {

    PartitionReview review(Look look) {
      Observation seen = look.seen();
      var decider =
          new PartitionDecider(
              options, runState, baseline, look.around().logs(), budget, look.minIsrs());
      for (PartitionId id : seen.reassignments().keySet()) {
        PartitionRun run = runState.find(id);
        if (run != null && !run.state().isActive() && run.isWatched()) {
          run.becomeAdmitted();
        }
      }
      if (look.isLastCheck()) {
        classifyInactive(seen, decider);
      }
      Map<NextAction, List<PartitionRun>> byAction = ofActive(look, decider);
      List<PartitionRun> undone = byAction.get(NextAction.UNDONE);
      if (undone == null) {
        return new PartitionReview(byAction, look.phase());
      }
      StopReason why =
          StopReason.Name.MOVE_CANCELLED.because(
              "somebody else has cancelled or reversed the move of "
                  + undone.get(undone.size() - 1).id());
      return new PartitionReview(byAction, policy.aborted(look.phase(), why));
    }

    /** Queues the partitions that have a move to make, according to a run's first observation. */
    void classifyAll(Observation first) {
      classifyInactive(
          first,
          new PartitionDecider(
              options, runState, baseline, first.sizes(), budget, LastingMinIsrs.Steps.NONE));
    }

    /**
     * Rechecks the partitions that are marked done, queues those that have a move to make, and
     * records which have a dead or lagging replica. This is needed at the start of a run, when
     * every partition is marked done, and at the final check, when a partition may no longer be
     * where the run left it.
     */
    private void classifyInactive(Observation seen, PartitionDecider decider) {
      for (PartitionRun run : runState.all()) {
        if (run.hasCaughtUp(seen.partition(run.id()))) {
          // A run that is stopping retries nothing, and the lag may have been a stale read.
          run.becomeDone();
        }
        if (run.state() == PartitionRun.State.DONE) {
          decider.classify(run, seen.topics().get(run.id().topic()));
        }
      }
      runState.setDegraded(
          runState.all().stream()
              .flatMap(run -> Stream.ofNullable(degradation(run, seen)))
              .toList());
    }

    private Map<NextAction, List<PartitionRun>> ofActive(Look look, PartitionDecider decider) {
      Observation seen = look.seen();
      Map<NextAction, List<PartitionRun>> byAction = new EnumMap<>(NextAction.class);
      Map<String, Topic> withoutHold = new HashMap<>();
      for (PartitionRun run : List.copyOf(runState.active())) {
        Topic read = seen.topics().get(run.id().topic());
        Topic topic =
            read == null
                ? null
                : withoutHold.computeIfAbsent(
                    read.name(), name -> read.withMinIsr(borrowed.unborrowed(name, seen).minIsr()));
        boolean unwanted = look.phase().cancels() || look.surplus().contains(run.id());
        NextAction action =
            seen.covers(run.id().topic())
                ? decider.review(run, topic, seen, unwanted)
                : NextAction.BUSY;
        byAction.computeIfAbsent(action, v -> new ArrayList<>()).add(run);
        Stall degraded = run.work().arrived() ? degradation(run, seen) : null;
        if (degraded != null) {
          runState.addDegraded(degraded);
        }
      }
      return byAction;
    }

    /**
     * What is wrong with a partition that is done, but has a replica that is dead or behind. Null
     * if nothing is wrong, or the partition is not done.
     */
    private static @Nullable Stall degradation(PartitionRun run, Observation seen) {
      Partition now = seen.partition(run.id());
      if (now == null || run.state() != PartitionRun.State.DONE) {
        return null;
      }
      if (run.work().arrived()) {
        return Stall.ofArrived(run.id(), now, seen);
      }
      // A cancel promises no more than that the replicas in sync are alive.
      return run.wasCancelled() ? Stall.of(run.id(), now, now.inSync(), seen, LogDirs.NONE) : null;
    }
  }
}
