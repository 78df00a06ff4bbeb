package kafkarf.app;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import kafkarf.message.InputException;
import kafkarf.model.Broker;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.Stage;
import kafkarf.model.Timeouts;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.guard.RefusedException;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.records.PlanNeeds;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.records.ThrottleList;
import kafkarf.rollout.settings.BorrowedSettings;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Notes;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.status.Assessment;
import kafkarf.rollout.status.Progress;
import kafkarf.rollout.status.RateEstimator;
import kafkarf.rollout.traffic.TrafficMeter;
import kafkarf.run.Clock;
import kafkarf.run.Cluster;
import kafkarf.run.ClusterReader;
import org.jspecify.annotations.Nullable;

/**
 * Finds out what is going on in a whole cluster: the moves in flight, the throttles, the borrowed
 * settings and the unfinished runs. It can check once, or watch until the cluster is idle. It
 * changes nothing.
 */
public final class ClusterChecking {
  /** Reads what the state folder has recorded for a cluster: its borrowed settings and its runs. */
  public interface State {
    Loans loans(@Nullable String clusterId);

    /** The runs that are recorded for a cluster, the latest first. */
    List<RecordedRun> runs(@Nullable String clusterId);
  }

  private static final int MOST_FINISHED = 5;

  private final Cluster cluster;
  private final Clock clock;
  private final State state;
  private final ClusterReader reader;
  private final TrafficMeter traffic = new TrafficMeter();

  /**
   * The moves seen in flight so far. A move that has finished stays here, so that progress only
   * grows.
   */
  private final SortedMap<PartitionId, Move> moves = new TreeMap<>();

  private @Nullable RateEstimator estimator;

  public ClusterChecking(Cluster cluster, Clock clock, State state) {
    this.cluster = cluster;
    this.clock = clock;
    this.state = state;
    reader = new ClusterReader(cluster, clock);
  }

  /**
   * Returns the cluster's status. With a watcher, it first keeps checking and updating the watcher
   * until the cluster is no longer busy, or the watcher has gone.
   */
  public ClusterStatus check(@Nullable Watcher<ClusterStatus> watcher) {
    for (boolean first = true; ; first = false) {
      long since = clock.now();
      ClusterStatus status = Watcher.throughOutage(watcher, reader, this::look);
      // Even with no watcher, observe twice if bytes are being copied: the time left needs a rate.
      boolean done =
          watcher == null
              ? !first || status.progress().bytesTotal() == 0
              : !status.isBusy() && status.diskMoves().isEmpty();
      if (done) {
        return status;
      }
      if (watcher != null) {
        watcher.update(status);
        if (watcher.hasGone()) {
          return status;
        }
      }
      clock.sleep(
          Math.max(StatusChecking.INTERVAL, watcher == null ? 0 : 4 * (clock.now() - since)));
    }
  }

  /**
   * Finds an unfinished run of the same request, which apply resumes in place of making a new plan.
   */
  public Optional<RecordedRun> unfinishedRunOf(PlanRequest request) {
    String id = cluster.members().clusterId();
    boolean any =
        !state.loans(id).plans().isEmpty()
            || state.runs(id).stream().anyMatch(run -> run.goal().isUnreached());
    return !any
        ? Optional.empty()
        : look().runs().stream()
            .filter(run -> run.isResumedBy(request))
            .map(ClusterStatus.UnfinishedRun::recorded)
            .findFirst();
  }

  /**
   * Waits for the copies of earlier runs that are in a request's way (see {@link
   * ClusterStatus#copiesToAwait}). Once they have finished, it waits a little longer, so that no
   * lagging broker still shows them in flight.
   *
   * @param inTheWay tests a topic's name for whether its copies have to be waited for
   * @param tell is called once, with the partitions that are waited for
   * @return the partitions that are still in flight at the deadline
   */
  public Set<PartitionId> awaitCopies(
      PlanRequest request,
      Predicate<String> inTheWay,
      long deadline,
      Consumer<Set<PartitionId>> tell) {
    for (boolean first = true; ; first = false) {
      long since = clock.now();
      Set<PartitionId> copies =
          reader
              .throughOutage(this::look, deadline - since, () -> false, notice -> {})
              .copiesToAwait(request);
      copies.removeIf(id -> !inTheWay.test(id.topic()));
      if (copies.isEmpty()) {
        clock.sleep(Timeouts.LAG);
      }
      if (copies.isEmpty() || clock.now() >= deadline) {
        return copies;
      }
      if (first) {
        tell.accept(copies);
      }
      clock.sleep(Math.max(StatusChecking.INTERVAL, 4 * (clock.now() - since)));
    }
  }

