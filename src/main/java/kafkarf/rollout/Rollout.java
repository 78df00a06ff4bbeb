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
import java.util.function.BiFunction;
import java.util.stream.Stream;
import kafkarf.message.Words;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.ReplicaId;
import kafkarf.model.Replicas;
import kafkarf.model.SettingChange;
import kafkarf.model.SettingKey;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.PartitionDecider.Verdict;
import kafkarf.rollout.records.Ledger;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.Loan;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.RunRecord;
import kafkarf.rollout.settings.ElrCleanup;
import kafkarf.rollout.settings.KnownLoans;
import kafkarf.rollout.settings.LastingMinIsrs;
import kafkarf.rollout.settings.MinIsrGate;
import kafkarf.rollout.settings.RequiredSettings;
import kafkarf.rollout.settings.SettingLoans;
import kafkarf.rollout.settings.SharedLoans;
import kafkarf.rollout.settings.UncleanElections;
import kafkarf.rollout.state.Baseline;
import kafkarf.rollout.state.DropBatch;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Events;
import kafkarf.rollout.state.Failure;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.RunState;
import kafkarf.rollout.state.Steering;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.state.WaitReason;
import kafkarf.rollout.status.LeftoverSettings;
import kafkarf.rollout.status.Progress;
import kafkarf.rollout.status.ProgressMeter;
import kafkarf.rollout.traffic.ThrottleBudget;
import kafkarf.rollout.traffic.TrafficMeter;
import org.jspecify.annotations.Nullable;

/**
 * One run of a plan, forward, backward or to a halt. The caller observes what {@link #request}
 * names, carries out what {@link #decide} returns, and reports the answers. Every decision follows
 * from observations, so resuming is the same as starting.
 */
public final class Rollout {
  private static final int MOST_FAILURES = 5;

  private final Plan plan;
  private final RunOptions options;
  private final Events events = new Events();
  private final PollSchedule polls = new PollSchedule();
  private final Map<Object, Integer> failuresInARow = new HashMap<>();
  private final Baseline baseline;
  private final RunState runState;
  private final ClusterHealth health;
  private final CopyDisks disks;
  private final KnownLoans loans;
  private final SettingLoans borrowing;
  private final RequiredSettings settings;
  private final MinIsrGate gate;
  private final UncleanElections unclean;
  private final LastingMinIsrs minIsrs;
  private final ElrCleanup elrCleanup;
  private final PartitionReview review;
  private final Admission admission;
  private final ProgressMeter meter;
  private final TrafficMeter traffic;
  private final ThrottleBudget budget;
  private final StopPolicy stop;
  private final SharedLoans shared;
  private final boolean rollingBack;
  private final Set<String> undone;
  private final boolean afterUnrecordedRun;

  /**
   * Whether an earlier run left loans. A move to be cancelled may then be ours, and stays
   * throttled.
   */
  private final boolean resumed;

  /** Brokers that did not answer when last asked. Every observation asks them again. */
  private final Set<Integer> suspects = new HashSet<>();

  private LastCheck lastCheck = LastCheck.NONE;

  /** From the last step: lists resubmitted to clear the ELR, and the replicas left by each drop. */
  private Map<PartitionId, Replicas> resubmitted = Map.of();

  private Map<PartitionId, Replicas> survivors = Map.of();

