package kafkarf.rollout;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;
import kafkarf.message.Words;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.ReplicaId;
import kafkarf.model.Replicas;
import kafkarf.model.SettingChange;
import kafkarf.model.SettingKey;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.records.PlanGoal;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.RunRecord;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.settings.BorrowedSettings;
import kafkarf.rollout.settings.ElrCleanup;
import kafkarf.rollout.settings.LastingMinIsrs;
import kafkarf.rollout.settings.MinIsrGate;
import kafkarf.rollout.settings.OtherPlans;
import kafkarf.rollout.settings.RequiredSettings;
import kafkarf.rollout.settings.Throttles;
import kafkarf.rollout.settings.UncleanElections;
import kafkarf.rollout.state.Baseline;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Events;
import kafkarf.rollout.state.Failure;
import kafkarf.rollout.state.Notes;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.RunState;
import kafkarf.rollout.state.Steering;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.status.Assessment;
import kafkarf.rollout.status.Progress;
import kafkarf.rollout.status.ProgressMeter;
import kafkarf.rollout.traffic.ThrottleBudget;
import kafkarf.rollout.traffic.TrafficMeter;
import org.jspecify.annotations.Nullable;

/**
 * Makes the decisions for one run of a plan (an execute, a rollback, a cancel or a cleanup), with
 * no I/O. The caller observes what {@link #request} names, carries out what {@link #decide}
 * returns, and hands the answers to {@link #apply}. Every decision follows from observations, so
 * resuming is the same as starting.
 */
public final class Rollout {
  private final Plan whole;
  private final RunOptions options;
  private final Records start;
  private final TrafficMeter traffic;
  private final Events events = new Events();
  private final PollSchedule polls = new PollSchedule();
  private final FailedRequests failures = new FailedRequests();
  private final BorrowedSettings borrowed = new BorrowedSettings(events);
  private final Throttles throttles = new Throttles(borrowed);
  private final Baseline baseline;
  private final StopPolicy policy;
  private final ThrottleBudget budget;
  private final RunState runState;
  private final CopyDisks disks;
  private final OtherPlans others;
  private final MinIsrGate gate;
  private final LastingMinIsrs minIsrs;
  private final ElrCleanup elrCleanup;
  private final PartitionReview.Reviewer reviewer;
  private final Admission admission;
  private final Borrowing borrowing;
  private final ProgressMeter meter;
  private final RunEnding ending;
  private final boolean beganAfresh;

  private PlanGoal goal;

  private Phase phase;
  private LastStep last;

  /** Brokers that did not answer when last asked. Every observation asks them again. */
  private Set<Integer> suspects = Set.of();

  /**
   * What a run saw and decided in its previous cycle of observing and acting. It is kept to
   * interpret the cluster's answers, and for the next cycle.
   *
   * @param resubmitted the partitions whose replica lists were submitted again, to clear an ELR
   * @param survivors the in-sync replicas that each start or cancel keeps, if it drops any
   * @param settled whether the step had nothing to do, and saw every setting as the run has written
   *     it
   */
  private record LastStep(
      Observation seen,
      Surroundings around,
      Map<SettingKey, String> loweredRates,
      Set<PartitionId> resubmitted,
      Map<PartitionId, Replicas> survivors,
      boolean settled) {}

