package kafkarf.rollout;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import kafkarf.model.LogDirs;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Topic;
import kafkarf.rollout.PartitionDecider.NextAction;
import kafkarf.rollout.settings.RequiredSettings;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.RunState;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.state.StopReason;
import org.jspecify.annotations.Nullable;

/** Puts the partitions of a run before the {@link PartitionDecider}, with one observation. */
record PartitionReview(
    RunState runState, PartitionDecider decider, RequiredSettings settings, StopPolicy stop) {
  /**
   * Every partition starts out as done. At a last check, one may no longer be where it was left.
   */
  void classifyInactive(Observation seen) {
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
        runState.all().stream().flatMap(run -> Stream.ofNullable(degradation(run, seen))).toList());
  }

  /** A partition can be on its final list, and yet have a replica that is dead or behind. */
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

  /** The brokers that hold the data of the partitions which have arrived, or were cancelled. */
  Set<Integer> holders(Observation seen) {
    Set<Integer> holders = new HashSet<>();
    runState.all().stream()
        .filter(run -> run.work().arrived() || run.wasCancelled())
        .flatMap(run -> Stream.ofNullable(seen.partition(run.id())))
        .forEach(partition -> partition.inSync().addTo(holders));
    return holders;
  }

  /** What each active partition calls for. Those in {@code surplus} are to be cancelled. */
  Map<NextAction, List<PartitionRun>> ofActive(Observation seen, Set<PartitionId> surplus) {
    Map<NextAction, List<PartitionRun>> byAction = new EnumMap<>(NextAction.class);
    Map<String, Topic> ownMinIsr = new HashMap<>();
    for (PartitionRun run : List.copyOf(runState.active())) {
      Topic read = seen.topics().get(run.id().topic());
      Topic topic =
          read == null
              ? null
              : ownMinIsr.computeIfAbsent(read.name(), name -> settings.withoutHold(read, seen));
      NextAction action =
          seen.covers(run.id().topic())
              ? decider.review(run, topic, seen, stop.cancelling() || surplus.contains(run.id()))
              : NextAction.BUSY;
      byAction.computeIfAbsent(action, v -> new ArrayList<>()).add(run);
      Optional.ofNullable(degradation(run, seen))
          .filter(any -> run.work().arrived())
          .ifPresent(runState::addDegraded);
    }
    List<PartitionRun> undone = byAction.get(NextAction.UNDONE);
    if (undone != null) {
      stop.abort(
          StopReason.Name.MOVE_CANCELLED.because(
              "somebody else has cancelled or undone the move of "
                  + undone.get(undone.size() - 1).id()));
    }
    return byAction;
  }
}
