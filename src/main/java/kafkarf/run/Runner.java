package kafkarf.run;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Replicas;
import kafkarf.model.SettingKey;
import kafkarf.plan.guard.RefusedException;
import kafkarf.rollout.Actions;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.Rollout;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.records.RunRecord;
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
  }

  private ClusterReader reader() {
    return new ClusterReader(cluster, clock);
  }

  /**
   * What the run would do. Write rates take a moment, so they are measured only if they are asked
   * for and a copy is to come.
   */
  public Preflight preview(@Nullable RunRecord record, boolean writes) {
    TrafficMeter traffic = new TrafficMeter();
    Observation seen =
        reader()
            .measure(
                plan,
                record,
                traffic,
                first ->
                    writes
                        && new Preflight(plan, record, options, first, traffic).copiesAnything());
    return new Preflight(plan, record, options, seen, traffic);
  }

  /**
   * Applies the guards and finds missing permissions, changing nothing. Throws if the run may not
   * start.
   */
  public Preflight prepare(@Nullable RunRecord record) {
    Preflight preflight = preview(record, true);
    // Only an execute is refused as a whole. The others hold back the partitions concerned.
    if (options.direction().isForward()
        && preflight.violations().stream().anyMatch(v -> !v.liftedBy(options.allowed()))) {
      // One surprising observation may be stale.
      clock.sleep(Timeouts.QUIET);
      Observation again = reader().observe(preflight.seen().request());
      preflight = new Preflight(plan, record, options, again, preflight.traffic());
      RefusedException.unlessLifted(preflight.violations(), options.allowed());
    }
    PermissionCheck.require(cluster, preflight);
    return preflight;
  }

  /** Call it only as the plan's one runner. */
  public RunResult run(RunStore store, Signals signals, TrafficMeter traffic, Watcher watcher) {
    RunRecord record = store.load();
    Observation seen = reader().observe(Observation.Request.full(plan));
    Rollout rollout = new Rollout(plan, record, options, traffic, seen);
    while (true) {
      StopReason stop = signals.stopRequest();
      if (stop != null) {
        rollout.stop(stop);
      }
      Steering steering = signals.steering();
      if (steering != null) {
        rollout.steer(steering);
      }
      Actions actions = rollout.decide(seen);
      if (actions.record() != null) {
        store.save(actions.record());
      }
      actions.events().forEach(watcher::event);
      if (actions.result() != null && allAnswer(actions.finalHolders(), rollout)) {
        return actions.result();
      }
      act(actions, rollout);
      watcher.progress(rollout::progress);
      clock.sleep(actions.pause());
      try {
        seen =
            reader()
                .throughOutage(
                    () -> reader().observe(rollout.request(clock.now())),
                    options.maxWait(),
                    () -> signals.stopRequest() != null,
                    notice -> watcher.event(Event.of(Event.Kind.NOTICE, notice)));
      } catch (ClusterException e) {
        stop = signals.stopRequest();
        return rollout.abandon(
            stop != null ? stop : new StopReason.ClusterLost(e.problem()), stop == null);
      }
    }
  }

  private void act(Actions actions, Rollout rollout) {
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
    Map<PartitionId, Replicas> starts = mayStart ? actions.starts() : Map.of();
    if (!starts.isEmpty()) {
      failures.putAll(cluster.reassign(starts));
    }
    rollout.submitted(cancels, starts.keySet(), failures, clock.now());
  }

  private boolean allAnswer(Set<Integer> brokers, Rollout rollout) {
    Set<Integer> unresponsive = reader().unresponsive(brokers);
    rollout.suspect(unresponsive);
    return unresponsive.isEmpty();
  }
}
