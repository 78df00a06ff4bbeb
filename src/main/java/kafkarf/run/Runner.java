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
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Failure;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.RunRecord;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.state.Timeouts;
import kafkarf.rollout.status.Progress;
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
   * Applies the guards and finds missing permissions, changing nothing. Throws if the run may not
   * start.
   */
  public Preflight prepare(@Nullable RunRecord record) {
    Observation.Request request = Observation.Request.full(plan, false);
    Preflight preflight = new Preflight(plan, record, options, reader().observe(request));
    // Only an execute is refused as a whole. The others hold back the partitions concerned.
    if (options.direction().isForward()
        && preflight.violations().stream().anyMatch(v -> !v.liftedBy(options.allowed()))) {
      // One surprising observation may be stale.
      clock.sleep(Timeouts.QUIET);
      preflight = new Preflight(plan, record, options, reader().observe(request));
      RefusedException.unlessLifted(preflight.violations(), options.allowed());
    }
    PermissionCheck.require(cluster, preflight);
    return preflight;
  }

  /**
   * Call it only as the plan's one runner. {@code stopRequest} gives null while it may go on. A run
   * that borrows nothing needs no store.
   */
  public RunResult run(
      @Nullable RunStore store, Supplier<@Nullable StopReason> stopRequest, Watcher watcher) {
    RunRecord record = store == null ? null : store.load();
    Observation seen = reader().observe(Observation.Request.full(plan, true));
    Rollout rollout = new Rollout(plan, record, options, seen);
    while (true) {
      StopReason stop = stopRequest.get();
      if (stop != null) {
        rollout.stop(stop);
      }
      Actions actions = rollout.decide(seen);
      if (store != null && actions.record() != null) {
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
                .observeThroughOutage(
                    () -> rollout.request(clock.now()),
                    options.maxWait(),
                    () -> stopRequest.get() != null,
                    notice -> watcher.event(Event.of(Event.Kind.NOTICE, notice)));
      } catch (ClusterException e) {
        stop = stopRequest.get();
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
