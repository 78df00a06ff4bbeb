package kafkarf.app;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kafkarf.message.ExplainedException;
import kafkarf.message.InputException;
import kafkarf.message.Words;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.plan.Proposal;
import kafkarf.plan.Warning;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.RefusedException;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.records.Loan;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.ExitCause;
import kafkarf.rollout.state.Failure;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.status.LeftoverSettings;
import kafkarf.run.Clock;
import kafkarf.run.Cluster;
import kafkarf.run.ClusterReader;
import kafkarf.run.MemoryStore;
import kafkarf.run.PermissionCheck;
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
  /** An election stalls the partition's producers for a moment, so only a few happen at once. */
  private static final int ELECTION_BATCH = 50;

  private static final long ELECTION_PAUSE = 500;

  /**
   * What came of a run.
   *
   * @param unelected the partitions whose new preferred leader still does not lead
   */
  public record Outcome(
      RunOptions options,
      RunResult result,
      List<PartitionId> unelected,
      LeftoverSettings leftovers,
      Others others,
      List<String> undone) {
    /**
     * Judges a run, which may have done all that it set out to and still not have left things as
     * they should be.
     *
     * @param before the leftovers that its preview found
     */
    static Outcome of(
        RunOptions options,
        RunResult result,
        List<PartitionId> unelected,
        LeftoverSettings before,
        RunStore records) {
      LeftoverSettings leftovers = result.hasLastWord() ? result.leftovers().with(before) : before;
      List<String> undone = List.copyOf(records.load().undone());
      RunResult judged = result;
      if (records.isDamaged()) {
        judged = result.shortOf(StopReason.RECORD_DAMAGED);
      } else if (!leftovers.blocking(options.allowed()).isEmpty()) {
        judged = result.shortOf(StopReason.LEFTOVERS);
      } else if (options.direction().isForward()
          && options.direction().topics().isEmpty()
          && !undone.isEmpty()) {
        judged =
            result.shortOf(
                new StopReason(
                    "what was rolled back by name stays so: " + Words.some(undone),
                    ExitCause.ROLLED_BACK));
      }
      return new Outcome(
          options,
          judged,
          unelected,
          leftovers,
          Others.after(result, records),
          result.isComplete()
                  && judged.why() != null
                  && judged.why().cause() == ExitCause.ROLLED_BACK
              ? undone
              : List.of());
    }
  }

  /** Whether anything is borrowed besides what a run answers for. */
  public enum Others {
    NONE,
    BORROWING,
    UNKNOWN;

    static Others after(RunResult result, RunStore records) {
      if (records.isDamaged()) {
        return UNKNOWN;
      }
      return result.borrowed().keySet().containsAll(Loan.owed(records.ledger().loans()).keySet())
          ? NONE
          : BORROWING;
    }
  }

  /** Null if the operator did not approve, and nothing was changed. */
  public @Nullable Outcome run(ChangeRequest asked) {
    requireRunnable(asked.direction());
    try (Cluster cluster = Attached.to(connect, store)) {
      requireRunnable(asked.direction());
      store.records().leaveTo(PermissionCheck.plansOutOfReach(cluster, store.records().load()));
      Records records = store.records().load();
      ClusterReader reader = new ClusterReader(cluster, clock);
      Supplier<ClusterState> state =
          () -> reader.state(warning -> {}, store.records()::ledger, hold -> {});
      ResolvedPlan resolved =
          ResolvedPlan.forRun(store, asked.after(records), state, operator::warn);
      if (resolved.unsaved() != null) {
        store.requireSavable();
      }
      Plan plan = resolved.plan();
      ChangeRequest request = asked.on(plan);
      RunOptions options = request.after(records);
      int lastStage = options.direction().untilStage();
      if (lastStage != Direction.ALL_STAGES
          && !plan.stages().isEmpty()
          && lastStage > plan.stages().size()) {
        throw new InputException(
            "there is no stage " + lastStage + ".",
            "The plan has " + Words.count(plan.stages().size(), "stage") + ".");
      }
      // Said before the guards speak, because it can be why one of them refuses.
      PlanStore.Parent parent = ResolvedPlan.needsPlanning(store) ? store.parent() : null;
      if (parent != null) {
        operator.warn(
            ("%s runs as a change of its own. To run or undo the plan that it"
                    + " belongs to, pass the folder %s to execute or rollback.")
                .formatted(store.name(), parent.folder()));
      }
      // Another runner's loans may be newer than the record that was loaded.
      boolean alone = !control.isHeld();
      Runner runner = new Runner(cluster, clock, plan, options);
      Preflight preflight = runner.prepare(records);
      LeftoverSettings before =
          alone
              ? LeftoverSettings.of(plan, store.records().load(), preflight.seen())
              : LeftoverSettings.NONE;
      warnOfFile(resolved, preflight);
      boolean elects =
          request.electLeaders() && plan.moves().stream().anyMatch(Move::changesPreferredLeader);
      // A cancel of somebody's moves, or of none, needs no folder, record or lock.
      boolean unrecorded =
          resolved.foreign()
              || (store.savedPlan() == null
                  && !options.direction().submitsMoves()
                  && !preflight.changesAnything());
      int owed = unrecorded ? 0 : preflight.seen().stillOwed(records.owed()).size();
      if (!operator.approve(
          new Operator.Preview(preflight, owed, elects),
          elects || preflight.changesAnything() || owed > 0 || control.isHeld())) {
        return null;
      }
      RunResult result =
          unrecorded
              ? runner.run(new MemoryStore(), Signals.NONE, preflight.traffic(), operator)
              : runSaved(resolved, runner, preflight);
      List<PartitionId> unelected =
          elects ? elect(cluster, result.unelected()) : result.unelected();
      return unrecorded
          ? new Outcome(
              options, result, unelected, LeftoverSettings.NONE, Others.UNKNOWN, List.of())
          : Outcome.of(options, result, unelected, before, store.records());
    }
  }

  private void requireRunnable(Direction direction) {
    PlanStore.Parent parent = store.parent();
    if (direction.isBack() && store.savedPlan() == null) {
      throw neverRun(store.name(), parent);
    }
    if (direction.isForward() && control.isHeld()) {
      throw alreadyRunning(store.folder());
    }
    if (direction.isForward() && parent != null && parent.running()) {
      throw alreadyRunning(parent.folder());
    }
  }

  static RefusedException alreadyRunning(String folder) {
    return new RefusedException(
        List.of(new Violation(Guard.ALREADY_RUNNING, folder, "is being run by another kafka-rf")));
  }

  private void warnOfFile(ResolvedPlan resolved, Preflight preflight) {
    if (resolved.unsaved() != null) {
      Warning inPreview = new Warning.NoneToSpare(preflight.noneToSpare());
      resolved.unsaved().warnings().stream()
          .filter(
              warning ->
                  !warning.equals(inPreview)
                      && !(warning instanceof Warning.SurvivesLess
                          || warning instanceof Warning.UncleanElection))
          .map(Warning::text)
          .forEach(operator::warn);
    }
    int inPlace = resolved.plan().alreadyInPlace().size();
    if (inPlace > 0) {
      operator.warn(
          ("%s of the %s in %s already had the listed replicas when kafka-rf first ran"
                  + " it. If another tool moved them, a rollback will not undo that.")
              .formatted(
                  Words.number(inPlace),
                  Words.count(inPlace + resolved.plan().moves().size(), "partition"),
                  store.name()));
    }
  }

  private RunResult runSaved(ResolvedPlan resolved, Runner runner, Preflight preflight) {
    Proposal unsaved = resolved.unsaved();
    if (unsaved != null
        && (store.savedPlan() == null || !unsaved.plan().moves().isEmpty())
        && store.save(unsaved)) {
      operator.note("Wrote " + store.folder() + ", which holds the rollback.");
    }
    if (!control.acquire()) {
      if (runner.options().direction().isForward()) {
        throw alreadyRunning(store.folder());
      }
      operator.note("Stopping the kafka-rf that is running this plan...");
      if (!control.takeOver(runner.options().direction().goal())) {
        throw new ExplainedException(
            "the kafka-rf that is running " + store.name() + " has not stopped.",
            "End that process; kill -9 is safe. Then run this again.");
      }
    }
    return runner.run(store.records(), control, preflight.traffic(), operator);
  }

  /** Returns the partitions whose preferred leader still does not lead. */
  private List<PartitionId> elect(Cluster cluster, List<PartitionId> partitions) {
    SortedMap<PartitionId, Failure> failures = new TreeMap<>();
    int asked = 0;
    while (asked < partitions.size() && control.stopRequest() == null) {
      if (asked > 0) {
        clock.sleep(ELECTION_PAUSE);
      } else if (partitions.size() > ELECTION_BATCH) {
        operator.note(
            "Electing the preferred leader of %s, %s at a time..."
                .formatted(Words.count(partitions.size(), "partition"), ELECTION_BATCH));
      }
      int end = Math.min(partitions.size(), asked + ELECTION_BATCH);
      failures.putAll(cluster.electPreferredLeaders(partitions.subList(asked, end)));
      asked = end;
    }
    List<PartitionId> failed = List.copyOf(failures.keySet());
    if (failed.size() < asked) {
      operator.note(
          "Elected the preferred leader of %s."
              .formatted(Words.count(asked - failed.size(), "partition")));
    }
    if (!failed.isEmpty()) {
      operator.warn(
          "No election for %s: %s"
              .formatted(Words.some(failed), failures.values().iterator().next().message()));
    }
    return Stream.concat(failed.stream(), partitions.stream().skip(asked)).toList();
  }

  static InputException neverRun(String file, PlanStore.@Nullable Parent parent) {
    return new InputException(
        "kafka-rf has never run " + file + ", so the original lists are unknown.",
        parent != null
            ? "Pass the folder " + parent.folder() + " to rollback, not a file in it."
            : "To abort what is still in flight, use cancel. If you saved a rollback file, pass"
                + " that to execute.");
  }
}
