package kafkarf.rollout.status;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import kafkarf.model.LogDirs;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.rollout.state.Baseline;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.RunState;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.traffic.Forecast;
import kafkarf.rollout.traffic.ThrottleBudget;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a plan's {@link Progress} up to date during a run. A poll covers only some partitions and
 * can be stale, so each partition is counted in the last state that the run believed.
 */
public final class ProgressMeter {
  private final RunState runState;
  private final Baseline baseline;
  private final ThrottleBudget budget;
  private final RateEstimator estimator = new RateEstimator(0);
  private final Map<PartitionId, Entry> entries = new LinkedHashMap<>();

  /**
   * One partition's status and progress, from the last read that the run did not take for stale.
   * {@code run} is null for a partition that this run leaves alone.
   */
  private record Entry(
      @Nullable PartitionRun run, PartitionStatus status, PartitionProgress progress) {
    PartitionProgress counted() {
      if (run != null && run.state() == PartitionRun.State.SKIPPED) {
        return PartitionProgress.SKIPPED;
      }
      return run != null && run.state().inFlight() ? progress.moving() : progress;
    }
  }

  /**
   * Creates a meter that begins from {@code start}, the plan as {@code status} would judge it at
   * the start of the run.
   */
  public ProgressMeter(
      Assessment start, RunState runState, Baseline baseline, ThrottleBudget budget) {
    this.runState = runState;
    this.baseline = baseline;
    this.budget = budget;
    for (PartitionStatus each : start.partitions()) {
      entries.put(
          each.id(),
          new Entry(
              runState.find(each.id()), each, PartitionProgress.of(each, start.seen().sizes())));
    }
  }

  /**
   * Updates the progress from one observation.
   *
   * @param logs the log directories that each broker last reported
   * @param reviewed the partitions that the run has just judged by this observation
   */
  public void observe(
      Observation seen, LogDirs logs, Stream<PartitionRun> reviewed, boolean isLastCheck) {
    reviewed.forEach(
        run -> entries.computeIfPresent(run.id(), (id, entry) -> updated(entry, seen, logs)));
    if (seen.logs() != null || isLastCheck) {
      // Just after a move has landed, a broker can still show the old list.
      entries.replaceAll(
          (id, entry) ->
              entry.run() == null || entry.run().mayActAt(seen.now())
                  ? updated(entry, seen, logs)
                  : entry);
    }
    if (seen.logs() != null) {
      estimator.add(seen.now(), counted());
    }
  }

  private Entry updated(Entry entry, Observation seen, LogDirs logs) {
    PartitionId id = entry.status().id();
    if (!seen.covers(id.topic())) {
      return entry;
    }
    Partition now = baseline.partition(id, seen);
    Partition before = entry.status().partition();
    if (now != null && before != null && now.bytes() == Partition.UNKNOWN_SIZE) {
      now = now.withBytes(before.bytes());
    }
    PartitionStatus status = entry.status().again(now, seen);
    PartitionRun run = entry.run();
    boolean unconfirmed =
        run != null
            && run.isWatched()
            && (status.state() == PartitionStatus.State.DRIFTED
                || (run.state().inFlight() && status.state() != PartitionStatus.State.MOVING));
    return unconfirmed ? entry : new Entry(run, status, PartitionProgress.of(status, logs));
  }

  private Progress counted() {
    return Progress.sum(entries.values().stream().map(Entry::counted).toList());
  }

  public Progress progress() {
    Forecast forecast = budget.forecast();
    Map<PartitionId, Stall> stalls = new LinkedHashMap<>();
    runState.active().stream()
        .filter(run -> run.state().inFlight())
        .map(PartitionRun::stall)
        .filter(Objects::nonNull)
        .forEach(stall -> stalls.put(stall.id(), stall));
    forecast.outgrown().stream()
        .filter(stall -> runState.get(stall.id()).work().copiesLeft() > 0)
        .forEach(stall -> stalls.putIfAbsent(stall.id(), stall));
    boolean flowing = stalls.isEmpty() && runState.hasMovesLeft();
    runState.degraded().forEach(stall -> stalls.put(stall.id(), stall));
    return counted().timed(estimator, forecast, flowing, List.copyOf(stalls.values()));
  }
}
