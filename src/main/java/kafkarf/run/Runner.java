package kafkarf.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import kafkarf.message.ExplainedException;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.ReplicaId;
import kafkarf.model.Replicas;
import kafkarf.model.SettingKey;
import kafkarf.model.Timeouts;
import kafkarf.rollout.Actions;
import kafkarf.rollout.Rollout;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Failure;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.Steering;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.status.Progress;
import kafkarf.rollout.traffic.TrafficMeter;
import org.jspecify.annotations.Nullable;

/**
 * Runs a plan in a loop: observes the cluster, lets the {@link Rollout} decide, saves the records,
 * and acts, until the rollout says that the run is over.
 */
public record Runner(
    Cluster cluster, Clock clock, RunStore store, Signals signals, Listener listener) {
  /** Receives the events and the progress of a run. */
  public interface Listener {
    void event(Event event);

    /** Called after each step, with the settings that the run has yet to put back. */
    void progress(Supplier<Progress> progress, Set<SettingKey> borrowed);
  }

  /**
   * The outcome of one pass through the loop: how many milliseconds to pause, and the run's result,
   * which is null while the run goes on.
   */
  private record Step(long pause, @Nullable RunResult result) {}

  /**
   * Runs the plan until the run is over. The caller must be the only process that is running this
   * plan. {@code first} is an observation of the whole plan, made just now.
   */
  public RunResult run(Plan plan, RunOptions options, TrafficMeter traffic, Observation first) {
    Rollout rollout =
        new Rollout(
            plan,
            store.load(),
            options,
            traffic,
            first,
            PermissionCheck.refusals(cluster, plan, options, first));
    ClusterReader reader = new ClusterReader(cluster, clock);
    // The cluster is read before taking the lock that all runs share, so that a slow broker delays
    // no other run.
    Supplier<Step> next =
        () -> step(rollout, reader.observe(rollout.request(clock.now())), store::loans);
    try {
      for (Step step = step(rollout, first, () -> store.load().loans()); ; ) {
        rollout.drainEvents().forEach(listener::event);
        if (step.result() != null) {
          return step.result();
        }
        listener.progress(rollout::progress, rollout.toPutBack().keySet());
        clock.sleep(step.pause());
        step =
            reader.throughOutage(
                next,
                options.maxWait(),
                () -> signals.stopRequest() != null,
                notice -> listener.event(Event.of(Event.Kind.NOTICE, notice.text())));
      }
    } catch (ClusterException e) {
      return rollout.abandon(
          requireNonNullElse(signals.stopRequest(), StopReason.failure(e.problem())));
    } catch (ExplainedException e) {
      return rollout.abandon(StopReason.failure(e.problem() + " " + e.cure()));
    }
  }

  private Step step(Rollout rollout, Observation seen, Supplier<Loans> loans) {
    StopReason stop = signals.stopRequest();
    if (stop != null) {
      rollout.stop(stop);
    }
    Steering steering = signals.steering();
    if (steering != null) {
      rollout.steer(steering);
    }
    return store.inTurn(
        () -> {
          // Observe again if the wait for the lock was longer than other runs' writes are
          // remembered.
          Observation fresh =
              clock.now() - seen.now() < Timeouts.LATE_WRITE
                  ? seen
                  : new ClusterReader(cluster, clock).observe(seen.request());
          Actions actions = rollout.decide(fresh, loans.get(), clock.now());
          store.save(rollout.record(), rollout.loans(clock.now()));
          Actions.Answers answers = act(actions, fresh);
          rollout.apply(answers);
          if (!actions.changes().isEmpty()) {
            store.save(rollout.record(), rollout.loans(clock.now()));
          }
          return new Step(actions.pause(), answers.silent().isEmpty() ? actions.result() : null);
        });
  }

  /**
   * Sends one step's actions to the cluster: setting changes, then cancels, then new moves. Before
   * replicas are dropped, the brokers that keep the data are contacted directly. If one does not
   * answer, nothing more is sent, because after that wait the observation is too old to act on.
   */
  private Actions.Answers act(Actions actions, Observation seen) {
    Map<SettingKey, Failure> unconfirmed =
        actions.changes().isEmpty() ? Map.of() : cluster.alter(actions.changes());
    Set<Integer> silent = new HashSet<>();
    Predicate<Set<Integer>> allAnswer =
        brokers ->
            silent.isEmpty()
                && (brokers.isEmpty() || !silent.addAll(cluster.unresponsive(brokers)));
    Set<PartitionId> cancels =
        allAnswer.test(actions.finalHolders())
                && allAnswer.test(actions.survivorsOf(actions.cancels()))
            ? actions.cancels()
            : Set.of();
    Map<PartitionId, Failure> failures =
        new HashMap<>(cancels.isEmpty() ? Map.of() : cluster.cancel(cancels));
    // The throttle must be in force before the copy starts.
    boolean mayStart =
        unconfirmed.isEmpty() && allAnswer.test(actions.survivorsOf(actions.starts().keySet()));
    Map<PartitionId, Replicas> starts = new LinkedHashMap<>(mayStart ? actions.starts() : Map.of());
    Map<ReplicaId, Failure> refused =
        mayStart && !actions.logDirs().isEmpty()
            ? cluster.chooseLogDirs(actions.logDirs())
            : Map.of();
    refused.keySet().forEach(id -> starts.remove(id.partition()));
    Set<PartitionId> keepingFactor = new HashSet<>(starts.keySet());
    keepingFactor.removeIf(
        id ->
            requireNonNull(seen.partition(id)).replicas().size()
                != requireNonNull(starts.get(id)).size());
    if (!starts.isEmpty()) {
      failures.putAll(cluster.reassign(starts, keepingFactor));
    }
    return new Actions.Answers(
        unconfirmed, silent, refused, cancels, starts.keySet(), failures, clock.now());
  }
}