  /**
   * Prepares a run from the stored records and a first observation.
   *
   * @param first an observation of the plan and the whole cluster. Pass it to the first call of
   *     {@link #decide} too.
   */
  public Rollout(
      Plan whole,
      Records recorded,
      RunOptions options,
      TrafficMeter traffic,
      Observation first,
      Refusals refusals) {
    this.whole = whole;
    this.options = options;
    this.traffic = traffic;
    Records records = Notes.addedTo(recorded, whole, first);
    start = recorded;
    Direction direction = options.direction();
    Plan plan = direction.scope(whole, records);
    Assessment found = Assessment.of(whole, records, options, first);
    goal = GoalSteps.atStart(whole, found);
    beganAfresh = found.isAllAhead();

    baseline = new Baseline(whole, records, first, direction.isForward());
    policy = new StopPolicy(options, first.now());
    budget = new ThrottleBudget(traffic, options);
    runState = new RunState(plan, options.limits(), budget, events);
    disks = new CopyDisks(options, plan, runState, events);
    others =
        new OtherPlans(
            recorded,
            plan,
            takesNotesOf(whole, first, refusals),
            id -> direction.submitsMoves() && runState.find(id) != null,
            borrowed,
            events);
    gate = new MinIsrGate(events, first.now());
    minIsrs = new LastingMinIsrs(plan, direction, baseline, runState, borrowed, gate);
    elrCleanup = new ElrCleanup(plan, baseline, events, first.now());
    reviewer = new PartitionReview.Reviewer(options, runState, baseline, budget, borrowed, policy);
    admission = new Admission(options, runState, budget, polls, policy, events);
    UncleanElections unclean =
        new UncleanElections(borrowed, baseline, goal, options, refusals.unclean());
    borrowing =
        new Borrowing(
            options,
            runState,
            baseline,
            new RequiredSettings(
                borrowed, others, baseline, throttles, unclean, gate, refusals.lists()),
            unclean,
            minIsrs,
            !records.needs().keys().isEmpty() || !records.needs().moves().isEmpty());
    // A cancel has no target of its own, so its progress shows how far the plan itself has come.
    Assessment shown = direction.equals(Direction.HALT) ? found.ofWhole(whole, goal) : found;
    meter = new ProgressMeter(shown, runState, baseline, budget);
    ending = new RunEnding(options, runState, minIsrs, borrowed, others, budget, found.leftovers());
    if (options.newThrottle()) {
      throttles.giveAnew();
    }
    reviewer.classifyAll(first);
    phase = policy.first();
    Neighbours neighbours = Neighbours.atStart(first, records, id -> runState.find(id) != null);
    last =
        new LastStep(first, Surroundings.atStart(neighbours), Map.of(), Set.of(), Map.of(), false);
  }

  /**
   * The topics whose notes of borrowed settings this run takes over, putting back what they record:
   * the plan's own topics, and any other topic that has a note, has no move in flight, and can be
   * changed.
   */
  private static Set<String> takesNotesOf(Plan plan, Observation first, Refusals refusals) {
    Set<String> topics = new HashSet<>(Notes.in(first, Loans.EMPTY).byTopic().keySet());
    topics.removeAll(first.movingTopics());
    topics.removeAll(refusals.lists());
    topics.addAll(plan.watchedTopics());
    return topics;
  }

  /**
   * Says what to observe next: the active partitions and the borrowed settings, and at intervals
   * the log sizes or the whole cluster.
   */
  public Observation.Request request(long now) {
    boolean lastCheck = phase.isCheckDue(now, last.settled());
    Set<String> topics = new HashSet<>(lastCheck ? whole.watchedTopics() : Set.of());
    Set<Integer> brokers = new HashSet<>(lastCheck ? whole.brokers() : Set.of());
    boolean sizes = phase.isBusy() && polls.sizesDue(now);
    if (sizes) {
      topics.addAll(runState.copyingTopics());
      topics.addAll(traffic.sharingTopics());
    }
    for (PartitionRun run : runState.active()) {
      topics.add(run.id().topic());
      if (run.copies() && runState.limits().throttled()) {
        run.from().plus(run.to()).addTo(brokers);
      }
    }
    Set<SettingKey> keys = new HashSet<>(borrowed.owned().keySet());
    if (borrowing.keepsRates(phase)) {
      Set<SettingKey> standing = borrowed.standingRates().keySet();
      keys.removeIf(key -> key.setting().isRate() && !standing.contains(key));
    }
    boolean everything =
        phase.isBusy()
            && polls.wholeClusterDue(now, !last.around().neighbours().fallen().isEmpty());
    return new Observation.Request(
            topics, brokers, suspects, everything || borrowing.settings().needWholeLook(now), sizes)
        .and(keys);
  }

  /**
   * Decides the actions of one step from an observation. Each part of the step needs the value that
   * the part before returns, which fixes their order.
   *
   * @param loans the cluster's record of borrowed settings, as other runs have left it by {@code
   *     now}
   */
  public Actions decide(Observation seen, Loans loans, long now) {
    BorrowedSettings known = others.takeIn(loans, seen, now);
    Violation wrongCluster = baseline.wrongCluster(seen);
    if (wrongCluster != null) {
      RunResult lost = abandon(StopReason.failure(wrongCluster.toString()));
      return new Actions(List.of(), Set.of(), Map.of(), Map.of(), Map.of(), 0, lost, Set.of());
    }
    Look look = look(seen, known);
    PartitionReview review = reviewer.review(look);
    Admission.Turn turn = admission.choose(look, review);
    Borrowing.Borrowed ready = borrowing.borrowFor(look, turn);
    return conclude(look, review, turn, ready, now);
  }

