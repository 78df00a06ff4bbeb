package kafkarf.app;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import kafkarf.message.InputException;
import kafkarf.model.Partition;
import kafkarf.model.Plan;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.Steering;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.state.Timeouts;
import kafkarf.rollout.status.LeftoverSettings;
import kafkarf.run.Clock;
import kafkarf.run.Cluster;
import kafkarf.run.ClusterReader;
import kafkarf.run.RunControl;
import kafkarf.run.Runner;
import kafkarf.run.Signals;
import org.jspecify.annotations.Nullable;

/**
 * Pauses a plan's run or changes its limits: through its runner, or in the place of one that has
 * died.
 */
public record Adjusting(
    PlanStore store,
    RunControl control,
    Supplier<Cluster> connect,
    Clock clock,
    Operator operator) {
  /** How long a runner has for bringing a new rate into force. */
  private static final long IN_FORCE_WITHIN = 15_000;

  private static final long POLL = 200;

  /**
   * What came of a request.
   *
   * @param ownRun the run that this process made; null if another runner took the request
   * @param inFlight how many of the plan's partitions are moving
   * @param otherRates the rates under which copies run that are not the throttle which was asked
   *     for
   */
  public record Outcome(
      Limits limits,
      Changing.@Nullable Outcome ownRun,
      int inFlight,
      List<SettingKey> otherRates,
      boolean achieved) {}

  /** Null if the operator did not approve, and nothing was changed. */
  public @Nullable Outcome run(Steering steering) {
    Plan plan = store.savedPlan();
    if (plan == null) {
      throw nothingToSteer(store.name());
    }
    try (Cluster cluster = Attached.to(connect, store)) {
      Records records = store.records().load();
      if (records.run() == null) {
        throw nothingToSteer(store.name());
      }
      RunOptions options =
          RunOptions.toTheEnd(
              Direction.of(records.run()),
              steering.over(records.limits()),
              Set.of(),
              Timeouts.BRIEF);
      Runner runner = new Runner(cluster, clock, plan, options);
      // Only a lower throttle can newly be too low for the writes.
      Limits before = records.limits();
      boolean lower =
          options.limits().throttled()
              && (!before.throttled() || options.limits().throttle() < before.throttle());
      Preflight preflight = runner.preview(records, lower);
      LeftoverSettings leftovers =
          LeftoverSettings.of(plan, store.records().load(), preflight.seen());
      if (!operator.approve(
          new Operator.SteeringPreview(steering, before, preflight, control.isHeld()))) {
        return null;
      }
      Changing.Outcome own = null;
      if (control.acquire() || !control.steer(steering)) {
        RunResult result =
            runner.run(store.records(), inPlaceOfRunner(steering), preflight.traffic(), operator);
        own = Changing.Outcome.of(options, result, List.of(), leftovers, store.records());
      }
      return verify(plan, steering, own, new ClusterReader(cluster, clock));
    }
  }

  /**
   * A run that starts nothing. A pause waits for the copies; an adjustment ends once the settings
   * are right.
   */
  private Signals inPlaceOfRunner(Steering steering) {
    Deque<Steering> once = new ArrayDeque<>(List.of(steering));
    return new Signals() {
      @Override
      public @Nullable StopReason stopRequest() {
        return steering.pause() ? control.stopRequest() : StopReason.ADJUSTED;
      }

      @Override
      public @Nullable Steering steering() {
        return once.isEmpty() ? control.steering() : once.poll();
      }
    };
  }

  /** Goes by the record and the brokers, not by the runner's word. */
  private Outcome verify(
      Plan plan, Steering steering, Changing.@Nullable Outcome own, ClusterReader reader) {
    Observation.Request request = Observation.Request.brief(plan);
    for (long since = clock.now(); ; clock.sleep(POLL)) {
      Records records = store.records().load();
      Observation seen = reader.observe(request);
      Limits limits = steering.over(records.limits());
      List<Partition> moving =
          plan.moves().stream()
              .map(move -> seen.partition(move.id()))
              .filter(p -> p != null && p.moving())
              .toList();
      if (steering.pause()) {
        boolean rests =
            own == null || (own.result().progress().moving() == 0 && records.owed().isEmpty());
        return new Outcome(limits, own, moving.size(), List.of(), rests);
      }
      List<SettingKey> other =
          steering.throttle() == null ? List.of() : otherRates(moving, limits, records, seen);
      boolean achieved = limits.equals(records.limits()) && other.isEmpty();
      if (achieved || clock.now() - since > (own == null ? IN_FORCE_WITHIN : Timeouts.SETTLE)) {
        return new Outcome(limits, own, moving.size(), other, achieved);
      }
    }
  }

  private static List<SettingKey> otherRates(
      List<Partition> moving, Limits limits, Records records, Observation seen) {
    Set<SettingKey> borrowed = records.owed().keySet();
    return moving.stream()
        .filter(p -> !p.adding().isEmpty())
        .flatMap(p -> p.replicas().filter(seen.brokers()::isUp).toList().stream())
        .distinct()
        .flatMap(broker -> Setting.RATES.stream().map(rate -> SettingKey.of(rate, broker)))
        .filter(
            key ->
                limits.throttled()
                    ? !Long.toString(limits.throttle()).equals(seen.setting(key).own())
                    : borrowed.contains(key))
        .sorted()
        .toList();
  }

  static InputException nothingToSteer(String file) {
    return new InputException(
        "kafka-rf has never run " + file + ", so there is no run to adjust or pause.",
        "Pass the limits to execute, which also takes over copies that another tool has started.");
  }
}
