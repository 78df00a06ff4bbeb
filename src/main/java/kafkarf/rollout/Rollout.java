package kafkarf.rollout;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import kafkarf.message.Words;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.ReplicaId;
import kafkarf.model.Replicas;
import kafkarf.model.SettingChange;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.PartitionDecider.NextAction;
import kafkarf.rollout.records.ClusterRecord;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.PlanGoal;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.RunRecord;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.settings.BorrowedSettings;
import kafkarf.rollout.settings.ElrCleanup;
import kafkarf.rollout.settings.LastingMinIsrs;
import kafkarf.rollout.settings.MinIsrGate;
import kafkarf.rollout.settings.MoveFlags;
import kafkarf.rollout.settings.OtherPlans;
import kafkarf.rollout.settings.RequiredSettings;
import kafkarf.rollout.settings.Throttles;
import kafkarf.rollout.settings.UncleanElections;
import kafkarf.rollout.state.Baseline;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.DropBatch;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Events;
import kafkarf.rollout.state.Failure;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.RunState;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.state.Steering;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.state.WaitReason;
import kafkarf.rollout.status.Assessment;
import kafkarf.rollout.status.LeftoverSettings;
import kafkarf.rollout.status.Progress;
import kafkarf.rollout.status.ProgressMeter;
import kafkarf.rollout.traffic.ThrottleBudget;
import kafkarf.rollout.traffic.TrafficMeter;
import org.jspecify.annotations.Nullable;

/**
 * One run of a plan, forward, backward or to a halt. The caller observes what {@link #request}
 * names, carries out what {@link #decide} returns, and hands the answers to {@link #apply}. Every
 * decision follows from observations, so resuming is the same as starting.
 */
public final class Rollout {
  private static final int MOST_FAILURES = 5;

  private final Plan whole;
  private final RunOptions options;
  private final Records start;
  private PlanGoal goal;
  private boolean afterUnrecordedRun;
  private final LeftoverSettings leftoversAtStart;
  private final Events events = new Events();
  private final PollSchedule polls = new PollSchedule();
  private final Map<Object, Integer> failuresInARow = new HashMap<>();
  private final Baseline baseline;
  private final RunState runState;
  private final ClusterHealth health;
  private final CopyDisks disks;
  private final BorrowedSettings borrowed = new BorrowedSettings(events);
  private final OtherPlans others;
  private final RequiredSettings settings;
  private final Throttles throttles;
  private final MinIsrGate gate;
  private final UncleanElections unclean;
  private final Predicate<String> leavesUncleanOn;
  private final LastingMinIsrs minIsrs;
  private final ElrCleanup elrCleanup;
  private final PartitionReview review;
  private final Admission admission;
  private final ProgressMeter meter;
  private final TrafficMeter traffic;
  private final ThrottleBudget budget;
  private final StopPolicy stop;

  /** Brokers that did not answer when last asked. Every observation asks them again. */
  private final Set<Integer> suspects = new HashSet<>();

  /** From the last step: lists resubmitted to clear the ELR, and the replicas left by each drop. */
  private Set<PartitionId> resubmitted = Set.of();

  private Map<PartitionId, Replicas> survivors = Map.of();

  /** {@code first} covers the plan and the whole cluster, and is also the first to decide on. */
  public Rollout(
      Plan whole,
      Records records,
      RunOptions options,
      TrafficMeter traffic,
      Observation first,
      Map<String, Violation> keptUnclean) {
    this.whole = whole;
    this.options = options;
    this.traffic = traffic;
    start = records;
    Direction direction = options.direction();
    Plan plan = direction.scope(whole, records);
    Assessment found = Assessment.of(whole, records, options, first);
    leftoversAtStart = found.leftovers();
    afterUnrecordedRun = leftoversAtStart.afterUnrecordedRun();
    goal = GoalSteps.atStart(whole, found);
    baseline = new Baseline(whole, records, first, direction.isForward());
    budget = new ThrottleBudget(traffic, options);
    runState = new RunState(plan, options.limits(), budget, events);
    health = new ClusterHealth(options, runState);
    disks = new CopyDisks(options, plan, runState, events);
    others = new OtherPlans(records, plan, borrowed, events);
    gate = new MinIsrGate(events, first.now());
    elrCleanup = new ElrCleanup(plan, baseline, events, first.now());
    Function<Topic, List<ReplicaId>> lagging =
        topic -> {
          boolean restoring = goal.goesBack(topic.name());
          // A lifted guard gives up the protection of this plan's own copies, and of no others.
          return baseline.laggingCopies(topic, restoring, options.goneBrokers()).stream()
              .filter(
                  copy ->
                      !options.allows(Guard.UNCLEAN_ELECTION)
                          || !baseline.isCopiedByPlan(copy, restoring))
              .toList();
        };
    unclean = new UncleanElections(borrowed, lagging, keptUnclean);
    leavesUncleanOn =
        topic -> options.allows(Guard.UNCLEAN_ELECTION) || keptUnclean.containsKey(topic);
    throttles = new Throttles(borrowed, health::usedByOthers);
    throttles.adjust(options.limits(), options.newThrottle());
    settings = new RequiredSettings(borrowed, others, baseline, throttles, unclean, gate);
    minIsrs = new LastingMinIsrs(plan, direction, baseline, runState, borrowed, gate);
    meter = new ProgressMeter(runState, budget);
    stop = new StopPolicy(options, runState, borrowed, others, minIsrs, events, first.now());
    var decider = new PartitionDecider(options, runState, baseline, health, budget, minIsrs);
    review = new PartitionReview(runState, decider, settings, stop);
    admission = new Admission(runState, health, disks, polls, stop);
    health.observe(first);
    review.classifyInactive(first);
  }

