package kafkarf.app;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kafkarf.message.InputException;
import kafkarf.model.ClusterState;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Route;
import kafkarf.plan.guard.Guard;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.RunRecord;
import kafkarf.rollout.settings.BorrowedSettings;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Notes;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.status.Assessment;
import kafkarf.rollout.status.Hold;
import kafkarf.rollout.status.PartitionStatus;
import kafkarf.rollout.status.Progress;
import kafkarf.rollout.status.RateEstimator;
import kafkarf.rollout.status.SlowedReplicas;
import kafkarf.rollout.traffic.TrafficMeter;
import kafkarf.run.Clock;
import kafkarf.run.Cluster;
import kafkarf.run.ClusterReader;
import org.jspecify.annotations.Nullable;

/**
 * Finds out where a plan stands, for the status command. It can check once, or watch until no run
 * has anything left to do. It changes nothing.
 */
public record StatusChecking(PlanStore store, BooleanSupplier isRunning, Clock clock) {
  static final long INTERVAL = 2_000;

  /**
   * How many milliseconds to observe before estimating a copy rate. Throttled copies come in
   * bursts, so a rate over less time would mislead.
   */
  static final long WARM_UP = 10_000;

  /**
   * Checks the plan against the live cluster. With a watcher, it keeps checking until no run has
   * anything left to do, and returns null if the watcher has gone before that.
   */
  public @Nullable PlanStatus check(
      Supplier<Cluster> connect, Set<Guard> allowed, @Nullable Watcher<PlanStatus> watcher) {
    try (Cluster cluster = Session.attach(connect, store)) {
      Records first = store.records().load();
      ClusterReader reader = new ClusterReader(cluster, clock);
      Plan plan =
          ResolvedPlan.of(
                  store, () -> reader.state(warning -> {}, store.records()::loans, hold -> {}))
              .plan();
      TrafficMeter traffic = new TrafficMeter();
      RateEstimator estimator = new RateEstimator(WARM_UP);

      Observation seen =
          Watcher.throughOutage(
              watcher,
              reader,
              () ->
                  reader.measure(
                      plan,
                      first,
                      traffic,
                      o -> NextRun.of(plan, first, o, traffic).preflight().needsWriteRates()));
      for (boolean again = !seen.request().whole(); ; again = true) {
        PlanStatus result =
            judge(plan, store.records().load(), seen, traffic, estimator, allowed, List.of());
        // A second observation tells drift from a stale read.
        boolean confirmed = again || result.progress().skipped() == 0;
        if (!mayBeStale(result)
            && (result.assessment().isSettled() || (watcher == null && confirmed))) {
          return result;
        }
        if (watcher != null) {
          watcher.update(result);
          if (watcher.hasGone()) {
            return null;
          }
        }
        clock.sleep(INTERVAL);
        Set<String> others =
            result.assessment().records().limits().elects()
                ? cluster.topicNames()
                : ClusterReader.besidesThePlan(result.assessment().records(), traffic, seen);
        seen =
            Watcher.throughOutage(
                watcher,
                reader,
                () ->
                    reader.observe(
                        Observation.Request.full(plan)
                            .and(store.records().loans().settings().keySet())
                            .narrowedTo(others)));
        traffic.observe(seen, BorrowedSettings.recorded(store.records().load()));
      }
    }
  }

  /** Whether a run has only just ended, and brokers may still show what it has since changed. */
  private static boolean mayBeStale(PlanStatus status) {
    Assessment plan = status.assessment();
    return !status.running()
        && (plan.leftovers().mayBeStale() || !plan.shortfalls().isEmpty())
        && plan.records().loans().writtenAt().keySet().stream()
            .anyMatch(key -> plan.records().loans().isFreshlyWritten(key, plan.seen().now()));
  }

