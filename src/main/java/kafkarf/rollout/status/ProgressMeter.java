package kafkarf.rollout.status;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.RunState;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.traffic.Forecast;
import kafkarf.rollout.traffic.ThrottleBudget;

/** Measures how fast a run is going, from the sizes of the new replicas. */
public final class ProgressMeter {

  private final RunState runState;
  private final ThrottleBudget budget;
  private final RateEstimator estimator = new RateEstimator(0);
  private final Map<PartitionId, List<Progress.Copy>> copies = new HashMap<>();

  public ProgressMeter(RunState runState, ThrottleBudget budget) {
    this.runState = runState;
    this.budget = budget;
  }

  public void observe(Observation seen) {
    if (seen.logs() == null) {
      return;
    }

    copies.clear();
    for (PartitionRun run : runState.active()) {
      Partition partition = seen.partition(run.id());
      if (partition != null && partition.moving()) {
        copies.put(run.id(), Progress.Copy.of(run.id(), seen));
      }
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
    Forecast forecast = budget.forecast();
    Map<PartitionId, Stall> stalls = new LinkedHashMap<>();
    inFlight.stream()
        .map(PartitionRun::stall)
        .filter(Objects::nonNull)
        .forEach(stall -> stalls.put(stall.id(), stall));
    forecast.outgrown().stream()
        .filter(stall -> runState.get(stall.id()).work().copiesLeft() > 0)
        .forEach(stall -> stalls.putIfAbsent(stall.id(), stall));
    Long secondsLeft =
        stalls.isEmpty()
            ? estimator.secondsLeft(forecast, done, bytesTotal, waiting + inFlight.size())
            : null;
    runState.degraded().forEach(stall -> stalls.put(stall.id(), stall));
    return new Progress(
        runState.done(),
        inFlight.size(),
        waiting,
        runState.partWay(),
        runState.skipped(),
        done,
        bytesTotal,
        estimator.rate(),
        secondsLeft,
        forecast.writeRate(),
        slowest,
        List.copyOf(stalls.values()));
  }
}