  /**
   * What to observe next: the active partitions and the borrowed settings, and now and then more.
   */
  public Observation.Request request(long now) {
    boolean lastCheck = stop.checkDue(now);
    Set<String> topics = new HashSet<>(lastCheck ? whole.watchedTopics() : Set.of());
    Set<Integer> brokers = new HashSet<>(lastCheck ? whole.brokers() : Set.of());
    boolean sizes = working() && polls.sizesDue(now);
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
    Set<SettingKey> standing = borrowed.standingRates().keySet();
    keys.removeIf(
        key ->
            key.setting().isRate()
                && keepsRates()
                && runState.limits().throttled()
                && !standing.contains(key));
    boolean everything = working() && polls.wholeClusterDue(now, health.hasNeighboursUnderMinIsr());
    return new Observation.Request(topics, brokers, Set.copyOf(suspects), everything, sizes)
        .and(keys);
  }

  /** {@code shared} is the cluster's record, as other runs have left it by {@code now}. */
  public Actions decide(Observation seen, ClusterRecord shared, long now) {
    others.takeIn(shared, now);
    Violation wrongCluster = baseline.wrongCluster(seen);
    if (wrongCluster != null) {
      RunResult lost = abandon(StopReason.failure(wrongCluster.toString()));
      return new Actions(List.of(), Set.of(), Map.of(), Map.of(), Map.of(), 0, lost, Set.of());
    }
    boolean checked = observe(seen);
    Set<PartitionId> surplus = stop.stopping() ? Set.of() : budget.surplus(runState);
    Map<NextAction, List<PartitionRun>> byAction = review.ofActive(seen, surplus);
    DropBatch drops = new DropBatch();
    Set<PartitionId> cancels =
        cancels(byAction.getOrDefault(NextAction.CANCEL, List.of()), surplus, drops);
    // Somebody who has cancelled a move does not want the next one started.
    boolean seemsUndone = byAction.containsKey(NextAction.SEEMS_UNDONE);
    List<PartitionRun> starts =
        admission.withinLimits(
            byAction.getOrDefault(NextAction.START, List.of()), seemsUndone, drops, seen);
    boolean awaitingSettings = borrowFor(starts, seen);
    long millisOfWork = drops.isEmpty() ? runState.scheduler().millisOfWork() : 0;
    boolean admitted = admission.admit(seen.now());
    meter.observe(seen);

    Map<PartitionId, Replicas> targets = new LinkedHashMap<>();
    starts.forEach(run -> targets.put(run.id(), run.to()));
    Map<ReplicaId, String> logDirs = disks.directories(targets.keySet());
    Map<PartitionId, Replicas> again =
        stop.aborting() ? Map.of() : elrCleanup.resubmissions(seen, targets.keySet(), checked);
    targets.putAll(again);
    resubmitted = again.keySet();
    survivors = survivors(starts, cancels, seen);
    List<SettingChange> changes = borrowed.proposed();
    boolean requests = !changes.isEmpty() || !targets.isEmpty() || !cancels.isEmpty();
    boolean moved =
        !starts.isEmpty() || !cancels.isEmpty() || byAction.containsKey(NextAction.LANDED);
    stop.step(
        moved || requests,
        moved || admitted || seemsUndone || byAction.containsKey(NextAction.BUSY),
        checked,
        seen);
    RunResult result =
        !requests && stop.isOver(seen, checked && !elrCleanup.isPending()) ? end(seen, now) : null;
    long pause =
        polls.nextPause(moved || requests || (admitted && !awaitingSettings), millisOfWork);
    boolean saysInSync = result != null && result.lastCheck() != null && result.blocked().isEmpty();
    return new Actions(
        changes,
        cancels,
        targets,
        logDirs,
        survivors,
        pause,
        result,
        saysInSync ? review.holders(seen) : Set.of());
  }