  /** {@code first} covers the plan and the whole cluster, and is also the first to decide on. */
  public Rollout(
      Plan whole,
      Records records,
      RunOptions options,
      TrafficMeter traffic,
      Observation first,
      Map<String, Violation> keptUnclean) {
    this.traffic = traffic;
    plan = options.direction().scope(whole, records);
    this.options = options;
    rollingBack = options.direction().after(records.run()).isBack();
    undone = options.direction().undoneAfter(whole, records);
    afterUnrecordedRun = LeftoverSettings.of(whole, records, first).afterUnrecordedRun();
    baseline = new Baseline(whole, records, first, options.direction().isForward());
    budget = new ThrottleBudget(traffic, options);
    runState = new RunState(plan, options.limits(), budget, events);
    health = new ClusterHealth(options, runState);
    disks = new CopyDisks(options, plan, runState, events);
    loans = new KnownLoans(events);
    borrowing = new SettingLoans(loans, events);
    shared = new SharedLoans(records, plan, loans, events, first.now());
    resumed = shared.resumed();
    gate = new MinIsrGate(events, first.now());
    elrCleanup = new ElrCleanup(plan, baseline, events, first.now());
    unclean =
        new UncleanElections(
            options, baseline, topic -> rollingBack || undone.contains(topic), keptUnclean, events);
    settings =
        new RequiredSettings(
            options, loans, borrowing, shared, baseline, health::usedByOthers, gate, unclean);
    minIsrs =
        new LastingMinIsrs(plan, options.direction(), baseline, runState, loans, borrowing, gate);
    var decider = new PartitionDecider(options, runState, baseline, health, budget, minIsrs);
    meter = new ProgressMeter(runState, budget);
    stop = new StopPolicy(options, runState, loans, shared, minIsrs, events, first.now());
    review = new PartitionReview(runState, decider, settings, stop);
    admission = new Admission(runState, health, disks, polls, stop);
    health.observe(first);
    review.classifyInactive(first);
  }

  /** Takes in what other runs have recorded since this one's last step. */
  public void takeIn(Ledger ledger, long now) {
    shared.takeIn(ledger, now);
  }

  /** What to observe next: the active partitions and the loans, and now and then more. */
  public Observation.Request request(long now) {
    Set<String> topics = new HashSet<>(stop.checkDue(now) ? plan.watchedTopics() : Set.of());
    Set<Integer> brokers = new HashSet<>();
    boolean working = working();
    boolean sizes = working && polls.sizesDue(now);
    if (sizes) {
      topics.addAll(runState.copyingTopics());
      topics.addAll(traffic.sharingTopics());
    }
    for (PartitionRun run : runState.active()) {
      topics.add(run.id().topic());
      if (run.copies() && runState.limits().throttled()) {
        run.from().plus(run.to()).stream().forEach(brokers::add);
      }
    }
    for (SettingKey key : loans.all().keySet()) {
      if (!key.setting().isRate()) {
        topics.add(key.owner());
      } else if (!keepsRates()
          || !runState.limits().throttled()
          || loans.standing().containsKey(key)) {
        brokers.add(key.broker());
      }
    }
    boolean whole = working && polls.wholeClusterDue(now, health.hasNeighboursUnderMinIsr());
    return new Observation.Request(topics, brokers, Set.copyOf(suspects), whole, sizes);
  }

