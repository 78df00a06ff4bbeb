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
 * Where one partition of a plan stands.
 *
 * @param partition null if it is gone, or its topic was recreated
 * @param move the plan's whole move of it
 * @param stage the stage that it is in or waits for; its last one when it is done
 * @param goesBack whether it belongs on its original list
 * @param undone whether that is because its topic was rolled back by name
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
    Replicas goal = partition.moving() ? partition.target() : goesBack ? move.from() : move.to();
    boolean arrived = !partition.moving() && partition.replicas().equals(goal);
    Stall stall =
        arrived
            ? Stall.ofArrived(move.id(), partition, seen)
            : Stall.of(move.id(), partition, goal, seen, seen.sizes());
    State underWay = partition.moving() ? State.MOVING : State.WAITING;
    State state =
        !arrived
            ? underWay
            : stall != null ? State.OUT_OF_SYNC : undone ? State.UNDONE : State.DONE;
    int stage = route.legTo(partition.moving() ? at : Math.min(route.end(), at + 1)).stage();
    return new PartitionStatus(move, route, state, partition, stage, stall, goesBack, undone);
  }

  /** The same partition, by a later observation. */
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

  /** The list that it belongs on. */
  public Replicas goal() {
    return goesBack ? original() : target();
  }
}