  /**
   * Works out the facts about the whole run that an observation gives, such as disk room, min ISRs
   * and other people's moves, before any single partition is judged. Passing the same observation
   * twice changes nothing.
   */
  private Look look(Observation seen, BorrowedSettings known) {
    Phase timed = policy.atTime(phase, seen.now());
    Surroundings around = last.around().after(seen, runState, known::isBorrowed);
    Set<PartitionId> surplus = budget.observe(seen, runState, known, otherRates(seen, around));
    boolean isLastCheck =
        timed.isCheckDue(seen.now(), last.settled())
            && seen.request().topics().containsAll(whole.watchedTopics())
            && seen.request().brokers().containsAll(whole.brokers());
    return new Look(
        seen,
        timed,
        isLastCheck,
        around,
        disks.measure(seen, around.logs()),
        minIsrs.observe(seen),
        timed.submits() ? surplus : Set.of());
  }

  /**
   * The brokers' rates that apply in place of this run's throttle, or would once a copy needed
   * them. Another plan or somebody else has set them.
   */
  private Map<SettingKey, String> otherRates(Observation seen, Surroundings around) {
    Map<SettingKey, String> rates = new HashMap<>(last.loweredRates());
    rates.putAll(throttles.overriddenRates(seen));
    rates.putAll(runState.limits().throttled() ? around.ratesOfOthers() : Map.of());
    return rates;
  }

  private Actions conclude(
      Look look, PartitionReview review, Admission.Turn turn, Borrowing.Borrowed ready, long now) {
    Observation seen = look.seen();
    long millisOfWork =
        turn.dropsAny() || ready.awaitsSettings() ? 0 : runState.scheduler().millisOfWork();
    boolean admitted = admission.admit(ready.phase(), seen.now());
    meter.observe(seen, look.around().logs(), review.all(), look.isLastCheck());
    Map<PartitionId, Replicas> targets = new LinkedHashMap<>();
    ready.starts().forEach(run -> targets.put(run.id(), run.to()));
    Map<ReplicaId, String> logDirs = disks.directories(targets.keySet());
    ElrCleanup.Resubmissions again =
        ready.phase().isAborted()
            ? ElrCleanup.Resubmissions.NONE
            : elrCleanup.resubmissions(seen, targets.keySet(), look.isLastCheck());
    targets.putAll(again.lists());
    List<SettingChange> changes = borrowed.proposed();
    boolean moved =
        !ready.starts().isEmpty() || !turn.cancels().isEmpty() || review.any(NextAction.LANDED);
    boolean acted = moved || !changes.isEmpty() || !targets.isEmpty();
    last =
        new LastStep(
            seen,
            look.around(),
            ready.loweredRates(),
            again.lists().keySet(),
            survivors(ready.starts(), turn.cancels(), seen),
            !acted && borrowed.isUpToDate(seen));
    StepFacts step =
        new StepFacts(
            seen.now(),
            look.isLastCheck(),
            acted,
            moved || admitted || review.any(NextAction.SEEMS_UNDONE) || review.any(NextAction.BUSY),
            ready.awaitsLateWrite() || look.minIsrs().awaitLateWrite(),
            StepFacts.Partitions.of(runState),
            StepFacts.Settings.of(borrowed, others, seen),
            new StepFacts.MinIsrs(minIsrs.mayProceed(), again.pending()));
    enter(policy.afterStep(ready.phase(), step));
    RunResult result = policy.isOver(phase, step) ? end(seen, now) : null;
    long pause =
        polls.nextPause(step.acted() || (admitted && !ready.awaitsSettings()), millisOfWork);
    return new Actions(
        changes,
        turn.cancels(),
        targets,
        logDirs,
        last.survivors(),
        pause,
        result,
        ending.holders(result, seen));
  }

  private Map<PartitionId, Replicas> survivors(
      List<PartitionRun> starts, Set<PartitionId> cancels, Observation seen) {
    Map<PartitionId, Replicas> kept = new HashMap<>();
    starts.stream().filter(PartitionRun::drops).forEach(run -> kept.put(run.id(), run.to()));
    cancels.forEach(id -> kept.put(id, runState.get(id).from()));
    kept.replaceAll((id, list) -> list.within(requireNonNull(seen.partition(id)).inSync()));
    return kept;
  }

  private void enter(Phase next) {
    String notice = policy.notice(phase, next, last.seen().now());
    if (notice != null) {
      events.add(Event.Kind.NOTICE, notice);
    }
    phase = next;
  }