  /** Checks the plan against describe text or a snapshot, without connecting. */
  public PlanStatus check(DescribedCluster saved, Set<Guard> allowed) {
    ClusterState cluster = saved.cluster();
    if (cluster.gaps().contains(ClusterState.Gap.ISR)) {
      throw new InputException(
          "the input has replica lists and no ISR, so it cannot show that a plan is done.",
          "Save the cluster with: kafka-topics.sh --bootstrap-server HOST:PORT --describe >"
              + " describe.txt");
    }
    Plan plan = ResolvedPlan.of(store, () -> cluster).plan();
    Set<String> topics = plan.watchedTopics();
    saved.input().requireTrusted(id -> topics.contains(id.topic()));
    RunRecord run = store.records().load().run();
    Stream.of(cluster.id(), plan.clusterId(), run == null ? null : run.clusterId())
        .filter(Objects::nonNull)
        .findFirst()
        .ifPresent(store.records()::attach);
    Records records = store.records().load();
    SavedObservation view = new SavedObservation(cluster, plan, records);
    // A saved input has no time, so the times of writes say nothing about it.
    return judge(
        plan,
        records.with(records.run(), records.loans().withoutTimes()),
        view.at(clock.now()),
        new TrafficMeter(),
        new RateEstimator(WARM_UP),
        allowed,
        view.unseen());
  }

  /**
   * Checks the plan against an existing observation of the whole cluster. One observation gives no
   * copy rates.
   */
  PlanStatus check(Plan plan, Observation whole) {
    store.records().attach(whole.clusterId());
    return judge(
        plan,
        store.records().load(),
        whole,
        new TrafficMeter(),
        new RateEstimator(WARM_UP),
        Set.of(),
        List.of());
  }

  private PlanStatus judge(
      Plan plan,
      Records recorded,
      Observation seen,
      TrafficMeter traffic,
      RateEstimator estimator,
      Set<Guard> allowed,
      List<String> unseen) {
    Records records = Notes.addedTo(recorded, plan, seen);
    boolean running = isRunning.getAsBoolean();
    Assessment now =
        Assessment.of(
            plan,
            records,
            RunOptions.toTheEnd(Direction.of(plan, records, seen), records.limits(), allowed, 0),
            seen);
    NextRun next = NextRun.of(plan, records, seen, traffic);
    // With no record of a run, kafka-reassign-partitions.sh may be running the plan.
    boolean goesOn =
        running || (records.run() == null && now.in(PartitionStatus.State.WAITING).isEmpty());
    RunOptions halt = RunOptions.toTheEnd(Direction.HALT, records.limits(), Set.of(), 0);
    var ways =
        new Recovery.Finder(
            now,
            next,
            store.request(),
            running,
            () -> new Preflight(plan, records, halt, seen, traffic));
    return new PlanStatus(
        now,
        Progress.of(now, next.preflight().moves(), traffic, estimator, goesOn),
        next,
        running,
        Hold.in(records.loans(), seen),
        SlowedReplicas.of(now, running),
        records.limits().elects() && now.isSettled()
            ? LeaderGoal.missedBy(now, store.request())
            : List.of(),
        running ? Map.of() : superseded(store, now),
        ways.onward(),
        ways.back(),
        unseen);
  }

  /**
   * The partitions that are not done because a later plan has moved them, by the path of that plan.
   */
  static Map<String, List<PartitionId>> superseded(PlanStore store, Assessment now) {
    List<PartitionStatus> open = new ArrayList<>(now.in(PartitionStatus.State.DRIFTED));
    open.addAll(now.records().run() == null ? List.of() : now.in(PartitionStatus.State.WAITING));
    Map<String, List<PartitionId>> superseded = new LinkedHashMap<>();
    for (var later : (open.isEmpty() ? Map.<String, Plan>of() : store.laterPlans()).entrySet()) {
      Map<PartitionId, Route> routes = Route.of(later.getValue());
      Predicate<PartitionStatus> moved =
          each ->
              routes.containsKey(each.id()) && routes.get(each.id()).locate(each.partition()) > 0;
      open.stream()
          .filter(moved)
          .forEach(
              each ->
                  superseded
                      .computeIfAbsent(later.getKey(), any -> new ArrayList<>())
                      .add(each.id()));
      open.removeIf(moved);
    }
    return superseded;
  }
}
