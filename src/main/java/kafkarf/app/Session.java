package kafkarf.app;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import kafkarf.model.Plan;
import kafkarf.model.Timeouts;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.RefusedException;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.state.Notes;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.status.Assessment;
import kafkarf.rollout.traffic.TrafficMeter;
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

/**
 * Takes every command that changes a cluster through the same steps: connect, assess, preview, ask,
 * lock, assess again, and run. A {@link Job} supplies what is particular to the command.
 */
public final class Session {
  /** The steps that differ between the commands that change a cluster. */
  public interface Job {
    ChangeRequest request(Records records);

    /**
     * Throws if the command must be refused because of what earlier runs have recorded, or because
     * another process is running the plan.
     */
    void require(Session session, Records records);

    /** Whether to spend some seconds measuring the producers' write rates for the preview. */
    default boolean measuresWrites(RunOptions options, Records last) {
      return true;
    }

    /**
     * Works out what the command would do, and throws if the command is refused. It is called
     * before the operator is asked, and again once the plan is locked.
     */
    Preview preview(Session session, Plan plan, Preflight run, Assessment now);

    /**
     * Called when another process has the plan's lock. Returns null if this process has since got
     * the lock and should run the job; otherwise returns the command's outcome. By default the
     * command is refused.
     */
    default @Nullable Outcome whenRunning(Session session, Preview approved) {
      throw alreadyRunning(session.store.folder());
    }

    /**
     * Carries out the command, once the plan is locked.
     *
     * @param approved the preview that the operator agreed to
     * @param now the preview as made again after locking
     */
    Outcome run(Session session, Preview approved, Preview now);
  }

  final PlanStore store;
  final RunControl control;
  final Cluster cluster;
  final Clock clock;
  final Operator operator;
  final ClusterReader reader;
  private final TrafficMeter traffic = new TrafficMeter();
  private RunStore records;
  private Signals signals;
  private boolean locked;

  private Session(
      PlanStore store, RunControl control, Cluster cluster, Clock clock, Operator operator) {
    this.store = store;
    this.control = control;
    this.cluster = cluster;
    this.clock = clock;
    this.operator = operator;
    reader = new ClusterReader(cluster, clock);
    records = store.records();
    signals = control;
  }

  public static Outcome perform(
      Job job,
      PlanStore store,
      RunControl control,
      Supplier<Cluster> connect,
      Clock clock,
      Operator operator) {
    try (Cluster cluster = attach(connect, store)) {
      return new Session(store, control, cluster, clock, operator).perform(job);
    }
  }

  /** Connects to a cluster, and opens what is recorded for it. */
  static Cluster attach(Supplier<Cluster> connect, PlanStore store) {
    // Load first, so that a damaged record in the plan's folder is reported without connecting.
    store.records().load();
    Cluster cluster = connect.get();
    try {
      store.records().attach(cluster.members().clusterId());
      cluster.recall(store.records().loans().lastWritten());
      return cluster;
    } catch (RuntimeException e) {
      cluster.close();
      throw e;
    }
  }

  private Outcome perform(Job job) {
    records.ignoreSettingsOf(PermissionCheck.plansOutOfReach(cluster, records.load()));
    Records last = records.load();
    job.require(this, last);
    ChangeRequest request = job.request(last);
    ResolvedPlan resolved = ResolvedPlan.forRun(store, request, reader, operator::warn);
    Plan plan = resolved.plan();
    RunOptions options = request.on(plan, last);
    Preview preview = assess(job, plan, options, job.measuresWrites(options, last));
    resolved.warnings(preview.preflight(), store.name()).forEach(operator::warn);
    if (!operator.approve(preview)) {
      return new Outcome(preview, preview.foreseen(), null, List.of(), null);
    }
    operator.begin(preview);
    // No plan folder or lock is needed to cancel somebody else's moves, nor for a cancel or
    // cleanup of a bare reassignment file that changes nothing.
    if (resolved.foreign()
        || (store.savedPlan() == null
            && !options.direction().submitsMoves()
            && !preview.needsConsent())) {
      records = new MemoryStore(last.with(null, last.loans().withRunners(any -> true)));
      signals = Signals.NONE;
    } else {
      resolved.save(store, operator::tell);
      if (!control.acquire()) {
        Outcome elsewhere = job.whenRunning(this, preview);
        if (elsewhere != null) {
          return elsewhere;
        }
      }
    }
    locked = true;
    return job.run(this, preview, assess(job, plan, options, false));
  }

  /**
   * Throws if another process is running the plan or, for a file in a plan folder, that folder's
   * plan.
   */
  void requireNoRunner() {
    PlanStore.Parent parent = store.parent();
    if (control.isLocked()) {
      throw alreadyRunning(store.folder());
    }
    if (parent != null && parent.running()) {
      throw alreadyRunning(parent.folder());
    }
  }

  private static RefusedException alreadyRunning(String folder) {
    return new RefusedException(
        List.of(new Violation(Guard.ALREADY_RUNNING, folder, "is being run by another kafka-rf")));
  }

  /**
   * Observes the cluster and makes the job's preview. After a refusal it waits and tries once more,
   * because one surprising observation may be stale.
   */
  private Preview assess(Job job, Plan plan, RunOptions options, boolean measuresWrites) {
    try {
      return look(job, plan, options, measuresWrites);
    } catch (RefusedException maybeStale) {
      clock.sleep(Timeouts.QUIET);
      return look(job, plan, options, measuresWrites);
    }
  }

  private Preview look(Job job, Plan plan, RunOptions options, boolean measuresWrites) {
    Records before = records.load();
    Observation seen =
        reader.measure(
            plan,
            before,
            traffic,
            first ->
                measuresWrites
                    && new Preflight(plan, before, options, first, traffic).needsWriteRates());
    Records after = Notes.addedTo(records.load(), plan, seen);
    return job.preview(
        this,
        plan,
        new Preflight(plan, after, options, seen, traffic),
        Assessment.of(plan, after, options, seen));
  }

  /** Whether another process is running the plan. */
  boolean hasOtherRunner() {
    return !locked && control.isLocked();
  }

  /** Loads, changes and saves the records, while no other run on the cluster can change them. */
  void update(UnaryOperator<Records> change) {
    records.inTurn(
        () -> {
          Records changed = change.apply(records.load());
          records.save(requireNonNull(changed.run()), changed.loans());
          return changed;
        });
  }

  RunResult run(Preview now) {
    return run(now, now.preflight().options(), signals);
  }

  RunResult run(Preview now, RunOptions options, Signals from) {
    return new Runner(cluster, clock, records, from, operator)
        .run(now.plan(), options, traffic, now.preflight().seen());
  }
}
