package kafkarf.rollout.status;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import kafkarf.model.LogDirs;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Events;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.RunState;
import kafkarf.rollout.state.Stall;

/** Measures how fast a run is going, from the sizes of the new replicas. */
public final class ProgressMeter {

  private static final long GROWTH_SPAN = 10_000;

  private final RunState runState;
  private final Events events;
  private final RateEstimator estimator = new RateEstimator(0);
  private final Map<PartitionId, List<Progress.Copy>> copies = new HashMap<>();
  private Map<PartitionId, Stall> outgrowing = Map.of();
  private LogDirs earlier = LogDirs.NONE;
  private long earlierAt = Long.MIN_VALUE / 2;

  public ProgressMeter(RunState runState, Events events) {
    this.runState = runState;
    this.events = events;
  }

  public void observe(Observation seen) {

    if (seen.logs() == null) {
      return;
    }
    Map<PartitionId, Partition> moving = new HashMap<>();
    copies.clear();
    for (PartitionRun run : runState.active()) {
      Partition partition = seen.partition(run.id());
      if (partition != null && partition.moving()) {
        moving.put(run.id(), partition);
        copies.put(run.id(), Progress.Copy.of(run.id(), seen));
      }
    }
    if (seen.now() - earlierAt >= GROWTH_SPAN) {
      Map<PartitionId, Stall> found =
          WriteGrowth.outgrowing(moving, earlier, seen.now() - earlierAt, seen);
      for (Stall stall : new TreeMap<>(found).values()) {
        if (!outgrowing.containsKey(stall.id())) {
          events.add(Event.Kind.STALLED, stall.id(), stall.reason());
        }
      }
      outgrowing = found;
      earlier = seen.sizes();
      earlierAt = seen.now();
    }
    estimator.add(seen.now(), bytesDone(), runState.done());
  }

  private long bytesDone() {
    long done = runState.bytesInAll() - runState.bytesLeft();
    for (PartitionRun run : runState.active()) {
      List<Progress.Copy> own = copies.get(run.id());
      if (own != null
          && run.state() == PartitionRun.State.IN_FLIGHT
          && run.work().copiesLeft() > 0) {
        done += run.added().size() * run.work().bytes();
        done -= own.stream().mapToLong(Progress.Copy::left).sum();
      }
    }
    return Math.max(0, Math.min(runState.bytesInAll(), done));
  }

  public Progress progress() {
    List<PartitionRun> inFlight =
        runState.active().stream().filter(run -> run.state().inFlight()).toList();
    int waiting = runState.all().size() - runState.done() - runState.skipped() - inFlight.size();
    long done = bytesDone();
    long bytesTotal = runState.bytesInAll();

    List<Progress.Copy> slowest =
        Progress.Copy.slowest(
            inFlight.stream().flatMap(run -> copies.getOrDefault(run.id(), List.of()).stream()));
    Stream<Stall> own =
        inFlight.stream().map(r -> r.stall() != null ? r.stall() : outgrowing.get(r.id()));
    List<Stall> stalls =
        Stream.concat(own, runState.degraded().stream()).filter(Objects::nonNull).toList();
    return new Progress(
        runState.done(),
        inFlight.size(),
        waiting,
        runState.partWay(),
        runState.skipped(),
        done,
        bytesTotal,
        estimator.rate(),
        estimator.secondsLeft(done, bytesTotal, waiting + inFlight.size()),
        slowest,
        stalls);
  }
}
