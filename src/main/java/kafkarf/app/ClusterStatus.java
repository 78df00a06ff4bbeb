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
 * @param runs the unfinished runs, the latest first
 * @param finished the last few runs that got their plan to its target, the latest first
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
   * A throttle setting that is in force, or any setting that a run has borrowed.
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
    /**
     * Whether a cancel has work to do for this run: a process is running it, or it has left copies
     * in flight or settings borrowed.
     */
    public boolean isActive() {
      return recorded.running() || (status != null && status.unattended());
    }

    /**
     * Whether applying the given request should resume this run. It should if the run is going
     * forward and its plan was made for the same request, unless a later plan has moved its
     * partitions: resuming would undo that plan's work.
     */
    public boolean isResumedBy(PlanRequest request) {
      return plan != null
          && status != null
          && plan.request() != null
          && plan.request().asksTheSameAs(request)
          && status.nextRun().direction().isForward()
          && status.superseded().isEmpty();
    }

    /** The partitions of this run that are moving. */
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

  /**
   * The replicas that are moving between the disks of one broker. Such moves are not reassignments,
   * so they cannot be cancelled.
   */
  public List<LogDirs.DiskMove> diskMoves() {
    return seen.sizes().diskMoves();
  }

  /**
   * The partitions in flight that {@code apply} has to wait for before it carries out this request:
   * those of topics whose settings a run has changed and not put back. The moves of a recorded run
   * that the request does not resume are left out, since that run's own plan is there to finish or
   * undo them.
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

  /** The throttles that no move uses, which a cleanup without a plan would clear. */
  public List<LeftoverSettings.Reset> idleThrottles() {
    return IdleThrottles.in(seen, loans);
  }

  public boolean hasRunner() {
    return runs.stream().anyMatch(run -> run.recorded().running());
  }

  /**
   * Whether a process is running a plan or a reassignment is in flight, so that the cluster will
   * change by itself.
   */
  public boolean isBusy() {
    return hasRunner() || !seen.reassignments().isEmpty();
  }

  /** Whether nothing is running, moving or borrowed. This is the goal of {@code cancel --all}. */
  public boolean isAtRest() {
    return !isBusy() && borrowed().isEmpty();
  }

  /**
   * Why {@code cancel --all} has not finished: a plan or a move is still running, or a setting has
   * yet to be put back. Null if it has finished.
   */
  public @Nullable StopReason whyNotAtRest() {
    if (isBusy()) {
      return StopReason.Name.STILL_MOVING.because("not everything could be stopped");
    }
    return isAtRest() ? null : StopReason.SETTINGS_OWED;
  }

  /** Why status does not exit with 0; null if nothing is moving, borrowed or unfinished. */
  public @Nullable ExitCause cause() {
    if (!progress.stalls().isEmpty()) {
      return ExitCause.STUCK;
    }
    if (!hasRunner() && !borrowed().isEmpty()) {
      return ExitCause.INTERRUPTED;
    }
    return isAtRest() && runs.isEmpty() && diskMoves().isEmpty() ? null : ExitCause.UNFINISHED;
  }

  /** The guard violations that keep some of the moves in flight from being cancelled. */
  public List<Violation> keptFromCancel(Set<Guard> allowed) {
    RunOptions halt = RunOptions.toTheEnd(Direction.HALT, Limits.DEFAULT, allowed, 0);
    return new Preflight(moves, Records.NONE.with(null, loans), halt, seen, new TrafficMeter())
        .violations().stream().filter(v -> !v.liftedBy(allowed)).toList();
  }
}