  public Actions decide(Observation seen) {
    Violation wrongCluster = baseline.wrongCluster(seen);
    if (wrongCluster != null) {
      RunResult lost = abandon(new StopReason("" + wrongCluster), true);
      return new Actions(List.of(), Set.of(), Map.of(), Map.of(), Map.of(), 0, lost, Set.of());
    }
    boolean checked = observe(seen);
    Set<PartitionId> surplus = stop.stopping() ? Set.of() : budget.surplus(runState);
    Map<Verdict, List<PartitionRun>> verdicts = review.ofActive(seen, surplus);

    DropBatch drops = new DropBatch();
    Set<PartitionId> cancels = new LinkedHashSet<>();
    for (PartitionRun run : verdicts.getOrDefault(Verdict.CANCEL, List.of())) {
      if (!stop.aborting() && drops.add(run.work().bytes())) {
        cancels.add(run.id());
      }
    }
    surplus.stream()
        .filter(cancels::contains)
        .sorted()
        .forEach(
            id ->
                events.add(
                    Event.Kind.NOTICE,
                    id,
                    "cancelling for now, so that other copies can catch up; it starts again after"
                        + " them"));
    if (!surplus.isEmpty() && cancels.containsAll(surplus)) {
      budget.madeWay();
    }
    List<PartitionRun> starts =
        admission.withinLimits(verdicts.getOrDefault(Verdict.START, List.of()), drops, seen);
    boolean awaitingSettings =
        starts.removeIf(
            run ->
                lacks(run, unclean.objection(run), seen)
                    || lacks(run, minIsrs.awaitedBy(run), seen));
    Stream<PartitionRun> inFlight =
        runState.active().stream()
            .filter(run -> run.state().inFlight() && (resumed || run.isOurs()));
    settings.reconcile(Stream.concat(inFlight, starts.stream()).toList(), keepsRates(), seen);
    awaitingSettings |= starts.removeIf(run -> lacks(run, settings.lacking(run, seen), seen));
    if (!stop.stopping()) {
      minIsrs.reconcile(seen);
    }
    long millisOfWork = drops.isEmpty() ? runState.scheduler().millisOfWork() : 0;
    boolean admitted = admission.admit(seen.now());
    meter.observe(seen);

    Map<PartitionId, Replicas> targets = new LinkedHashMap<>();
    starts.forEach(run -> targets.put(run.id(), run.to()));
    resubmitted =
        stop.aborting() ? Map.of() : elrCleanup.resubmissions(seen, targets.keySet(), checked);
    targets.putAll(resubmitted);
    survivors = survivors(starts, cancels, seen);
    List<SettingChange> changes = borrowing.proposed();
    boolean requests = !changes.isEmpty() || !targets.isEmpty() || !cancels.isEmpty();
    boolean moved = !starts.isEmpty() || !cancels.isEmpty() || verdicts.containsKey(Verdict.LANDED);
    boolean waitingOnKafka =
        verdicts.containsKey(Verdict.BUSY) || verdicts.containsKey(Verdict.UNDONE);
    stop.step(moved || requests, moved || admitted || waitingOnKafka, checked, seen);
    RunResult result =
        !requests && stop.isOver(seen, checked && !elrCleanup.isPending())
            ? stop.result(meter.progress(), budget.forecast(), lastCheck)
            : null;
    boolean activity = moved || requests || (admitted && !awaitingSettings);
    long pause = polls.nextPause(activity, millisOfWork);
    Set<Integer> holders = result != null && result.isComplete() ? lastCheck.holders() : Set.of();

    return new Actions(
        changes,
        cancels,
        targets,
        disks.directories(starts.stream().map(PartitionRun::id).collect(toSet())),
        survivors,
        pause,
        result,
        holders);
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
    traffic.observe(seen, loans);
    budget.observe(seen, runState, settings.theirRates(seen));
    stop.observe(seen.now());
    boolean checked =
        stop.checkDue(seen.now()) && seen.request().topics().containsAll(plan.watchedTopics());
    for (PartitionId id : seen.reassignments().keySet()) {
      PartitionRun run = runState.find(id);
      if (run != null && !run.state().isActive() && run.isWatched()) {
        run.becomeAdmitted();
      }
    }
    if (checked) {
      review.classifyInactive(seen);
      lastCheck = LastCheck.of(plan, options.direction(), runState, baseline, seen);
      runState.setDegraded(lastCheck.degraded());
    }
    return checked;
  }

