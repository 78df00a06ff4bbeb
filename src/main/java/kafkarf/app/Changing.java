package kafkarf.app;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import kafkarf.message.ExplainedException;
import kafkarf.message.InputException;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.plan.BadRequest;
import kafkarf.plan.Proposal;
import kafkarf.plan.Warning;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.RefusedException;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.records.RunRecord;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Failure;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.status.LeftoverSettings;
import kafkarf.run.Clock;
import kafkarf.run.Cluster;
import kafkarf.run.ClusterReader;
import kafkarf.run.RunControl;
import kafkarf.run.RunStore;
import kafkarf.run.Runner;
import kafkarf.run.Signals;
import org.jspecify.annotations.Nullable;

/** Executes, rolls back or cancels a plan: checks, shows, asks, locks, runs and elects. */
public record Changing(
    PlanStore store,
    RunControl control,
    Supplier<Cluster> connect,
    Clock clock,
    Operator operator) {
  /**
   * What came of a run.
   *
   * @param unelected the partitions whose new preferred leader still does not lead
   */
  public record Outcome(
      RunOptions options,
      RunResult result,
      List<PartitionId> unelected,
      LeftoverSettings leftovers) {}

  /** Null if the operator did not approve, and nothing was changed. */
  public @Nullable Outcome run(ChangeRequest request) {
    RunRecord record = store.records().load();
    RunOptions options = request.after(record);
    requireRunnable(options.direction());
    try (Cluster cluster = connect.get()) {
      Supplier<ClusterState> state = () -> new ClusterReader(cluster, clock).state(warning -> {});
      ResolvedPlan resolved = ResolvedPlan.forRun(store, options, state, operator::warn);
      Plan plan = resolved.plan();
      int lastStage = options.direction().untilStage();
      if (lastStage != Direction.ALL_STAGES
          && !plan.stages().isEmpty()
          && lastStage > plan.stages().size()) {
        throw new InputException(new BadRequest.NoSuchStage(lastStage, plan.stages().size()));
      }
      // Said before the guards speak, because it can be why one of them refuses.
      PlanStore.Parent parent = ResolvedPlan.needsPlanning(store) ? store.parent() : null;
      if (parent != null) {
        operator.warn(new RunNote.ChangeOfItsOwn(store.name(), parent.folder()));
      }
      // Another runner's loans may be newer than the record that was loaded.
      boolean alone = !control.isHeld();
      Runner runner = new Runner(cluster, clock, plan, options);
      Preflight preflight = runner.prepare(record);
      warnOfFile(resolved, preflight);
      boolean elects =
          request.electLeaders() && plan.moves().stream().anyMatch(Move::changesPreferredLeader);
      int owed = record == null ? 0 : record.borrowed().size();
      if (!operator.approve(
          new Operator.Preview(preflight, owed, elects),
          elects || preflight.movesAnything() || owed > 0 || control.isHeld())) {
        return null;
      }
      // A cancel of somebody's moves borrows nothing, so it needs no folder, record or lock.
      RunResult result =
          resolved.foreign()
              ? runner.run(RunStore.NONE, Signals.NONE, preflight.traffic(), operator)
              : runSaved(resolved, runner, preflight);
      return new Outcome(
          options,
          result,
          elects ? elect(cluster, result.unelected()) : result.unelected(),
          alone ? LeftoverSettings.of(plan, record, preflight.seen()) : LeftoverSettings.NONE);
    }
  }

  private void requireRunnable(Direction direction) {
    PlanStore.Parent parent = store.parent();
    if (direction.isBack() && store.savedPlan() == null) {
      throw new InputException(
          parent == null
              ? new RunNote.NeverRun(store.name())
              : new RunNote.PassTheParent(store.name(), parent.folder()));
    }
    if (direction.isForward() && control.isHeld()) {
      throw alreadyRunning(store.folder());
    }
    if (direction.isForward() && parent != null && parent.running()) {
      throw alreadyRunning(parent.folder());
    }
  }

  private static RefusedException alreadyRunning(String folder) {
    return new RefusedException(
        List.of(new Violation(Guard.ALREADY_RUNNING, folder, Violation.Plain.ALREADY_RUNNING)));
  }

  private void warnOfFile(ResolvedPlan resolved, Preflight preflight) {
    if (resolved.unsaved() != null) {
      Warning inPreview = new Warning.NoneToSpare(preflight.noneToSpare());
      resolved.unsaved().warnings().stream()
          .filter(warning -> !warning.equals(inPreview))
          .forEach(operator::warn);
    }
    int inPlace = resolved.plan().alreadyInPlace().size();
    if (inPlace > 0) {
      operator.warn(
          new RunNote.AlreadyInPlace(
              inPlace, inPlace + resolved.plan().moves().size(), store.name()));
    }
  }

  private RunResult runSaved(ResolvedPlan resolved, Runner runner, Preflight preflight) {
    Proposal unsaved = resolved.unsaved();
    if (unsaved != null
        && (store.savedPlan() == null || !unsaved.plan().moves().isEmpty())
        && store.save(unsaved)) {
      operator.note(new RunNote.Saved(store.folder()));
    }
    if (!control.acquire()) {
      if (runner.options().direction().isForward()) {
        throw alreadyRunning(store.folder());
      }
      operator.note(new RunNote.TakingOver());
      if (!control.takeOver()) {
        throw new ExplainedException(new RunNote.RunnerDidNotStop(store.name()));
      }
    }
    return runner.run(store.records(), control, preflight.traffic(), operator);
  }

  /** Returns the partitions whose preferred leader still does not lead. */
  private List<PartitionId> elect(Cluster cluster, List<PartitionId> partitions) {
    SortedMap<PartitionId, Failure> failures =
        new TreeMap<>(partitions.isEmpty() ? Map.of() : cluster.electPreferredLeaders(partitions));
    List<PartitionId> failed = List.copyOf(failures.keySet());
    if (failed.size() < partitions.size()) {
      operator.note(new RunNote.Elected(partitions.size() - failed.size()));
    }
    if (!failed.isEmpty()) {
      operator.warn(new RunNote.NotElected(failed, failures.values().iterator().next().message()));
    }
    return failed;
  }
}
