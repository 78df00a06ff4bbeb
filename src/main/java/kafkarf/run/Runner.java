package kafkarf.run;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import kafkarf.model.Failure;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.RefusedException;
import kafkarf.model.Replicas;
import kafkarf.model.RunRecord;
import kafkarf.model.SettingKey;
import kafkarf.rollout.Actions;
import kafkarf.rollout.Ending;
import kafkarf.rollout.Event;
import kafkarf.rollout.Look;
import kafkarf.rollout.Orders;
import kafkarf.rollout.Patience;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.Progress;
import kafkarf.rollout.Rollout;
import org.jspecify.annotations.Nullable;

/** Runs a plan: looks, decides, saves, acts, and again, until the rollout says that it is over. */
public final class Runner {

  /** Who follows a run, and may stop it. */
  public interface Watcher {
    void event(Event event);

    void progress(Supplier<Progress> progress);

    /** Why the run should stop now, or null. */
    @Nullable String stopRequest();
  }

  private final Cluster cluster;
  private final Clock clock;
  private final Survey survey;
  private final Plan plan;
  private final Orders orders;

  public Runner(Cluster cluster, Clock clock, Plan plan, Orders orders) {
    this.cluster = cluster;
    this.clock = clock;
    this.plan = plan;
    this.orders = orders;
    survey = new Survey(cluster, clock);
  }

  /** What {@link #prepare} saw and concluded. */
  public record Prepared(Look look, Preflight preflight) {}

  /**
   * Applies the guards and finds missing permissions, changing nothing. Throws if the run may not
   * start.
   */
  public Prepared prepare(@Nullable RunRecord record) {
    Look look = survey.look(Look.Request.full(plan, false));
    Preflight preflight = Preflight.of(plan, record, orders, look);
    if (orders.goal() == Orders.Goal.EXECUTE
        && preflight.violations().stream().anyMatch(v -> !v.liftedBy(orders.allowed()))) {
      // One surprising look may be stale.
      clock.sleep(Patience.QUIET);
      look = survey.look(look.request());
      preflight = Preflight.of(plan, record, orders, look);
      RefusedException.unlessLifted(preflight.violations(), orders.allowed());
    }
    Permissions.require(cluster, preflight, orders.limits(), look);
    return new Prepared(look, preflight);
  }

  /** Call it only while holding the plan's lock. */
  public Ending run(RunStore store, Watcher watcher) {
    RunRecord record = store.load();
    Look look = survey.look(Look.Request.full(plan, true));
    Rollout rollout = new Rollout(plan, record, orders, look);
    while (true) {
      String stop = watcher.stopRequest();
      if (stop != null) {
        rollout.leave(stop);
      }
      Actions actions = rollout.decide(look);
      if (actions.record() != null) {
        store.save(actions.record());
      }
      actions.events().forEach(watcher::event);
      if (actions.ending() != null && allAnswer(actions.finalHolders(), rollout)) {
        return actions.ending();
      }
      act(actions, rollout);
      watcher.progress(rollout::progress);
      clock.sleep(actions.pause());
      try {
        look =
            survey.lookThroughOutage(
                () -> rollout.request(clock.now()),
                orders.maxWait(),
                () -> watcher.stopRequest() != null,
                problem -> watcher.event(Event.of(Event.Kind.NOTICE, problem)));
      } catch (ClusterException e) {
        stop = watcher.stopRequest();
        return stop != null
            ? rollout.abandon(Ending.Result.STOPPED, stop)
            : rollout.abandon(Ending.Result.FAILED, e.problem());
      }
    }
  }

  private void act(Actions actions, Rollout rollout) {
    Map<SettingKey, Failure> unconfirmed =
        actions.changes().isEmpty() ? Map.of() : cluster.alter(actions.changes());
    rollout.altered(unconfirmed, clock.now());
    Map<PartitionId, Failure> failures = new HashMap<>();
    // Waiting for a broker that does not answer leaves the look too old to submit anything by.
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
    Set<Integer> unresponsive = survey.unresponsive(brokers);
    rollout.suspect(unresponsive);
    return unresponsive.isEmpty();
  }
}
