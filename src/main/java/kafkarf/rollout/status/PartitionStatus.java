package kafkarf.rollout.status;

import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Route;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.Stall;
import org.jspecify.annotations.Nullable;

/**
 * How far one partition of a plan has come, according to one observation.
 *
 * @param partition the partition as observed; null if it is gone, or its topic was recreated
 * @param move the plan's move of the partition from its original list to its final list
 * @param stage the stage that the partition is in or waits for; its last stage when it is done
 * @param goesBack whether the partition belongs on its original list
 * @param undone whether the partition goes back because its topic was rolled back by name
 */
public record PartitionStatus(
    Move move,
    Route route,
    State state,
    @Nullable Partition partition,
    int stage,
    @Nullable Stall stall,
    boolean goesBack,
    boolean undone) {
  /**
   * Where a partition stands in relation to the replica list that it belongs on. The names appear
   * in JSON output.
   */
  public enum State {
    DONE,
    /** On the right list, but a replica is out of sync or its broker does not answer. */
    OUT_OF_SYNC,
    MOVING,
    WAITING,
    /**
     * Changed outside the plan: the partition is gone, its topic was recreated, or it is on a
     * replica list that the plan does not have.
     */
    DRIFTED,
    /** Back on its original list, because its topic was rolled back by name. */
    UNDONE
  }

  static PartitionStatus of(
      Move move,
      Route route,
      @Nullable Partition partition,
      boolean back,
      boolean undone,
      Observation seen) {
    boolean goesBack = back || undone;
    int at = route.locate(partition);
    if (partition == null || at == Route.OFF) {
      return new PartitionStatus(
          move, route, State.DRIFTED, partition, route.legTo(0).stage(), null, goesBack, undone);
    }
    Replicas finalList = goesBack ? move.from() : move.to();
    Replicas goal = partition.moving() ? partition.target() : finalList;
    boolean arrived = !partition.moving() && partition.replicas().equals(goal);
    Stall stall =
        arrived
            ? Stall.ofArrived(move.id(), partition, seen)
            : Stall.of(move.id(), partition, goal, seen, seen.sizes());
    State state;
    if (!arrived) {
      state = partition.moving() ? State.MOVING : State.WAITING;
    } else if (stall != null) {
      state = State.OUT_OF_SYNC;
    } else {
      state = undone ? State.UNDONE : State.DONE;
    }
    int stage = route.legTo(partition.moving() ? at : Math.min(route.end(), at + 1)).stage();
    return new PartitionStatus(move, route, state, partition, stage, stall, goesBack, undone);
  }

  /** Returns the status of this partition according to a later observation. */
  PartitionStatus again(@Nullable Partition now, Observation seen) {
    return of(move, route, now, goesBack, undone, seen);
  }

  public PartitionId id() {
    return move.id();
  }

  public Replicas original() {
    return move.from();
  }

  public Replicas target() {
    return move.to();
  }

  /**
   * The replica list that the partition belongs on: its original list if it is being rolled back,
   * and otherwise the plan's target.
   */
  public Replicas goal() {
    return goesBack ? original() : target();
  }
}
