package kafkarf.app;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import kafkarf.model.LogDirs;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.SettingKey;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.ExitCause;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.status.IdleThrottles;
import kafkarf.rollout.status.LeftoverSettings;
import kafkarf.rollout.status.PartitionStatus;
import kafkarf.rollout.status.Progress;
import kafkarf.rollout.traffic.TrafficMeter;
import org.jspecify.annotations.Nullable;

/**
 * What is going on in a whole cluster, whoever started it.
 *
 * @param moves the reassignments in flight, taken as one plan
 * @param settings every throttle that is set, and whatever else is borrowed
 * @param runs those that are unfinished, the latest first
 * @param finished the latest of those that got their plan to its target, the latest first
 * @param diskMoveRates by broker, its throttle for moves between its own disks
 */
public record ClusterStatus(
    Observation seen,
    Loans loans,
    Plan moves,
    Progress progress,
    List<Changed> settings,
    List<UnfinishedRun> runs,
    List<RecordedRun> finished,
    Map<Integer, String> diskMoveRates) {
  /**
   * One setting.
   *
   * @param value null if it cannot be read now
   * @param inherited whether it is a default for the whole cluster
   * @param borrowed its record, if a run has to put it back
   * @param plan the path of that run's plan, if known
   */
  public record Changed(
      SettingKey key,
      @Nullable String value,
      boolean inherited,
      @Nullable SettingRecord borrowed,
      @Nullable String plan) {}

  /** A run that has not finished. Its status is null if its plan can no longer be read. */
  public record UnfinishedRun(
      RecordedRun recorded, @Nullable PlanStore plan, @Nullable PlanStatus status) {
    /** Whether a cancel has anything to do for it. */
    public boolean isActive() {
      return recorded.running() || (status != null && status.unattended());
    }

    /**
     * Whether the same request goes on with it. Running one that a later plan has superseded would
     * undo that.
     */
    public boolean isResumedBy(PlanRequest request) {
      return plan != null
          && status != null
          && plan.request() != null
          && plan.request().asksTheSameAs(request)
          && status.nextRun().direction().isForward()
          && status.superseded().isEmpty();
    }

    /** Its moves in flight. */
    public List<PartitionId> moving() {
      return status == null
          ? List.of()
          : status.assessment().in(PartitionStatus.State.MOVING).stream()
              .map(PartitionStatus::id)
              .toList();
    }
  }

  public Set<SettingKey> borrowed() {
    return settings.stream()
        .filter(each -> each.borrowed() != null)
        .map(Changed::key)
        .collect(toSet());
  }

  /** These are no reassignments, so no cancel reaches them. */
  public List<LogDirs.DiskMove> diskMoves() {
    return seen.sizes().diskMoves();
  }

  /**
   * The copies in flight that an apply waits for: they run under borrowed settings, and no other
   * request's plan is at hand to finish or undo them with.
   */
  public SortedSet<PartitionId> copiesToAwait(PlanRequest request) {
    Set<String> borrowing =
        borrowed().stream()
            .filter(key -> !key.setting().isRate())
            .map(SettingKey::owner)
            .collect(toSet());
    NavigableSet<PartitionId> copies = new TreeSet<>(seen.reassignments().keySet());
    copies.removeIf(id -> !borrowing.contains(id.topic()));
    runs.stream()
        .filter(run -> !run.isResumedBy(request))
        .forEach(run -> run.moving().forEach(copies::remove));
    return copies;
  }

  /** What a cleanup with no plan would clear. */
  public List<LeftoverSettings.Reset> idleThrottles() {
    return IdleThrottles.in(seen, loans);
  }

  public boolean hasRunner() {
    return runs.stream().anyMatch(run -> run.recorded().running());
  }

  /** Whether something will change without anybody doing anything. */
  public boolean isBusy() {
    return hasRunner() || !seen.reassignments().isEmpty();
  }

  /** What cancelling everything leads to. */
  public boolean isAtRest() {
    return !isBusy() && borrowed().isEmpty();
  }

  /** Why cancelling everything has not brought the cluster to rest; null if it has. */
  public @Nullable StopReason whyNotAtRest() {
    if (isBusy()) {
      return StopReason.Name.STILL_MOVING.because("not everything could be stopped");
    }
    return isAtRest() ? null : StopReason.SETTINGS_OWED;
  }

  /** Null if nothing moves, and nothing is borrowed or unfinished. */
  public @Nullable ExitCause cause() {
    if (!progress.stalls().isEmpty()) {
      return ExitCause.STUCK;
    }
    if (!hasRunner() && !borrowed().isEmpty()) {
      return ExitCause.INTERRUPTED;
    }
    return isAtRest() && runs.isEmpty() && diskMoves().isEmpty() ? null : ExitCause.UNFINISHED;
  }

  /** The guards that keep some moves from being cancelled. */
  public List<Violation> keptFromCancel(Set<Guard> allowed) {
    RunOptions halt = RunOptions.toTheEnd(Direction.HALT, Limits.DEFAULT, allowed, 0);
    return new Preflight(moves, Records.NONE.with(null, loans), halt, seen, new TrafficMeter())
        .violations().stream().filter(v -> !v.liftedBy(allowed)).toList();
  }
}