  /** Takes an observation in, and says whether it is a last check. */
  private boolean observe(Observation seen) {
    suspects.clear();
    suspects.addAll(seen.unresponsive());
    polls.observe(seen);
    health.observe(seen);
    disks.observe(seen, health.logs());
    gate.observe(seen);
    minIsrs.observe(seen);
    traffic.observe(seen, borrowed);
    budget.observe(seen, runState, throttles.otherRates(seen));
    stop.observe(seen.now());
    boolean checked =
        stop.checkDue(seen.now())
            && seen.request().topics().containsAll(whole.watchedTopics())
            && seen.request().brokers().containsAll(whole.brokers());
    for (PartitionId id : seen.reassignments().keySet()) {
      PartitionRun run = runState.find(id);
      if (run != null && !run.state().isActive() && run.isWatched()) {
        run.becomeAdmitted();
      }
    }
    if (checked) {
      review.classifyInactive(seen);
    }
    return checked;
  }

  private Set<PartitionId> cancels(
      List<PartitionRun> wanted, Set<PartitionId> surplus, DropBatch drops) {
    Set<PartitionId> cancels = new LinkedHashSet<>();
    for (PartitionRun run : wanted) {
      if (!stop.aborting()
          && drops.add(run)
          && cancels.add(run.id())
          && surplus.contains(run.id())) {
        events.add(
            Event.Kind.NOTICE,
            run.id(),
            "cancelling for now, so that other copies can catch up; it starts again after them");
      }
    }
    if (!surplus.isEmpty() && cancels.containsAll(surplus)) {
      budget.madeWay();
    }
    return cancels;
  }

  /**
   * Proposes this step's changes of settings. Takes out the starts that still lack one, and says
   * whether any did.
   */
  private boolean borrowFor(List<PartitionRun> starts, Observation seen) {
    boolean awaiting =
        starts.removeIf(
            run ->
                lacks(run, unclean.refusal(run), seen) || lacks(run, minIsrs.awaitedBy(run), seen));
    // A move to be cancelled may be that of an earlier run, and then stays throttled.
    boolean resumed = !start.needs().keys().isEmpty() || !start.needs().moves().isEmpty();
    Stream<PartitionRun> inFlight =
        runState.active().stream()
            .filter(run -> run.state().inFlight() && (resumed || run.isOurs()));
    MoveFlags flags = MoveFlags.ofThisRun(runState.limits(), baseline, leavesUncleanOn);
    settings.reconcile(
        Stream.concat(inFlight, starts.stream()).toList(),
        flags,
        runState.limits(),
        keepsRates(),
        seen);
    awaiting |= starts.removeIf(run -> lacks(run, settings.lacking(run, flags, seen), seen));
    if (!stop.stopping()) {
      minIsrs.reconcile(seen);
    }
    return awaiting;
  }

  /** A setting is often unknown for a moment, so the partition stays active for a while. */
  private static boolean lacks(PartitionRun run, @Nullable WaitReason lacking, Observation seen) {
    if (lacking != null && run.hasLasted(PartitionRun.Wait.SETTINGS, seen.now())) {
      run.becomeBlocked(lacking);
    }
    return lacking != null;
  }

  private Map<PartitionId, Replicas> survivors(
      List<PartitionRun> starts, Set<PartitionId> cancels, Observation seen) {
    Map<PartitionId, Replicas> kept = new HashMap<>();
    starts.stream().filter(PartitionRun::drops).forEach(run -> kept.put(run.id(), run.to()));
    cancels.forEach(id -> kept.put(id, runState.get(id).from()));
    kept.replaceAll((id, list) -> list.within(requireNonNull(seen.partition(id)).inSync()));
    return kept;
  }

  /** Whether the run is going on with moves, and not just closing. */
  private boolean working() {
    return !stop.aborting() && !stop.idle();
  }

  /** An idle rate is not harmless: it wakes everybody's throttled-replicas lists. */
  private boolean keepsRates() {
    return working() && runState.hasCopiesLeft();
  }

