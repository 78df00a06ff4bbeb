package kafkarf.app;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import kafkarf.message.InputException;
import kafkarf.model.Plan;
import kafkarf.model.Reassignment;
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
import kafkarf.rollout.status.Assessment;
import kafkarf.run.Signals;
import org.jspecify.annotations.Nullable;

/**
 * Pauses a plan's run or changes its limits: through its runner, or in the place of one that has
 * died.
 */
public record Adjusting(Steering steering) implements Session.Job {
  /** How long a runner has for bringing a new rate into force. */
  private static final long IN_FORCE_WITHIN = 15_000;

  private static final long POLL = 200;

  /**
   * What the records and the brokers show afterwards.
   *
   * @param inFlight how many of the plan's partitions are moving
   * @param otherRates the rates under which copies run that are not the throttle which was asked
   *     for
   */
  public record Effect(
      Limits limits, int inFlight, List<SettingKey> otherRates, boolean cancelled) {}

  @Override
  public ChangeRequest request(Records records) {
    return ChangeRequest.toTheEnd(
        Direction.toward(records.goal().latest()), steering::over, Set.of(), Timeouts.BRIEF);
  }

  private static InputException noRun(PlanStore store) {
    return new InputException(
        "no run of " + store.name() + " is recorded here, so there is none to adjust or pause.",
        "If it runs elsewhere, do this there, or with its --state-dir. Or pass the limits to"
            + " execute, which also takes over copies that another tool has started.");
  }

  @Override
  public void require(Session session, Records records) {
    if (session.store.savedPlan() == null || records.run() == null) {
      throw noRun(session.store);
    }
  }

  /** Only a lower throttle can newly be too low for the writes. */
  @Override
  public boolean measuresWrites(RunOptions options, Records last) {
    return options.limits().throttled()
        && (!last.limits().throttled() || options.limits().throttle() < last.limits().throttle());
  }

  @Override
  public Preview preview(Session session, Plan plan, Preflight run, Assessment now) {
    if (now.records().goal().wasRolledBack() && !run.cancels().isEmpty()) {
      throw noRun(session.store);
    }
    return new Preview(
        plan,
        run,
        now,
        session.hasOtherRunner(),
        true,
        new Preview.Steer(steering, now.records().limits()));
  }

  @Override
  public @Nullable Outcome whenRunning(Session session, Preview approved) {
    return session.control.steer(steering) ? verify(session, approved, null) : null;
  }

  /**
   * A run that starts nothing. A pause waits for the copies; an adjustment ends once the settings
   * are right.
   */
  @Override
  public Outcome run(Session session, Preview approved, Preview now) {
    Deque<Steering> once = new ArrayDeque<>(List.of(steering));
    Signals signals =
        new Signals() {
          @Override
          public @Nullable StopReason stopRequest() {
            return steering.pause() ? session.control.stopRequest() : StopReason.ADJUSTED;
          }

          @Override
          public @Nullable Steering steering() {
            return once.isEmpty() ? session.control.steering() : once.poll();
          }
        };
    return verify(session, now, session.run(now, now.preflight().options().steering(), signals));
  }

  /** Goes by the record and the brokers, not by the runner's word. */
  private Outcome verify(Session session, Preview preview, @Nullable RunResult result) {
    for (long since = session.clock.now(); ; session.clock.sleep(POLL)) {
      Observation seen = session.reader.observe(Observation.Request.brief(preview.plan()));
      Records records = session.store.records().load();
      Collection<Reassignment> moving = seen.movesOf(preview.plan()).values();
      Limits limits = steering.over(records.limits());
      List<SettingKey> other =
          steering.throttle() == null ? List.of() : otherRates(moving, limits, records, seen);
      boolean inForce = limits.equals(records.limits()) && other.isEmpty();
      boolean overdue =
          session.clock.now() - since > (result == null ? IN_FORCE_WITHIN : Timeouts.SETTLE);
      if (steering.pause() || inForce || overdue) {
        StopReason why =
            steering.pause()
                ? whyNotPaused(result, moving.isEmpty() && records.borrowed().isEmpty())
                : whyNotAdjusted(result, inForce);
        return new Outcome(
            preview,
            why,
            result == null ? null : result.orShortBy(why),
            List.of(),
            new Effect(limits, moving.size(), other, records.goal().isCancelled()));
      }
    }
  }

  /** {@code own} is null if a runner has taken the request, and will see to the rest. */
  private static @Nullable StopReason whyNotPaused(@Nullable RunResult result, boolean atRest) {
    if (result == null || (atRest && result.outcome() != RunResult.Outcome.FAILED)) {
      return null;
    }
    return result.why() == null || result.why().name() == StopReason.Name.PAUSED
        ? StopReason.Name.STILL_MOVING.because(
            "copies of other topics of the plan are still in flight")
        : result.why();
  }

  private static @Nullable StopReason whyNotAdjusted(@Nullable RunResult result, boolean inForce) {
    if (result != null && result.outcome() == RunResult.Outcome.FAILED) {
      return result.why();
    }
    return inForce
        ? null
        : StopReason.Name.LIMITS_NOT_IN_FORCE.because("the new limits are not in force");
  }

  private static List<SettingKey> otherRates(
      Collection<Reassignment> moving, Limits limits, Records records, Observation seen) {
    Set<SettingKey> borrowed = records.borrowed().keySet();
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
}
