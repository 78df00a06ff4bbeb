package kafkarf.app;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import kafkarf.message.ExplainedException;
import kafkarf.message.InputException;
import kafkarf.model.Brokers;
import kafkarf.model.Move;
import kafkarf.model.Plan;
import kafkarf.model.Topic;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Proposal;
import kafkarf.plan.WrongLeader;
import kafkarf.plan.guard.RefusedException;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.status.Assessment;
import kafkarf.rollout.status.PartitionStatus;
import kafkarf.run.PermissionCheck;
import org.jspecify.annotations.Nullable;

/**
 * Executes, rolls back or cancels a plan.
 *
 * @param planned the plan, if it was made just now to be applied
 */
public record Changing(ChangeRequest request, @Nullable Proposal planned) implements Session.Job {
  public Changing(ChangeRequest request) {
    this(request, null);
  }

  @Override
  public ChangeRequest request(Records records) {
    return request;
  }

  /**
   * Refuses an execute while another process is running the plan, and a rollback if no plan is
   * saved. A rollback or a cancel is not refused for a running process: it stops that process, and
   * takes its place.
   */
  @Override
  public void require(Session session, Records records) {
    PlanStore store = session.store;
    if (request.direction().isForward()) {
      session.requireNoRunner();
    }
    if (request.direction().isBack() && store.savedPlan() == null) {
      PlanStore.Parent parent = store.parent();
      throw new InputException(
          "no run of " + store.name() + " is recorded here, so the original lists are unknown.",
          parent != null
              ? "Pass the folder " + parent.folder() + " to rollback, not a file in it."
              : "To abort what is still in flight, use cancel. If you saved a rollback file, pass"
                  + " that to execute.");
    }
  }

  @Override
  public Preview preview(Session session, Plan plan, Preflight run, Assessment now) {
    refuseIfGuarded(run);
    if (!run.changesAnything()) {
      run.baseline().requireFound(run.seen());
    }
    PermissionCheck.require(session.cluster, run);
    run.refused(PermissionCheck.keptUnclean(session.cluster, run.uncleanOff()));
    refuseIfGuarded(run);
    run.refusedNotes(
        PermissionCheck.withoutNote(
            session.cluster,
            run.needs().stream()
                .filter(move -> move.borrowsAny() && move.throttle() == Limits.NO_THROTTLE)
                .map(move -> move.id().topic())
                .collect(toSet())));
    boolean elects =
        elects(run)
            && (plan.moves().stream().anyMatch(Move::changesPreferredLeader)
                || !LeaderGoal.missedBy(now, session.store.request()).isEmpty());
    boolean running = session.hasOtherRunner();
    boolean changes =
        elects
            || running
            || run.changesAnything()
            || !run.seen().stillBorrowed(now.records().borrowed()).isEmpty();
    boolean drifted =
        request.direction().isBack() && !now.in(PartitionStatus.State.DRIFTED).isEmpty();
    List<String> later =
        drifted ? List.copyOf(StatusChecking.superseded(session.store, now).keySet()) : List.of();
    return new Preview(plan, run, now, running, changes, new Preview.Moves(elects, planned, later));
  }

  /**
   * Refuses an execute that violates a guard which applies to the whole run, unless the guard is
   * lifted. A rollback or a cancel is never refused here: only the partitions concerned are
   * blocked.
   */
  private void refuseIfGuarded(Preflight run) {
    if (request.direction().isForward()) {
      RefusedException.unlessLifted(
          run.violations().stream().filter(v -> v.guard().refusesWholeRun()).toList(),
          request.allowed());
    }
  }

  @Override
  public @Nullable Outcome whenRunning(Session session, Preview approved) {
    if (request.direction().isForward()) {
      return Session.Job.super.whenRunning(session, approved);
    }
    session.operator.tell("Stopping the kafka-rf that is running this plan...");
    if (!session.control.takeOver(request.direction().goal())) {
      throw new ExplainedException(
          "the kafka-rf that is running " + session.store.name() + " has not stopped.",
          "End that process; kill -9 is safe. Then run this again.");
    }
    return null;
  }

  @Override
  public Outcome run(Session session, Preview approved, Preview now) {
    RunResult result = session.run(now).orShortBy(now.leftOut());
    Assessment last = result.lastCheck();
    if (last == null) {
      return Outcome.of(now, result, List.of());
    }
    return elect(session, now, result, last).with(emptied(session, last));
  }

  private static Outcome.Emptied emptied(Session session, Assessment last) {
    PlanRequest asked = session.store.request();
    Set<Integer> empty =
        new TreeSet<>(
            asked != null && last.direction().isForward()
                ? asked.rules().replacedBrokers()
                : Set.of());
    Brokers brokers = last.seen().brokers();
    empty.retainAll(brokers.ids(broker -> broker.up() && !broker.cordoned()));
    if (empty.isEmpty() || !last.hasArrived()) {
      return Outcome.Emptied.NONE;
    }
    for (Topic topic : session.cluster.topics(session.cluster.topicNames()).values()) {
      // For the plan's topics, use the run's last check: this new read may be staler.
      topic.partitions().stream()
          .map(p -> requireNonNullElse(last.seen().partition(topic.idOf(p)), p))
          .forEach(p -> empty.removeIf(p.replicas()::contains));
    }
    return new Outcome.Emptied(List.copyOf(empty), session.cluster.defaults().cordons());
  }

  private static Outcome elect(Session session, Preview now, RunResult result, Assessment last) {
    if (!elects(now.preflight())) {
      return Outcome.of(now, result, LeaderGoal.missedBy(last, null));
    }
    List<WrongLeader> wrong =
        new Elections(
                session.cluster,
                session.clock,
                () -> session.control.stopRequest() != null,
                session.operator::tell)
            .run(LeaderGoal.of(last, session.store.request(), session.cluster::topicNames));
    StopReason why = requireNonNullElse(session.control.stopRequest(), StopReason.WRONG_LEADERS);
    return Outcome.of(now, result.orShortBy(wrong.isEmpty() ? null : why), wrong);
  }

  private static boolean elects(Preflight run) {
    return run.options().limits().elects() && run.options().direction().submitsMoves();
  }
}
