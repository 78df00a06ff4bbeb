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
 * Which way a run takes a plan's partitions, and how far. Whatever differs between execute,
 * rollback, cancel and cleanup is decided here.
 *
 * @param untilStage the last stage that an execute runs
 * @param topics the topics that the operator has named; empty for the whole plan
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

  /** The command that a run carries out. */
  public enum Goal {
    EXECUTE,
    ROLLBACK,
    CANCEL,
    CLEANUP
  }

  /**
   * The next move of a partition that is not being reassigned.
   *
   * @param position where the move ends on the partition's {@link Route}
   * @param needed false if this run has no move for the partition
   * @param last the replica list that this run leaves the partition on
   * @param arrived whether the partition is already on the plan's final list or, in a rollback, on
   *     its original list
   */
  public record Step(
      int position, int stage, int round, boolean needed, Replicas last, boolean arrived) {}

  public static Direction toward(PlanGoal.Aim aim) {
    return (aim.back() ? BACK : FORWARD).forTopics(new TreeSet<>(aim.topics()));
  }

  /**
   * The plan's goal, corrected by what the cluster shows. This is the stored goal, unless a
   * rollback had finished and another tool or machine has since taken the plan forward again.
   */
  public static PlanGoal goalAsSeen(Plan plan, Records records, Observation seen) {
    PlanGoal stored = records.goal();
    boolean redone = stored.wasRolledBack() && seen.hasBegun(plan);
    return redone ? stored.after(new PlanGoal.RedoneElsewhere()) : stored;
  }

  /**
   * The direction in which the plan as a whole is going, forward or back. Whether the plan is done
   * is judged by this direction.
   */
  public static Direction of(Plan plan, Records records, Observation seen) {
    return toward(goalAsSeen(plan, records, seen).whole());
  }

  public Direction forTopics(Set<String> names) {
    return new Direction(goal, untilStage, names);
  }

  /**
   * The part of a plan that this run works on. An execute leaves out the topics that were rolled
   * back by name, unless the operator names them again. A cleanup has no moves.
   */
  public Plan scope(Plan plan, Records records) {
    Set<String> left = isForward() ? records.undone() : Set.of();
    return goal == Goal.CLEANUP
        ? plan.withoutMoves()
        : plan.only(name -> topics.isEmpty() ? !left.contains(name) : topics.contains(name));
  }

  /**
   * The log directories in which this run is to place replicas. The directories that a reassignment
   * file names are for the file's own lists, so only an execute uses them.
   */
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

  /**
   * Whether the run starts reassignments, as an execute or a rollback does. A cancel or a cleanup
   * starts none.
   */
  public boolean submitsMoves() {
    return isForward() || isBack();
  }

  /**
   * Returns a move of the plan as this run would make it: reversed for a rollback, and otherwise
   * unchanged.
   */
  public Move oriented(Move move) {
    return isBack() ? new Move(move.id(), move.to(), move.from()) : move;
  }

  private int destination(Route route) {
    return isBack() ? 0 : route.endWithin(untilStage);
  }

  /**
   * Works out the next move of a partition that is not being reassigned. An execute moves it to the
   * next of the replica lists that the plan takes it through (its route). A rollback goes to the
   * original list in one move, whatever the plan's stages.
   */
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

  /**
   * The replica list that a partition will have when this run ends.
   *
   * @param reached the position on its route that the partition has already reached
   */
  public Replicas lastList(Route route, int reached, Partition partition) {
    return switch (goal) {
      case EXECUTE -> route.list(Math.max(reached, destination(route)));
      case ROLLBACK -> route.list(0);
      case CANCEL, CLEANUP -> partition.source();
    };
  }

  /**
   * Everything that this run does to a partition, merged into one move. Null if the run leaves the
   * partition's replica list as it is. The partition must be on its route.
   */
  public @Nullable Move wholeMove(PartitionId id, Route route, Partition partition) {
    Replicas last =
        lastList(route, mustCancel(route, partition) ? 0 : route.locate(partition), partition);
    boolean laterStage = isForward() && destination(route) == 0 && !partition.moving();
    return laterStage || last.equals(partition.source())
        ? null
        : new Move(id, partition.source(), last);
  }

  /**
   * Whether this run has to cancel a partition's reassignment in flight: because it goes the wrong
   * way, can never end, or the run is a cancel or a cleanup. The partition must be on one of the
   * replica lists of its {@link Route}. A reassignment is never given a new target instead, because
   * Kafka would then forget the list to return to.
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
   * The replicas that moves in this direction have added to a partition, and that are not in sync.
   * In a rollback there are none unless a move back was {@code submitted}, since the partition may
   * never have left its original list.
   */
  public Replicas laggingCopies(Route route, Partition partition, boolean submitted) {
    Replicas copied = partition.replicas().minus(route.list(isBack() ? route.end() : 0));
    return isBack() && !submitted ? Replicas.NONE : copied.minus(partition.inSync());
  }

  /**
   * The reason to block a partition whose added replicas are out of sync, or null if it need not
   * wait. A rollback that still has a move to make does not wait, since that move may drop the
   * lagging replicas.
   */
  public @Nullable WaitReason waitFor(Replicas lagging, Step next) {
    if (lagging.isEmpty() || (isBack() && next.needed())) {
      return null;
    }
    String replica = isBack() ? "its restored replica on " : "its new replica on ";
    return new WaitReason(
        WaitReason.Name.COPY_OUT_OF_SYNC,
        replica + Words.brokers(lagging.toList()) + " is not in sync");
  }

  /**
   * Whether this run's moves wait when partitions outside the plan are in trouble. Only an execute
   * waits; nothing outside the plan stops a rollback.
   */
  public boolean yieldsToOthers() {
    return isForward();
  }
}
