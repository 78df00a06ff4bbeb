package kafkarf.app;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import kafkarf.message.ExplainedException;
import kafkarf.message.InputException;
import kafkarf.message.Words;
import kafkarf.model.Move;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.plan.Proposal;
import kafkarf.plan.guard.RefusedException;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.state.Failure;
import kafkarf.rollout.status.Assessment;
import kafkarf.rollout.status.PartitionStatus;
import kafkarf.run.PermissionCheck;
import org.jspecify.annotations.Nullable;

/**
 * Executes, rolls back or cancels a plan.
 *
 * @param planned the plan, if it was made just now to be applied
 */
public record Changing(ChangeRequest request, boolean electLeaders, @Nullable Proposal planned)
    implements Session.Job {
  /** An election stalls the partition's producers for a moment, so only a few happen at once. */
  private static final int ELECTION_BATCH = 50;

  private static final long ELECTION_PAUSE = 500;

  public Changing(ChangeRequest request, boolean electLeaders) {
    this(request, electLeaders, null);
  }

  @Override
  public ChangeRequest request(Records records) {
    return request;
  }

  /** A rollback or a cancel stops the runner, and takes its place. */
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
    boolean elects = electLeaders && plan.moves().stream().anyMatch(Move::changesPreferredLeader);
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

  /** Only an execute is refused as a whole. The others hold back the partitions concerned. */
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
    session.operator.note("Stopping the kafka-rf that is running this plan...");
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
    List<PartitionId> unelected =
        result.lastCheck() == null ? List.of() : result.lastCheck().unelected();
    return Outcome.of(now, result, electLeaders ? elect(session, unelected) : unelected);
  }

  /** Returns the partitions whose preferred leader still does not lead. */
  private static List<PartitionId> elect(Session session, List<PartitionId> partitions) {
    if (partitions.size() > ELECTION_BATCH) {
      session.operator.note(
          "Electing the preferred leader of %s, %s at a time..."
              .formatted(Words.count(partitions.size(), "partition"), ELECTION_BATCH));
    }
    SortedMap<PartitionId, Failure> failures = new TreeMap<>();
    int asked = 0;
    while (asked < partitions.size() && session.control.stopRequest() == null) {
      session.clock.sleep(asked == 0 ? 0 : ELECTION_PAUSE);
      int end = Math.min(partitions.size(), asked + ELECTION_BATCH);
      failures.putAll(session.cluster.electPreferredLeaders(partitions.subList(asked, end)));
      asked = end;
    }
    if (failures.size() < asked) {
      session.operator.note(
          "Elected the preferred leader of "
              + Words.count(asked - failures.size(), "partition")
              + ".");
    }
    if (!failures.isEmpty()) {
      session.operator.warn(
          "No election for "
              + Words.some(failures.keySet())
              + ": "
              + failures.values().iterator().next().message());
    }
    return Stream.concat(failures.keySet().stream(), partitions.stream().skip(asked)).toList();
  }
}
