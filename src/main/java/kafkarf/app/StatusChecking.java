package kafkarf.app;

import java.util.function.Supplier;
import kafkarf.message.Reason;
import kafkarf.model.Plan;
import kafkarf.rollout.records.RunRecord;
import kafkarf.rollout.settings.SettingLoans;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.Timeouts;
import kafkarf.rollout.status.PlanStatus;
import kafkarf.rollout.status.RateEstimator;
import kafkarf.rollout.traffic.TrafficMeter;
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
      TrafficMeter traffic = new TrafficMeter();
      RateEstimator estimator = new RateEstimator(WARM_UP);
      RunRecord first = record;
      Observation seen =
          throughOutage(
              reader,
              () ->
                  reader.measure(
                      plan,
                      first,
                      traffic,
                      o -> NextRun.of(plan, null, first, o, traffic).preflight().copiesAnything()),
              watcher);
      for (boolean again = !seen.request().whole(); ; again = true) {
        NextRun next = NextRun.of(plan, store.request(), record, seen, traffic);
        PlanStatus status = PlanStatus.of(plan, record, seen, next.preflight().moves(), traffic);
        estimator.add(seen.now(), status.bytesDone(), status.in(PlanStatus.State.DONE).size());
        StatusResult result =
            new StatusResult(status, status.progress(estimator), next, control.isHeld());
        // A second observation tells drift from a stale read.
        if (status.settled() || (watcher == null && (again || result.progress().skipped() == 0))) {
          return result;
        }
        if (watcher != null) {
          watcher.update(result);
          if (watcher.hasGone()) {
            return null;
          }
        }
        clock.sleep(INTERVAL);
        seen =
            throughOutage(
                reader,
                () ->
                    reader.observe(
                        Observation.Request.full(plan).narrowedTo(traffic.sharingTopics())),
                watcher);
        record = store.records().load();
        traffic.observe(seen, SettingLoans.recorded(record));
      }
    }
  }

  private static Observation throughOutage(
      ClusterReader reader, Supplier<Observation> observe, @Nullable Watcher watcher) {
    return watcher == null
        ? observe.get()
        : reader.throughOutage(observe, Timeouts.LONG, watcher::hasGone, watcher::warn);
  }
}