  public void apply(Actions.Answers answers) {
    long now = answers.at();
    polls.observationEnded(now);
    suspects.addAll(answers.silent());
    borrowed
        .proposed()
        .forEach(
            change -> answered(change.key(), answers.settings(), "the %s cannot be changed: %s"));
    borrowed.answered(answers.settings(), now);
    Set<PartitionId> refused = new HashSet<>();
    for (var each : answers.logDirs().entrySet()) {
      ReplicaId replica = each.getKey();
      if (refused.add(replica.partition())) {
        String who = "broker " + replica.broker() + ", asked for a log directory,";
        runState.get(replica.partition()).moveRejected(who, each.getValue().message());
      }
    }
    elrCleanup.moved(answers.cancels(), now);
    elrCleanup.moved(answers.starts(), now);
    survivors.forEach((id, kept) -> gate.dropped(id, kept.size(), now));
    for (PartitionId id : answers.cancels()) {
      runState.get(id).cancelSubmitted(!answers.moves().containsKey(id), now);
      answered(id, answers.moves(), "the move of %s cannot be cancelled: %s");
    }
    for (PartitionId id :
        answers.starts().stream().filter(id -> !resubmitted.contains(id)).toList()) {
      Failure failure = answers.moves().get(id);
      if (failure == null || failure.kind() == Failure.Kind.UNKNOWN) {
        runState.get(id).moveSubmitted(failure == null);
      } else {
        runState.get(id).moveRejected("the controller", failure.message());
      }
      answered(id, answers.moves(), "%s cannot be reassigned: %s");
    }
  }

  /** Ends the run when a request is denied, or keeps failing. */
  private <K> void answered(K item, Map<K, Failure> failures, String sentence) {
    Failure failure = failures.get(item);
    if (failure == null) {
      failuresInARow.remove(item);
    } else if (failure.kind() == Failure.Kind.DENIED
        || failuresInARow.merge(item, 1, Integer::sum) >= MOST_FAILURES) {
      stop.abort(StopReason.failure(sentence.formatted(item, failure.message())));
    }
  }

  /** Pauses, or goes on with other limits. */
  public void steer(Steering steering) {
    if (steering.pause()) {
      stop.pause();
      return;
    }
    Limits limits = steering.over(runState.limits());
    runState.scheduler().adjust(limits);
    throttles.adjust(limits, steering.throttle() != null);
    stop.allowMoreTime();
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
    stop.abort(why);
  }

  /** Ends the run at once, touching nothing more. */
  public RunResult abandon(StopReason why) {
    stop.abort(why);
    return result(null);
  }

  /** Null if the last check has to be made again. */
  private @Nullable RunResult end(Observation seen, long now) {
    if (stop.aborting()) {
      return result(null);
    }
    Assessment lastCheck = Assessment.of(whole, start.with(record(), shared(now)), options, seen);
    if (lastCheck.leftovers().mayBeStale()) {
      return null;
    }
    goal = GoalSteps.atEnd(whole, lastCheck);
    if (options.direction().equals(Direction.CLEAN_UP) && lastCheck.shortfalls().isEmpty()) {
      afterUnrecordedRun = false;
    }
    return result(lastCheck);
  }

  private RunResult result(@Nullable Assessment lastCheck) {
    SortedMap<PartitionId, WaitReason> skipped = new TreeMap<>();
    SortedMap<PartitionId, WaitReason> blocked = new TreeMap<>();
    for (PartitionRun run : runState.all()) {
      if (run.reason() != null && run.state() != PartitionRun.State.DONE) {
        (run.state() == PartitionRun.State.SKIPPED ? skipped : blocked).put(run.id(), run.reason());
      }
    }
    runState.degraded().forEach(stall -> blocked.put(stall.id(), stall.reason()));
    Progress progress = meter.progress();
    boolean tooSlow =
        progress.stalls().stream()
            .anyMatch(stall -> stall.cause() == Stall.Cause.OUTGROWS_THROTTLE);
    return new RunResult(
        options,
        stop.why(lastCheck, progress),
        stop.finished(),
        progress,
        skipped,
        blocked,
        minIsrs.done(),
        minIsrs.unfinished(),
        toPutBack(),
        !toPutBack().keySet().containsAll(SettingRecord.toPutBack(shared(0).settings()).keySet()),
        stop.leftInFlight(),
        borrowed.standingRates(),
        tooSlow ? budget.forecast().leastThrottle() : null,
        lastCheck == null ? leftoversAtStart : lastCheck.leftovers().with(leftoversAtStart),
        lastCheck);
  }

  /** The cluster's record as this run leaves it. */
  public ClusterRecord shared(long now) {
    return others.toSave(runState.limits(), now);
  }

  public RunRecord record() {
    Map<SettingKey, SettingRecord> own = borrowed.owned();
    own.keySet().removeIf(key -> !key.setting().isRate() && !baseline.covers(key.owner()));
    own.replaceAll((key, record) -> new SettingRecord(record.original(), record.written()));
    return new RunRecord(
        goal, afterUnrecordedRun, runState.limits(), baseline.clusterId(), baseline.learned(), own);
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