  /** A setting is often unknown for a moment, so the partition stays active for a while. */
  private static boolean lacks(PartitionRun run, @Nullable WaitReason lacking, Observation seen) {
    if (lacking != null && run.hasLasted(PartitionRun.Wait.SETTINGS, seen.now())) {
      run.becomeHeld(lacking);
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

  public Ledger ledger(long now) {
    return shared.ledger(runState.limits(), now);
  }

  public RunRecord record() {
    Map<SettingKey, Loan> own = loans.all();
    own.keySet().removeIf(key -> !key.setting().isRate() && !baseline.covers(key.owner()));
    own.replaceAll((key, loan) -> new Loan(loan.prior(), loan.ours()));
    return new RunRecord(
        rollingBack,
        runState.limits(),
        baseline.clusterId(),
        baseline.learned(),
        own,
        undone,
        afterUnrecordedRun);
  }

  public Set<SettingKey> borrowed() {
    return Loan.owed(loans.all()).keySet();
  }

  public List<Event> drainEvents() {
    return events.drain();
  }

  /** Reports brokers that were asked directly and did not answer. */
  public void suspect(Set<Integer> brokers) {
    suspects.addAll(brokers);
  }

  /** Reports the answer to the changes of settings. */
  public void altered(Map<SettingKey, Failure> failures, long now) {
    polls.observationEnded(now);
    borrowing
        .proposed()
        .forEach(
            change ->
                answered(
                    change.key(),
                    failures,
                    (key, message) ->
                        new StopReason("the %s cannot be changed: %s".formatted(key, message))));
    borrowing.answered(failures, now);
  }

  /** Reports the replicas that could not be given their directory, and so were not started. */
  public void directoriesRefused(Map<ReplicaId, Failure> failures) {
    failures.forEach(
        (id, failure) ->
            runState
                .get(id.partition())
                .becomeHeld(
                    new WaitReason(
                        "broker %s did not take the choice of a log directory: %s"
                            .formatted(id.broker(), failure.message()))));
  }

  /** Reports the answer to those of the cancels and starts that were submitted. */
  public void submitted(
      Set<PartitionId> cancels,
      Set<PartitionId> starts,
      Map<PartitionId, Failure> failures,
      long now) {
    elrCleanup.moved(cancels, now);
    elrCleanup.moved(starts, now);
    survivors.forEach((id, kept) -> gate.dropped(id, kept.size(), now));
    for (PartitionId id : cancels) {
      runState.get(id).cancelSubmitted(!failures.containsKey(id), now);
      answered(
          id,
          failures,
          (item, message) ->
              new StopReason("the move of %s cannot be cancelled: %s".formatted(id, message)));
    }
    for (PartitionId id : starts.stream().filter(id -> !resubmitted.containsKey(id)).toList()) {
      Failure failure = failures.get(id);
      if (failure == null || failure.kind() == Failure.Kind.UNKNOWN) {
        runState.get(id).moveSubmitted(failure == null);
      } else {
        runState.get(id).moveRejected(failure.message());
      }
      answered(
          id,
          failures,
          (item, message) -> new StopReason("%s cannot be reassigned: %s".formatted(id, message)));
    }
  }

  /** Ends the run when a request is denied, or keeps failing. */
  private <K> void answered(
      K item, Map<K, Failure> failures, BiFunction<K, String, StopReason> reason) {
    Failure failure = failures.get(item);
    if (failure == null) {
      failuresInARow.remove(item);
    } else if (failure.kind() == Failure.Kind.DENIED
        || failuresInARow.merge(item, 1, Integer::sum) >= MOST_FAILURES) {
      stop.abort(reason.apply(item, failure.message()), true);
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
    settings.adjust(limits, steering.throttle() != null);
    stop.allowMoreTime();
    events.add(
        Event.Kind.NOTICE,
        "adjusted: throttle %s, at most %s at once and %s per broker, disks up to %s%%"
            .formatted(
                Words.rate(limits.throttle()),
                Words.count(limits.maxPartitions(), "partition"),
                Words.number(limits.maxPerBroker()),
                limits.maxDiskPercent()));
  }

  /** Stops submitting and ends the run within seconds. Copies in flight go on, throttled. */
  public void stop(StopReason why) {
    stop.abort(why, false);
  }

  /** Ends the run at once, touching nothing, when the cluster cannot be observed. */
  public RunResult abandon(StopReason why, boolean failure) {
    stop.abort(why, failure);
    return stop.result(meter.progress(), budget.forecast(), LastCheck.NONE);
  }

  public Progress progress() {
    return meter.progress();
  }
}