  /**
   * Updates the run with the cluster's answers to the actions that {@link #decide} last returned.
   */
  public void apply(Actions.Answers answers) {
    long now = answers.at();
    Set<PartitionId> starts = new LinkedHashSet<>(answers.starts());
    starts.removeAll(last.resubmitted());
    List<StopReason> fatal = failures.count(borrowed.proposed(), starts, answers);
    polls.stepEnded(last.seen(), now);
    suspects =
        Stream.concat(last.seen().unresponsive().stream(), answers.silent().stream())
            .collect(toSet());
    borrowed.answered(answers.settings(), now);
    elrCleanup.moved(answers.cancels(), now);
    elrCleanup.moved(answers.starts(), now);
    last.survivors().forEach((id, kept) -> gate.dropped(id, kept.size(), now));
    answeredMoves(starts, answers);
    enter(policy.answered(phase, now));
    fatal.forEach(this::stop);
  }

  private void answeredMoves(Set<PartitionId> starts, Actions.Answers answers) {
    Set<PartitionId> refused = new HashSet<>();
    for (var each : answers.logDirs().entrySet()) {
      ReplicaId replica = each.getKey();
      if (refused.add(replica.partition())) {
        String who = "broker " + replica.broker() + ", asked for a log directory,";
        runState.get(replica.partition()).moveRejected(who, each.getValue().message());
      }
    }
    for (PartitionId id : answers.cancels()) {
      runState.get(id).cancelSubmitted(!answers.moves().containsKey(id), answers.at());
    }
    for (PartitionId id : starts) {
      Failure failure = answers.moves().get(id);
      if (failure == null || failure.kind() == Failure.Kind.UNKNOWN) {
        runState.get(id).moveSubmitted(failure == null);
      } else {
        runState.get(id).moveRejected("the controller", failure.message());
      }
    }
  }

  /** Applies an operator's request to pause the run, or to go on with other limits. */
  public void steer(Steering steering) {
    if (steering.pause()) {
      enter(policy.paused(phase));
      return;
    }
    Limits limits = steering.over(runState.limits());
    runState.scheduler().adjust(limits);
    if (steering.throttle() != null) {
      throttles.giveAnew();
    }
    enter(policy.adjusted(phase, last.seen().now()));
    events.add(
        Event.Kind.NOTICE,
        "adjusted: throttle %s, at most %s at once and %s per broker, disks up to %s%%"
            .formatted(
                limits.throttled() ? Words.rate(limits.throttle()) : "none",
                Words.count(limits.maxPartitions(), "partition"),
                Words.number(limits.maxPerBroker()),
                limits.maxDiskPercent()));
  }

  /** Stops submitting and ends the run within seconds. Copies in flight go on, throttled. */
  public void stop(StopReason why) {
    enter(policy.aborted(phase, why));
  }

  /** Ends the run at once, touching nothing more. */
  public RunResult abandon(StopReason why) {
    stop(why);
    return ending.result(phase, progress(), null);
  }

  /**
   * Makes the result of a run that is over. Null if the last check of the plan may have read stale
   * data, and has to be made again.
   */
  private @Nullable RunResult end(Observation seen, long now) {
    if (phase.isAborted()) {
      return ending.result(phase, progress(), null);
    }
    Assessment lastCheck =
        Assessment.of(
            whole,
            start.with(record(), others.withNotesLeftAlone(runState.limits(), now)),
            options,
            seen);
    boolean inOrder = lastCheck.shortfalls().isEmpty() && borrowed.isUpToDate(seen);
    if (lastCheck.leftovers().mayBeStale()
        || !policy.stands(phase, seen.now(), inOrder, beganAfresh)) {
      return null;
    }
    goal = GoalSteps.atEnd(whole, lastCheck);

    return ending.result(phase, progress(), lastCheck);
  }

  /** The cluster's record of borrowed settings, as this run is to save it. */
  public Loans loans(long now) {
    return others.toSave(runState.limits(), now);
  }

  public RunRecord record() {

    return new RunRecord(
        goal,
        runState.limits(),
        baseline.clusterId(),
        baseline.learned(),
        RunRecord.copyOf(borrowed.owned(), baseline::covers),
        last.around().neighbours().toRecord(start, options, goal));
  }

  public SortedMap<SettingKey, SettingRecord> toPutBack() {
    return SettingRecord.toPutBack(borrowed.owned());
  }

  public List<Event> drainEvents() {
    return events.drain();
  }

  public Progress progress() {
    return meter.progress();
  }
}