  /**
   * Observes the whole cluster once, and returns its status. A single observation gives no copy or
   * write rates.
   */
  public ClusterStatus look() {
    Cluster.Members members = cluster.members();
    Loans before = state.loans(members.clusterId());
    cluster.recall(before.lastWritten());
    Set<String> moving =
        cluster.reassignments().keySet().stream().map(PartitionId::topic).collect(toSet());
    Set<Integer> brokers = members.brokers().stream().map(Broker::id).collect(toSet());
    Observation seen =
        reader.observe(new Observation.Request(moving, brokers, brokers, true, true));
    Loans loans = Notes.addedTo(state.loans(members.clusterId()).since(before), seen);

    SortedMap<PartitionId, Move> inFlight = new TreeMap<>();
    seen.reassignments().forEach((id, move) -> inFlight.put(id, move.asMove(id)));
    moves
        .values()
        .removeIf(move -> !seen.topics().containsKey(move.id().topic()) || !hasLanded(move, seen));
    moves.putAll(inFlight);
    List<ClusterStatus.Changed> settings = settings(seen, loans);
    if (estimator == null) {
      boolean bursts = settings.stream().anyMatch(each -> each.key().setting().isList());
      estimator = new RateEstimator(bursts ? StatusChecking.WARM_UP : StatusChecking.INTERVAL);
    }
    Records none = Records.NONE.with(null, loans);
    traffic.observe(seen, BorrowedSettings.recorded(none));
    Assessment all =
        Assessment.of(
            planOf(moves.values(), seen),
            none,
            RunOptions.toTheEnd(Direction.FORWARD, Limits.DEFAULT, Set.of(), 0),
            seen);
    Progress progress = Progress.of(all, List.copyOf(inFlight.values()), traffic, estimator, true);
    List<RecordedRun> recorded = state.runs(seen.clusterId());
    return new ClusterStatus(
        seen,
        loans,
        planOf(inFlight.values(), seen),
        progress,
        settings,
        unfinished(recorded, seen, loans),
        recorded.stream().filter(run -> run.goal().wasExecuted()).limit(MOST_FINISHED).toList(),
        cluster.diskMoveRates());
  }

  private static boolean hasLanded(Move move, Observation seen) {
    Partition partition = seen.partition(move.id());
    return partition != null && !partition.moving() && partition.replicas().equals(move.to());
  }

  private static Plan planOf(Collection<Move> all, Observation seen) {
    List<Move> moves = all.stream().filter(move -> seen.partition(move.id()) != null).toList();
    SortedMap<String, Plan.TopicStamp> topics = new TreeMap<>();
    moves.forEach(
        move ->
            topics.computeIfAbsent(
                move.id().topic(),
                name -> Plan.TopicStamp.of(requireNonNull(seen.topics().get(name)))));
    List<Stage> stages = moves.isEmpty() ? List.of() : List.of(new Stage(1, 1, moves));
    return new Plan(
        seen.clusterId(),
        topics,
        new TreeMap<>(),
        moves,
        stages,
        Map.of(),
        Map.of(),
        Map.of(),
        Map.of());
  }

  private static List<ClusterStatus.Changed> settings(Observation seen, Loans loans) {
    SortedMap<SettingKey, SettingRecord> borrowed = seen.stillBorrowed(loans.settings());
    SortedSet<SettingKey> keys = new TreeSet<>(borrowed.keySet());
    seen.settings()
        .forEach(
            (key, value) -> {
              if ((key.setting().isRate() || key.setting().isList())
                  && !ThrottleList.parse(value.effective()).isEmpty()) {
                keys.add(key);
              }
            });
    return keys.stream()
        .map(
            key -> {
              SettingValue value = seen.setting(key);
              PlanNeeds plan =
                  borrowed.containsKey(key)
                      ? loans.planThat(needs -> needs.keys().contains(key))
                      : null;
              return new ClusterStatus.Changed(
                  key,
                  value.effective(),
                  value.own() == null && value.inherited() != null,
                  borrowed.get(key),
                  plan == null ? null : plan.path());
            })
        .toList();
  }

  /**
   * Picks the recorded runs that are unfinished. The records only say which runs are worth
   * checking; the state of the cluster decides.
   */
  private List<ClusterStatus.UnfinishedRun> unfinished(
      List<RecordedRun> recorded, Observation seen, Loans loans) {
    List<ClusterStatus.UnfinishedRun> runs = new ArrayList<>();
    for (RecordedRun run : recorded) {
      PlanNeeds needs = loans.plans().get(run.id());
      boolean active =
          run.running()
              || (needs != null
                  && !Collections.disjoint(
                      needs.keys(), seen.stillBorrowed(loans.settings()).keySet()));
      PlanStore plan = active || run.goal().isUnreached() ? run.plan().get() : null;
      PlanStatus status = plan == null ? null : statusOf(plan, run, seen);
      if (status == null ? active : status.isUnfinished()) {
        runs.add(new ClusterStatus.UnfinishedRun(run, plan, status));
      }
    }
    return runs;
  }

  private @Nullable PlanStatus statusOf(PlanStore plan, RecordedRun run, Observation seen) {
    try {
      return new StatusChecking(plan, run::running, clock)
          .check(requireNonNull(plan.savedPlan()), seen);
    } catch (RefusedException | InputException topicsGoneOrRecordDamaged) {
      return null;
    }
  }
}
