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
import kafkarf.model.Timeouts;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.Steering;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.status.Assessment;
import kafkarf.run.Signals;
import org.jspecify.annotations.Nullable;

/**
 * The job of pause and adjust: pauses a plan's run, or changes its limits. If a process is running
 * the plan, the request is handed to that process. If none is, this command makes the change
 * itself.
 */
public record Adjusting(Steering steering) implements Session.Job {
  /** How many milliseconds the process that runs the plan gets to bring new limits into force. */
  private static final long IN_FORCE_WITHIN = 15_000;

  private static final long POLL = 200;

  /**
   * What a pause or an adjustment has achieved, as read back from the records and the brokers.
   *
   * @param inFlight how many of the plan's partitions are moving
   * @param otherRates the brokers' throttle rates that apply to the plan's copies, and that are not
   *     as was asked
   * @param cancelled whether the plan's run is recorded as cancelled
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

  /**
   * Measures the producers' write rates only if the throttle is being lowered or turned on. No
   * other adjustment can make the throttle too low for the writes.
   */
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
   * Pauses or adjusts when no other process is running the plan, by making a run that starts no
   * moves. For a pause, that run waits for the copies in flight. For an adjustment, it ends once
   * the settings are right.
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

  /**
   * Checks in the stored records and on the brokers that a pause or a change of limits has taken
   * effect, without relying on the word of the process that runs the plan. New limits get some
   * seconds to show.
   *
   * @param result this command's own run; null if the request was handed to another process
   */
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

  /**
   * Why pausing the plan's run did not succeed, or null if it did.
   *
   * @param result this command's own run; null if another process has taken the request, and will
   *     complete the pause
   */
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

  /**
   * Finds the throttle rates that an adjustment has not changed yet: the rates, on the live brokers
   * of the copies in flight, that differ from the throttle in {@code limits}. With the throttle
   * off, these are the rates that have yet to be put back.
   */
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
