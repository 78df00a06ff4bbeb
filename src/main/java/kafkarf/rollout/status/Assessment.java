package kafkarf.rollout.status;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import kafkarf.message.Words;
import kafkarf.model.Brokers;
import kafkarf.model.Move;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Route;
import kafkarf.model.SettingKey;
import kafkarf.rollout.records.PlanGoal;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.state.Baseline;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.MinIsrStep;
import kafkarf.rollout.state.Notes;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.StopReason;
import org.jspecify.annotations.Nullable;

/**
 * Compares a plan with one observation of the cluster, to tell how far the plan has come and
 * whether it is done. This is the only judge of "done": the last check of a run, a dry run, status,
 * the report and the exit codes all use {@link #shortfalls}. The cluster is the truth, and the
 * records only explain it.
 *
 * @param options the options of the command that asks
 * @param minIsrs the plan's lasting changes of min ISR, reversed for a topic that is being rolled
 *     back
 * @param borrowed the settings that a run has yet to put back
 * @param undone the topics that were rolled back by name, if the whole plan is going forward
 */
public record Assessment(
    RunOptions options,
    Records records,
    Observation seen,
    List<PartitionStatus> partitions,
    Map<PartitionStatus.State, List<PartitionStatus>> byState,
    List<MinIsrStep> minIsrs,
    SortedMap<SettingKey, SettingRecord> borrowed,
    LeftoverSettings leftovers,
    UnplannedPartitions unplanned,
    Set<String> undone) {

  /**
   * Assesses a plan against an observation. The records have to be loaded after the observation was
   * made, so that they include every borrowed setting that the observation shows.
   */
  public static Assessment of(Plan plan, Records records, RunOptions options, Observation seen) {
    Direction direction = options.direction();
    Baseline baseline = new Baseline(plan, records, seen, false);
    baseline.requireSameCluster(seen);
    Set<String> undone =
        direction.isForward() && direction.topics().isEmpty() ? records.undone() : Set.of();
    Plan scope = direction.scope(plan, records);
    Plan judged = undone.isEmpty() ? scope : plan;
    Map<PartitionId, Route> routes = Route.of(judged);
    List<PartitionStatus> partitions = new ArrayList<>();
    for (Move move : judged.moves()) {
      PartitionId id = move.id();
      partitions.add(
          PartitionStatus.of(
              move,
              requireNonNull(routes.get(id)),
              baseline.partition(id, seen),
              direction.isBack(),
              undone.contains(id.topic()),
              seen));
    }
    Observation unborrowed = seen.without(records.loans().settings());
    List<MinIsrStep> minIsrs =
        judged.minIsrTargets().keySet().stream()
            .filter(any -> direction.submitsMoves())
            .map(
                name ->
                    baseline.minIsrStep(
                        name, direction.isBack() || undone.contains(name), unborrowed))
            .toList();
    SortedMap<SettingKey, SettingRecord> borrowed = seen.stillBorrowed(records.borrowed());
    Set<SettingKey> needed = new HashSet<>(records.needs().keys());
    Set<SettingKey> noted = Notes.takenOverIn(records.loans());
    Set<String> watched = noted.isEmpty() ? Set.of() : plan.watchedTopics();
    if (noted.stream().anyMatch(key -> !key.setting().isRate() && watched.contains(key.owner()))) {
      needed.addAll(noted);
    }
    borrowed
        .keySet()
        .removeIf(
            key ->
                !needed.contains(key)
                    && (key.setting().isRate() || !plan.topics().containsKey(key.owner())));
    return new Assessment(
        options,
        records,
        seen,
        partitions,
        partitions.stream().collect(groupingBy(PartitionStatus::state)),
        minIsrs,
        borrowed,
        LeftoverSettings.of(plan, records, baseline, unborrowed),
        UnplannedPartitions.of(scope, direction, baseline, seen),
        undone);
  }

  /**
   * Assesses the same observation again for the whole plan, whichever topics or stages this command
   * was limited to. {@code goal} says whether the plan is meant to go forward or be rolled back.
   */
  public Assessment ofWhole(Plan plan, PlanGoal goal) {
    return of(
        plan,
        records,
        RunOptions.toTheEnd(Direction.toward(goal.whole()), options.limits(), Set.of(), 0),
        seen);
  }

  public Direction direction() {
    return options.direction();
  }

  public List<PartitionStatus> in(PartitionStatus.State state) {
    return byState.getOrDefault(state, List.of());
  }

  /**
   * Lists every reason why the plan is not done, the most pressing first. Empty if the plan is
   * done.
   */
  public List<StopReason> shortfalls() {
    boolean moves = direction().submitsMoves();
    Map<StopReason, Boolean> applies = new LinkedHashMap<>();
    applies.put(
        StopReason.MOVES_LEFT,
        has(PartitionStatus.State.MOVING) || (moves && has(PartitionStatus.State.WAITING)));
    applies.put(StopReason.SKIPPED, moves && has(PartitionStatus.State.DRIFTED));
    applies.put(StopReason.DEGRADED, moves && has(PartitionStatus.State.OUT_OF_SYNC));
    applies.put(StopReason.SETTINGS_OWED, !borrowed.isEmpty());
    applies.put(
        StopReason.MIN_ISR_LEFT,
        minIsrs.stream()
            .anyMatch(
                step -> step.state() != MinIsrStep.State.DONE && !undone.contains(step.topic())));
    applies.put(StopReason.UNPLANNED, direction().isForward() && !unplanned.isEmpty());
    applies.put(StopReason.RECORD_DAMAGED, records.damaged());
    applies.put(StopReason.LEFTOVERS, leftovers.keepFromDone(options));
    applies.put(
        StopReason.Name.TOPICS_UNDONE.because(
            "what was rolled back by name stays so: " + Words.some(undone)),
        !undone.isEmpty());
    return applies.keySet().stream().filter(applies::get).toList();
  }

  private boolean has(PartitionStatus.State state) {
    return in(state).stream().anyMatch(each -> !undone.contains(each.id().topic()));
  }

  /** Whether every partition is where it belongs, and in sync, with every min ISR set. */
  public boolean hasArrived() {
    return in(PartitionStatus.State.DONE).size() + in(PartitionStatus.State.UNDONE).size()
            == partitions.size()
        && minIsrs.stream().allMatch(step -> step.state() == MinIsrStep.State.DONE);
  }

  /** Whether the plan has changes to make, and none of them has been begun. */
  public boolean isAllAhead() {
    return direction().submitsMoves()
        && hasChangesLeft()
        && in(PartitionStatus.State.WAITING).size() == partitions.size()
        && minIsrs.stream().allMatch(step -> step.state() == MinIsrStep.State.WAITING);
  }

  /** Whether some move or change of min ISR has yet to be made. */
  public boolean hasChangesLeft() {
    List<StopReason> left = shortfalls();
    return left.contains(StopReason.MOVES_LEFT) || left.contains(StopReason.MIN_ISR_LEFT);
  }

  /**
   * Whether the plan would be done, except that some replicas are out of sync, as when a broker has
   * died since.
   */
  public boolean isOnlyDegraded() {
    return shortfalls().equals(List.of(StopReason.DEGRADED));
  }

  /** Whether every replica list and min ISR is as it was before the plan. */
  public boolean isUntouched() {
    return partitions.stream()
            .allMatch(
                each ->
                    each.partition() != null && each.partition().replicas().equals(each.original()))
        && minIsrs.stream()
            .allMatch(step -> (step.state() == MinIsrStep.State.DONE) == step.back());
  }

  /**
   * Whether the plan's change has been made and is still in effect. It still counts if a broker has
   * gone down since, or if replicas have been moved without changing the replication factors.
   */
  public boolean isInForce() {
    return !direction().isBack()
        && (isOnlyDegraded() || (isSettled() && shortfalls().isEmpty()) || keepsOnlyItsFactors());
  }

  /**
   * Whether the plan changed replication factors and was finished, and the partitions still have
   * those factors, though replicas have since moved to other brokers, as in a rebalance.
   */
  public boolean keepsOnlyItsFactors() {
    return records.goal().wasExecuted()
        && shortfalls().equals(List.of(StopReason.SKIPPED))
        && partitions.stream()
            .allMatch(
                each ->
                    each.original().size() != each.target().size()
                        && each.partition() != null
                        && each.partition().source().size() == each.target().size());
  }

  /**
   * Whether the plan has been rolled back. Kafka's own scripts leave no record of a rollback, and
   * then the plan looks as if it had never run. So the caller says in {@code hasMoved} whether the
   * plan is known to have moved anything.
   */
  public boolean isRolledBack(boolean hasMoved) {
    if (direction().isBack()) {
      return isSettled() || isOnlyDegraded();
    }
    return hasMoved && isUntouched() && !has(PartitionStatus.State.MOVING) && !isSettled();
  }

  /**
   * Whether a run would have nothing left to do: every partition and min ISR is in place, and no
   * setting is still borrowed.
   */
  public boolean isSettled() {
    return hasArrived() && borrowed.isEmpty();
  }

  /**
   * Predicts why the plan would still not be done after a run, with the cluster as it is. Returns
   * the most pressing such reason, or null if a run would finish the plan.
   */
  public @Nullable StopReason shortfallAfterARun() {
    Brokers brokers = seen.brokers();
    Set<StopReason> mended =
        new HashSet<>(Set.of(StopReason.MOVES_LEFT, StopReason.MIN_ISR_LEFT, StopReason.DEGRADED));
    if (borrowed.keySet().stream()
        .allMatch(key -> !key.setting().isRate() || brokers.isUp(key.broker()))) {
      mended.add(StopReason.SETTINGS_OWED);
    }
    if (direction().equals(Direction.CLEAN_UP) && leftovers.inUse().isEmpty()) {
      mended.add(StopReason.LEFTOVERS);
    }
    boolean needsBrokerDown =
        direction().submitsMoves()
            && partitions.stream()
                .anyMatch(
                    each ->
                        !undone.contains(each.id().topic())
                            && !brokers.down(each.goal()).isEmpty());
    return needsBrokerDown
        ? StopReason.Name.BROKER_DOWN.because("it needs a broker that is down")
        : shortfalls().stream().filter(each -> !mended.contains(each)).findFirst().orElse(null);
  }

  /**
   * The partitions that have reached the list they belong on, and whose move changed the preferred
   * leader.
   */
  public List<PartitionId> reordered() {
    return partitions.stream()
        .filter(
            each ->
                direction().submitsMoves()
                    && each.move().changesPreferredLeader()
                    && !undone.contains(each.id().topic()))
        .filter(
            each ->
                each.state() == PartitionStatus.State.DONE
                    || each.state() == PartitionStatus.State.OUT_OF_SYNC)
        .map(PartitionStatus::id)
        .toList();
  }
}
