package kafkarf.app;

import java.util.function.Supplier;
import kafkarf.message.Reason;
import kafkarf.model.Plan;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.RunRecord;
import kafkarf.rollout.state.Timeouts;
import kafkarf.rollout.status.PlanStatus;
import kafkarf.rollout.status.RateEstimator;
import kafkarf.run.Clock;
import kafkarf.run.Cluster;
import kafkarf.run.ClusterReader;
import kafkarf.run.RunControl;
import org.jspecify.annotations.Nullable;

/** Finds out where a plan stands, once or until it has settled. It changes nothing. */
public record StatusChecking(
    PlanStore store, RunControl control, Supplier<Cluster> connect, Clock clock) {
  private static final long INTERVAL = 2_000;

  /** Throttled copies come in bursts, so a rate over less time would mislead. */
  private static final long WARM_UP = 10_000;

  /** Who follows a plan. */
  public interface Watcher {
    void update(StatusResult status);

    void warn(Reason warning);

    boolean hasGone();
  }

  /** With a watcher, it goes on until the plan has settled; null if the watcher has gone before. */
  public @Nullable StatusResult check(@Nullable Watcher watcher) {
    RunRecord record = store.records().load();
    try (Cluster cluster = connect.get()) {
      ClusterReader reader = new ClusterReader(cluster, clock);
      Plan plan = ResolvedPlan.of(store, () -> reader.state(warning -> {})).plan();
      Observation.Request request = Observation.Request.full(plan, false);
      RateEstimator estimator = new RateEstimator(WARM_UP);
      for (Observation earlier = null; ; clock.sleep(INTERVAL)) {
        Observation seen =
            watcher == null
                ? reader.observe(request)
                : reader.observeThroughOutage(
                    () -> request, Timeouts.LONG, watcher::hasGone, watcher::warn);
        record = earlier == null ? record : store.records().load();
        PlanStatus status = PlanStatus.of(plan, record, seen, earlier);
        estimator.add(seen.now(), status.bytesDone(), status.in(PlanStatus.State.DONE).size());
        NextRun next = NextRun.of(plan, store.request(), record, seen);
        StatusResult result =
            new StatusResult(status, status.progress(estimator), next, control.isHeld());
        // A second observation shows how fast partitions grow, and tells drift from a stale read.
        boolean sure =
            earlier != null
                || (result.progress().moving() == 0 && result.progress().skipped() == 0);
        if (status.settled() || (watcher == null && sure)) {
          return result;
        }
        if (watcher != null) {
          watcher.update(result);
          if (watcher.hasGone()) {
            return null;
          }
        }
        earlier = seen;
      }
    }
  }
}
