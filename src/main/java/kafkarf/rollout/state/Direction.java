package kafkarf.rollout.state;

import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import kafkarf.message.Words;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.ReplicaId;
import kafkarf.model.Replicas;
import kafkarf.model.Route;
import kafkarf.rollout.records.PlanGoal;
import kafkarf.rollout.records.Records;
import org.jspecify.annotations.Nullable;

/**
 * Where a run takes a plan's partitions. Whatever differs between execute, rollback, cancel and
 * cleanup is decided here.
 *
 * @param untilStage the last stage that an execute runs
 * @param topics those that the operator has named; none stands for the whole plan
 */
public record Direction(Goal goal, int untilStage, Set<String> topics) {
  public static final int ALL_STAGES = Integer.MAX_VALUE;
  public static final Direction FORWARD = new Direction(Goal.EXECUTE, ALL_STAGES);
  public static final Direction BACK = new Direction(Goal.ROLLBACK, ALL_STAGES);
  public static final Direction HALT = new Direction(Goal.CANCEL, ALL_STAGES);
  public static final Direction CLEAN_UP = new Direction(Goal.CLEANUP, ALL_STAGES);

  public Direction(Goal goal, int untilStage) {
    this(goal, untilStage, Set.of());
  }

  /** Each has the name of its command. */
  public enum Goal {
    EXECUTE,
    ROLLBACK,
    CANCEL,
    CLEANUP
  }

  /**
   * The next move of a partition at rest.
   *
   * @param position where on its route the move ends
   * @param needed false if this run has no move for the partition
   * @param last the list that this run leaves it on
   * @param arrived whether it is at the end of the plan, or back at the start
   */
  public record Step(
      int position, int stage, int round, boolean needed, Replicas last, boolean arrived) {}

  public static Direction toward(PlanGoal.Aim aim) {
    return (aim.back() ? BACK : FORWARD).forTopics(new TreeSet<>(aim.topics()));
  }

  /**
   * The stored goal, unless a rollback has finished and the plan has since been taken forward
   * again.
   */
  public static PlanGoal goalAsSeen(Plan plan, Records records, Observation seen) {
    PlanGoal stored = records.goal();
    boolean redone = stored.wasRolledBack() && seen.hasBegun(plan);
    return redone ? stored.after(new PlanGoal.RedoneElsewhere()) : stored;
  }

  /** The direction that a plan as a whole is to be judged by. */
  public static Direction of(Plan plan, Records records, Observation seen) {
    return toward(goalAsSeen(plan, records, seen).whole());
  }

  public Direction forTopics(Set<String> names) {
    return new Direction(goal, untilStage, names);
  }

  /**
   * The part of a plan that this run works on. An execute leaves undone topics alone unless they
   * are named.
   */
  public Plan scope(Plan plan, Records records) {
    Set<String> left = isForward() ? records.undone() : Set.of();
    return goal == Goal.CLEANUP
        ? plan.withoutMoves()
        : plan.only(name -> topics.isEmpty() ? !left.contains(name) : topics.contains(name));
  }

  /** The directories that a file names are for its own lists, not for the way back. */
  public Map<ReplicaId, String> logDirs(Plan plan) {
    return isForward() ? plan.logDirs() : Map.of();
  }

  /** Whether no stage of the plan is left for a later run. */
  public boolean reachesEndOf(Plan plan) {
    return plan.stages().stream().allMatch(stage -> stage.number() <= untilStage);
  }

  public boolean isForward() {
    return goal == Goal.EXECUTE;
  }

  public boolean isBack() {
    return goal == Goal.ROLLBACK;
  }

  /** A cancel or a cleanup leaves the partitions at rest where they are. */
  public boolean submitsMoves() {
    return isForward() || isBack();
  }

  /** A whole move of the plan, the way round that this direction makes it. */
  public Move oriented(Move move) {
    return isBack() ? new Move(move.id(), move.to(), move.from()) : move;
  }

  private int destination(Route route) {
    return isBack() ? 0 : route.endWithin(untilStage);
  }

  /** A rollback goes to the original list in one move, and has no stages or rounds. */
  public Step nextStep(Route route, Partition partition) {
    int at = route.locate(partition);
    if (!isForward()) {
      boolean needed = !partition.replicas().equals(route.list(0));
      return new Step(0, 0, 0, needed, route.list(0), !needed && at == 0);
    }
    int position = at < destination(route) ? at + 1 : at;
    Route.Leg leg = route.legTo(position);
    boolean needed = position > 0 && !partition.replicas().equals(route.list(position));
    boolean arrived = !needed && at == route.end();

    Replicas last = lastList(route, at, partition);
    return new Step(position, leg.stage(), leg.round(), needed, last, arrived);
  }

  /** The list that this run leaves a partition on, which has reached a position on its route. */
  public Replicas lastList(Route route, int reached, Partition partition) {
    return switch (goal) {
      case EXECUTE -> route.list(Math.max(reached, destination(route)));
      case ROLLBACK -> route.list(0);
      case CANCEL, CLEANUP -> partition.source();
    };
  }

  /** All that this run does to a partition on its route, as one move; null if it submits none. */
  public @Nullable Move wholeMove(PartitionId id, Route route, Partition partition) {
    Replicas last =
        lastList(route, mustCancel(route, partition) ? 0 : route.locate(partition), partition);
    boolean laterStage = isForward() && destination(route) == 0 && !partition.moving();
    return laterStage || last.equals(partition.source())
        ? null
        : new Move(id, partition.source(), last);
  }

  /**
   * Whether a partition on its route is moving the wrong way. Such a move is never retargeted,
   * because Kafka would then forget the list to return to.
   */
  public boolean mustCancel(Route route, Partition partition) {
    if (!partition.moving()) {
      return false;
    }
    int heading = route.locate(partition);

    return !submitsMoves()
        || !partition.addedAndRemoved().isEmpty()
        || (isBack() ? heading != 0 : heading == 0 || heading < route.atRest(partition.source()));
  }

  /**
   * The replicas that this direction has copied to a partition, and that are not in sync. A
   * rollback that finds the original list has copied none, unless it has submitted a move itself.
   */
  public Replicas laggingCopies(Route route, Partition partition, boolean submitted) {
    Replicas copied = partition.replicas().minus(route.list(isBack() ? route.end() : 0));
    return isBack() && !submitted ? Replicas.NONE : copied.minus(partition.inSync());
  }

  /** Why lagging copies hold a partition back, or null. A rollback may be about to drop them. */
  public @Nullable WaitReason waitFor(Replicas lagging, Step next) {
    if (lagging.isEmpty() || (isBack() && next.needed())) {
      return null;
    }
    String replica = isBack() ? "its restored replica on " : "its new replica on ";
    return new WaitReason(
        WaitReason.Name.COPY_OUT_OF_SYNC,
        replica + Words.brokers(lagging.toList()) + " is not in sync");
  }

  /** Whether its moves wait for partitions outside the plan. Nothing outside stops a rollback. */
  public boolean yieldsToOthers() {
    return isForward();
  }
}
