package kafkarf.app;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import kafkarf.message.InputException;
import kafkarf.message.Words;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.ReplicaId;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.Timeouts;
import kafkarf.model.Topic;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.RefusedException;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.records.PlanGoal;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.RunRecord;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.state.Baseline;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Notes;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.status.Assessment;
import kafkarf.rollout.status.IdleThrottles;
import kafkarf.rollout.status.LeftoverSettings;

/**
 * The job of cleanup: puts back the settings that dead runs have borrowed, and resets leftover
 * settings that no record accounts for.
 *
 * <p>The leftovers are first recorded as borrowed, so they go back as any borrowed setting does:
 * min ISR changes only at a safe moment, and the command is safe to kill.
 */
public record Cleaning(Reach reach, Set<Integer> goneForGood, Set<Guard> allowed)
    implements Session.Job {
  /** Which settings a cleanup resets, besides putting back the borrowed ones. */
  public enum Reach {
    /** Also reset the settings whose values differ from those that the plan found. */
    LEFTOVERS_OF_PLAN,
    /** Also clear the throttles, anywhere in the cluster, that no move uses. */
    IDLE_THROTTLES,
    NOTHING_MORE
  }

  public Cleaning(Set<Integer> goneForGood, Set<Guard> allowed) {
    this(Reach.LEFTOVERS_OF_PLAN, goneForGood, allowed);
  }

  @Override
  public ChangeRequest request(Records records) {
    return new ChangeRequest(
        Direction.CLEAN_UP,
        last -> last,
        allowed,
        RunOptions.Stop.NEVER,
        Timeouts.BRIEF,
        goneForGood);
  }

  @Override
  public void require(Session session, Records records) {
    session.requireNoRunner();
  }

  @Override
  public Preview preview(Session session, Plan plan, Preflight run, Assessment now) {
    Observation seen = run.seen();
    Loans loans = now.records().loans();
    requireAtRest(plan, seen);
    requireGone(seen);
    List<LeftoverSettings.Reset> resets = resets(now);
    List<SettingKey> writtenOff =
        loans.settings().keySet().stream()
            .filter(
                key ->
                    key.setting().isRate()
                        && (goneForGood.contains(key.broker()) || seen.isUnregistered(key)))
            .sorted()
            .toList();
    List<SettingKey> changed =
        new ArrayList<>(seen.stillBorrowed(now.records().borrowed()).keySet());
    resets.forEach(reset -> changed.add(reset.key()));
    requireCopiesInSync(changed, plan, run, now.records());
    if (resets.isEmpty()) {
      run.baseline().requireFound(seen);
    }
    List<SettingKey> inUse =
        now.leftovers().inUse().stream().map(LeftoverSettings.Reset::key).toList();
    return new Preview(
        plan,
        run,
        now,
        false,
        !changed.isEmpty() || !writtenOff.isEmpty(),
        new Preview.Cleanup(
            resets,
            writtenOff,
            inUse,
            reach == Reach.IDLE_THROTTLES ? unattended(loans, seen) : Set.of()));
  }

  private List<LeftoverSettings.Reset> resets(Assessment now) {
    return switch (reach) {
      case LEFTOVERS_OF_PLAN -> now.leftovers().unaccepted(allowed);
      case IDLE_THROTTLES ->
          IdleThrottles.in(now.seen(), now.records().loans()).stream()
              .filter(
                  reset ->
                      !reset.key().setting().isRate() || !allowed.contains(Guard.CHANGED_RATES))
              .toList();
      case NOTHING_MORE -> List.of();
    };
  }

  /**
   * The topics with copies in flight that rely on a plan's temporary settings, such as throttles,
   * while no process known to this machine is running that plan.
   */
  private static Set<String> unattended(Loans loans, Observation seen) {
    return loans.plans().values().stream()
        .filter(plan -> !plan.running() || plan.path() == null)
        .flatMap(plan -> plan.moves().stream())
        .filter(seen.reassignments()::containsKey)
        .map(PartitionId::topic)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private void requireGone(Observation seen) {
    List<Integer> up = goneForGood.stream().filter(seen.brokers()::isUp).sorted().toList();
    if (!up.isEmpty()) {
      throw new InputException(
          "--forget-brokers is for brokers that are gone for good, and the cluster lists "
              + Words.brokers(up)
              + " as up.",
          "Leave it out: the settings of a broker that is up are put back.");
    }
  }

  private static void requireAtRest(Plan plan, Observation seen) {
    List<Violation> moving = new ArrayList<>();
    seen.movesOf(plan)
        .forEach(
            (id, move) ->
                moving.add(
                    new Violation(
                        Guard.MID_MOVE, id, Violation.inFlight(move.source(), move.target()))));
    RefusedException.unlessLifted(moving, Set.of());
  }

  /**
   * Refuses to turn unclean elections back on for a topic while a replica that the plan has added
   * is out of sync, because such a replica could be elected. The guard can be lifted.
   */
  private void requireCopiesInSync(
      List<SettingKey> changed, Plan plan, Preflight run, Records records) {
    PlanGoal goal = Direction.goalAsSeen(plan, records, run.seen());
    List<Violation> lagging = new ArrayList<>();
    for (SettingKey key : changed) {
      Topic topic = run.seen().topics().get(key.owner());
      if (key.setting() != Setting.UNCLEAN_ELECTION
          || topic == null
          || !plan.topics().containsKey(topic.name())) {
        continue;
      }
      for (ReplicaId copy :
          run.baseline().laggingCopies(topic, goal.goesBack(topic.name()), goneForGood)) {
        lagging.add(
            new Violation(
                Guard.UNCLEAN_ELECTION,
                copy.partition(),
                "has a new replica on broker "
                    + copy.broker()
                    + " that is out of sync, and could be elected if unclean.leader.election.enable"
                    + " were put back"));
      }
    }
    if (!lagging.isEmpty() && !allowed.contains(Guard.UNCLEAN_ELECTION)) {
      throw new RefusedException(
          lagging,
          Map.of(
              Guard.UNCLEAN_ELECTION,
              "Wait until it is in sync. If its broker is gone for good, name that with"
                  + " --forget-brokers."));
    }
  }

  /**
   * Runs the cleanup. A leftover setting is reset only if the operator approved that reset, and the
   * setting has not changed since.
   */
  @Override
  public Outcome run(Session session, Preview approved, Preview now) {
    Preview.Cleanup agreed = (Preview.Cleanup) approved.detail();
    Map<SettingKey, SettingRecord> adopted = new HashMap<>();
    ((Preview.Cleanup) now.detail())
        .resets().stream()
            .filter(agreed.resets()::contains)
            .forEach(reset -> adopted.put(reset.key(), reset.asRecord()));
    Baseline baseline = now.preflight().baseline();
    session.update(
        latest -> {
          // Copy the notes in the topics' configs into the records first. Otherwise the run would
          // read the written-off rates back from those notes.
          Loans noted =
              Notes.withoutLeftAlone(
                  Notes.addedTo(latest, now.plan(), now.preflight().seen()).loans());
          Loans loans =
              noted.including(latest.plan(), latest.needs(), adopted).without(agreed.writtenOff());
          RunRecord run =
              new RunRecord(
                  latest.goal(),
                  latest.limits(),
                  baseline.clusterId(),
                  baseline.learned(),
                  RunRecord.copyOf(loans.ownedBy(latest.plan()), baseline::covers),
                  latest.fallenNeighbours());
          return latest.with(run, loans);
        });
    RunResult result = session.run(now);
    return Outcome.of(
        now, result.othersBorrow() ? result.orShortBy(now.leftOut()) : result, List.of());
  }
}
