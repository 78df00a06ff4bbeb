package kafkarf.run;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.ReplicaId;
import kafkarf.model.Replicas;
import kafkarf.model.SettingKey;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.RefusedException;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.Actions;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.Rollout;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.settings.UncleanElections;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Failure;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.Steering;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.state.Timeouts;
import kafkarf.rollout.status.Progress;
import kafkarf.rollout.traffic.TrafficMeter;
import org.jspecify.annotations.Nullable;

/**
 * Runs a plan: observes, decides, saves, acts, and again, until the rollout says that it is over.
 */
public record Runner(Cluster cluster, Clock clock, Plan plan, RunOptions options) {

  /** Who follows a run. */
  public interface Watcher {
    void event(Event event);

    void progress(Supplier<Progress> progress);

    /** Told after each step which settings the run has yet to put back. */
    default void borrowing(Set<SettingKey> settings) {}
  }

  private ClusterReader reader() {
    return new ClusterReader(cluster, clock);
  }

  /**
   * What the run would do. Write rates take a moment, so they are measured only if they are asked
   * for and a copy is to come.
   */
  public Preflight preview(Records records, boolean writes) {
    TrafficMeter traffic = new TrafficMeter();
    Observation seen =
        reader()
            .measure(
                plan,
                records,
                traffic,
                first ->
                    writes
                        && new Preflight(plan, records, options, first, traffic).copiesAnything());
    return new Preflight(plan, records, options, seen, traffic);
  }

  /**
   * Applies the guards and finds missing permissions, changing nothing. Throws if the run may not
   * start.
   */
  public Preflight prepare(Records records) {
    Preflight preflight = preview(records, true);
    // Only an execute is refused as a whole. The others hold back the partitions concerned.
    if (options.direction().isForward()
        && preflight.violations().stream().anyMatch(v -> !v.liftedBy(options.allowed()))) {
      // One surprising observation may be stale.
      clock.sleep(Timeouts.QUIET);
      Observation again = reader().observe(preflight.seen().request());
      preflight = new Preflight(plan, records, options, again, preflight.traffic());
      RefusedException.unlessLifted(preflight.violations(), options.allowed());
    }
    if (!preflight.changesAnything()) {
      preflight.baseline().requireFound(preflight.seen());
    }
    PermissionCheck.require(cluster, preflight);
    preflight.refused(PermissionCheck.keptUnclean(cluster, preflight.uncleanOff()));
    if (options.direction().isForward()) {
      RefusedException.unlessLifted(preflight.violations(), options.allowed());
    }
    return preflight;
  }

  /** Call it only as the plan's one runner. */
  public RunResult run(RunStore store, Signals signals, TrafficMeter traffic, Watcher watcher) {
    record Start(Rollout rollout, Step step) {}
    Start start =
        store.inTurn(
            () -> {
              Records records = store.load();
              Observation seen =
                  reader().observe(Observation.Request.full(plan).and(records.owed().keySet()));
              Rollout rollout =
                  new Rollout(plan, records, options, traffic, seen, keptUnclean(seen));
              return new Start(rollout, step(rollout, seen, store, signals));
            });
    Rollout rollout = start.rollout();
    Supplier<Step> next =
        () -> {
          rollout.takeIn(store.ledger(), clock.now());
          return step(rollout, reader().observe(rollout.request(clock.now())), store, signals);
        };
    for (Step step = start.step(); ; ) {
      // Outside the turn, because printing can block.
      step.events().forEach(watcher::event);
      watcher.borrowing(step.borrowed());
      if (step.result() != null) {
        return step.result();
      }
      watcher.progress(rollout::progress);
      clock.sleep(step.pause());
      try {
        step =
            reader()
                .throughOutage(
                    () -> store.inTurn(next),
                    options.maxWait(),
                    () -> signals.stopRequest() != null,
                    notice -> watcher.event(Event.of(Event.Kind.NOTICE, notice)));
      } catch (ClusterException e) {
        StopReason stop = signals.stopRequest();
        return rollout.abandon(
            stop != null ? stop : new StopReason("" + e.problem()), stop == null);
      }
    }
  }

  private Map<String, Violation> keptUnclean(Observation seen) {
    return options.allows(Guard.UNCLEAN_ELECTION)
        ? Map.of()
        : PermissionCheck.keptUnclean(
            cluster,
            plan.topics().keySet().stream()
                .filter(topic -> seen.setting(UncleanElections.keyOf(topic)).isOn())
                .toList());
  }

  /** What came of one step; the result is null while the run goes on. */
  private record Step(
      List<Event> events, Set<SettingKey> borrowed, long pause, @Nullable RunResult result) {}

  private Step step(Rollout rollout, Observation seen, RunStore store, Signals signals) {
    StopReason stop = signals.stopRequest();
    if (stop != null) {
      rollout.stop(stop);
    }
    Steering steering = signals.steering();
    if (steering != null) {
      rollout.steer(steering);
    }
    Actions actions = rollout.decide(seen);
    store.save(rollout.record(), rollout.ledger(clock.now()));
    RunResult result = actions.result();
    if (result != null && result.hasLastWord()) {
      result = result.with(reader().leftovers(plan, store.load()));
    }
    boolean over = result != null && allAnswer(actions.finalHolders(), rollout);
    if (!over) {
      act(actions, rollout, store);
    }
    return new Step(
        rollout.drainEvents(), rollout.borrowed(), actions.pause(), over ? result : null);
  }

  private void act(Actions actions, Rollout rollout, RunStore store) {
    Map<SettingKey, Failure> unconfirmed =
        actions.changes().isEmpty() ? Map.of() : cluster.alter(actions.changes());
    rollout.altered(unconfirmed, clock.now());
    Map<PartitionId, Failure> failures = new HashMap<>();
    // After a wait for a silent broker the observation is too old to act on, so nothing is sent.

    boolean fresh = allAnswer(actions.survivorsOf(actions.cancels()), rollout);
    Set<PartitionId> cancels = fresh ? actions.cancels() : Set.of();
    if (!cancels.isEmpty()) {
      failures.putAll(cluster.cancel(cancels));
    }
    // The throttle must be in force before the copy starts.
    boolean mayStart =
        fresh
            && unconfirmed.isEmpty()
            && allAnswer(actions.survivorsOf(actions.starts().keySet()), rollout);
    Map<PartitionId, Replicas> starts = new LinkedHashMap<>(mayStart ? actions.starts() : Map.of());
    if (mayStart && !actions.logDirs().isEmpty()) {
      Map<ReplicaId, Failure> refused = cluster.chooseLogDirs(actions.logDirs());
      refused.keySet().forEach(id -> starts.remove(id.partition()));
      rollout.directoriesRefused(refused);
    }
    if (!starts.isEmpty()) {
      failures.putAll(cluster.reassign(starts));
    }
    rollout.submitted(cancels, starts.keySet(), failures, clock.now());
    if (!actions.changes().isEmpty()) {
      store.save(rollout.record(), rollout.ledger(clock.now()));
    }
  }

  private boolean allAnswer(Set<Integer> brokers, Rollout rollout) {
    Set<Integer> unresponsive = reader().unresponsive(brokers);
    rollout.suspect(unresponsive);
    return unresponsive.isEmpty();
  }
}
