package kafkarf.rollout.status;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Replicas;
import kafkarf.model.Route;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.Loan;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.settings.KnownLoans;
import kafkarf.rollout.state.Baseline;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.MinIsrStep;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.traffic.Forecast;
import kafkarf.rollout.traffic.Quotas;
import kafkarf.rollout.traffic.TrafficMeter;
import org.jspecify.annotations.Nullable;

/**
 * Where each partition of a plan stands, from the plan and the cluster alone.
 *
 * @param direction that of the last run. After a rollback, "done" means back at the original list.
 * @param minIsrs the plan's lasting changes, each the way round that its topic is going
 * @param borrowed the settings that a run has yet to put back
 * @param holds every min ISR that is held, by this plan or another
 */
public record PlanStatus(
    Direction direction,
    List<Entry> entries,
    Map<State, List<Entry>> byState,
    List<MinIsrStep> minIsrs,
    long bytesDone,
    long bytesTotal,
    SortedMap<SettingKey, Loan> borrowed,
    List<Hold> holds,
    LeftoverSettings leftovers,
    UnplannedPartitions unplanned,
    Forecast forecast,
    List<SlowedReplicas> slowed) {
  /** The names appear in JSON output. */
  public enum State {
    DONE,
    OUT_OF_SYNC,
    MOVING,
    WAITING,
    DRIFTED,
    /** Back on its original list, because its topic was rolled back by name. */
    UNDONE
  }

  /**
   * One partition.
   *
   * @param partition null if it is gone, or its topic was recreated
   * @param stage the stage that it is in or waits for; its last one when it is done
   * @param goesBack whether it belongs on its original list
   */
  public record Entry(
      PartitionId id,
      State state,
      @Nullable Partition partition,
      Replicas original,
      Replicas target,
      int stage,
      List<Progress.Copy> copies,
      @Nullable Stall stall,
      boolean goesBack) {
    private Entry ofUndoneTopic() {
      return new Entry(
          id,
          state == State.DONE ? State.UNDONE : state,
          partition,
          original,
          target,
          stage,
          copies,
          stall,
          true);
    }

    private boolean hasLeftOriginal() {
      return partition != null && !partition.replicas().sameBrokers(original);
    }
  }

  /**
   * Compares the plan with an observation that the meter has seen. {@code left} has the moves still
   * to be made.
   */
  public static PlanStatus of(
      Plan plan, Records records, Observation seen, List<Move> left, TrafficMeter traffic) {
    Baseline baseline = new Baseline(plan, records, seen, false);
    baseline.requireSameCluster(seen);
    Direction direction = Direction.of(records.run());
    Set<String> undone = direction.isBack() ? Set.of() : records.undone();
    Map<PartitionId, Route> routes = Route.of(plan);
    Limits limits = records.limits();
    Quotas quotas =
        traffic.quotas(
            limits.throttle(),
            ratesInUse(routes.keySet(), seen),
            KnownLoans.recorded(records).theirRates(seen));
    traffic.observeCopies(seen, quotas);
    Forecast forecast = traffic.forecast(left, quotas, limits);
    Map<PartitionId, Stall> outgrowing = new HashMap<>();
    forecast.outgrown().forEach(stall -> outgrowing.put(stall.id(), stall));
    List<Entry> entries = new ArrayList<>();
    long total = 0;
    long toCopy = 0;
    for (Move move : plan.moves()) {
      Topic topic = seen.topics().get(move.id().topic());
      Partition partition =
          topic == null || baseline.recreated(topic) != null
              ? null
              : topic.partition(move.id().partition());
      Route route = requireNonNull(routes.get(move.id()));
      Stall slow =
          outgrowing.getOrDefault(
              move.id(), partition == null ? null : traffic.notCatchingUp(move.id(), partition));
      boolean isUndone = undone.contains(move.id().topic());
      Entry entry =
          isUndone
              ? entry(move, route, partition, Direction.BACK, seen, slow).ofUndoneTopic()
              : entry(move, route, partition, direction, seen, slow);
      entries.add(entry);
      if (partition != null && entry.state() != State.DRIFTED && !isUndone) {
        Replicas wanted = direction.oriented(move).added();
        total += wanted.size() * partition.knownBytes();
        toCopy += wanted.minus(partition.replicas()).size() * partition.knownBytes();
        for (Progress.Copy copy : entry.copies()) {
          toCopy += wanted.contains(copy.broker()) ? copy.left() : 0;
        }
      }
    }
    SortedMap<SettingKey, Loan> borrowed = seen.stillOwed(records.owed());
    Set<SettingKey> claimed = records.claim().keys();
    borrowed
        .keySet()
        .removeIf(
            key ->
                !claimed.contains(key)
                    && (key.setting().isRate() || !plan.topics().containsKey(key.owner())));
    LeftoverSettings leftovers = LeftoverSettings.of(plan, records, seen);
    UnplannedPartitions unplanned =
        UnplannedPartitions.of(direction.scope(plan, records), direction, baseline, seen);
    boolean throttling =
        !borrowed.isEmpty() || entries.stream().anyMatch(entry -> entry.state() == State.MOVING);
    // The plan's rates wake every list. Without them, only what keeps it from being done matters.
    List<SlowedReplicas> slowed =
        SlowedReplicas.of(borrowed, seen).stream()
            .filter(each -> throttling || each.partitions().stream().anyMatch(routes::containsKey))
            .toList();
    Observation own = seen.without(records.ledger().loans());
    return new PlanStatus(
        direction,
        entries,
        entries.stream().collect(Collectors.groupingBy(Entry::state)),
        plan.minIsrTargets().keySet().stream()
            .map(
                name -> baseline.minIsrStep(name, direction.isBack() || undone.contains(name), own))
            .toList(),
        Math.max(0, total - toCopy),
        total,
        borrowed,
        Hold.in(records.ledger(), seen),
        leftovers,
        unplanned,
        forecast,
        slowed);
  }

  /** The rates that the plan's copies in flight are under, whoever started them. */
  private static Map<SettingKey, String> ratesInUse(Set<PartitionId> planned, Observation seen) {
    List<SettingKey> keys = new ArrayList<>();
    for (PartitionId id : seen.reassignments().keySet()) {
      Partition partition = seen.partition(id);
      if (planned.contains(id) && partition != null && partition.hasLeader()) {
        keys.add(SettingKey.of(Setting.LEADER_RATE, partition.leader()));
        partition.adding().stream()
            .forEach(broker -> keys.add(SettingKey.of(Setting.FOLLOWER_RATE, broker)));
      }
    }
    Map<SettingKey, String> rates = new HashMap<>();
    keys.forEach(
        key ->
            rates.put(
                key,
                requireNonNullElse(seen.setting(key).effective(), Long.toString(Long.MAX_VALUE))));
    return rates;
  }

  private static Entry entry(
      Move move,
      Route route,
      @Nullable Partition partition,
      Direction direction,
      Observation seen,
      @Nullable Stall slow) {
    PartitionId id = move.id();
    int at = partition == null ? Route.OFF : route.locate(partition);
    if (partition == null || at == Route.OFF) {
      int stage = route.legTo(0).stage();
      return new Entry(
          id,
          State.DRIFTED,
          partition,
          move.from(),
          move.to(),
          stage,
          List.of(),
          null,
          direction.isBack());
    }
    Replicas goal = partition.moving() ? partition.target() : direction.oriented(move).to();
    State state = partition.moving() ? State.MOVING : State.WAITING;
    Stall stall = Stall.of(id, partition, goal, seen, seen.sizes());
    if (!partition.moving() && partition.replicas().equals(goal)) {
      stall = Stall.ofArrived(id, partition, seen);
      state = stall == null ? State.DONE : State.OUT_OF_SYNC;
    }
    int stage = route.legTo(partition.moving() ? at : Math.min(route.end(), at + 1)).stage();
    List<Progress.Copy> copies = Progress.Copy.of(id, seen);
    stall = stall != null ? stall : slow;
    return new Entry(
        id, state, partition, move.from(), move.to(), stage, copies, stall, direction.isBack());
  }

  /**
   * The counts. A partition that has drifted, or was undone, counts as skipped. There is a time
   * left only if the plan {@code goesOn}.
   */
  public Progress progress(RateEstimator estimator, boolean goesOn) {
    int done = in(State.DONE).size();
    int moving = in(State.MOVING).size();
    int skipped = in(State.DRIFTED).size() + in(State.UNDONE).size();
    boolean flowing =
        goesOn
            && moving > 0
            && forecast.outgrown().isEmpty()
            && in(State.MOVING).stream().allMatch(entry -> entry.stall() == null);
    return new Progress(
        done,
        moving,
        entries.size() - done - moving - skipped,
        direction.isBack()
            ? 0
            : (int) in(State.WAITING).stream().filter(Entry::hasLeftOriginal).count(),
        skipped,
        bytesDone,
        bytesTotal,
        estimator.rate(),
        flowing
            ? estimator.secondsLeft(
                forecast, bytesDone, bytesTotal, entries.size() - done - skipped)
            : null,
        forecast.writeRate(),
        Progress.Copy.slowest(
            entries.stream()
                .map(Entry::copies)
                .filter(copies -> !copies.isEmpty())
                .flatMap(List::stream)),
        entries.stream().map(Entry::stall).filter(Objects::nonNull).toList());
  }

  /** The topics that were rolled back by name, and are back. */
  public SortedSet<String> undone() {
    SortedSet<String> topics = new TreeSet<>();
    in(State.UNDONE).forEach(entry -> topics.add(entry.id().topic()));
    minIsrs.stream()
        .filter(step -> step.back() && !direction.isBack() && step.state() == MinIsrStep.State.DONE)
        .forEach(step -> topics.add(step.topic()));
    return topics;
  }

  public List<Entry> in(State state) {
    return byState.getOrDefault(state, List.of());
  }

  /**
   * Whether every partition is where the last run was heading, and in sync, with every min ISR set
   * and nothing still borrowed.
   */
  public boolean settled() {
    return borrowed.isEmpty()
        && minIsrs.stream().allMatch(step -> step.state() == MinIsrStep.State.DONE)
        && in(State.DONE).size() + in(State.UNDONE).size() == entries.size();
  }
}
