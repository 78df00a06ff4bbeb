package kafkarf.model;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The replica lists that a plan takes one partition through, from the original list at position 0
 * to the target. A partition that is on none of them has <em>drifted</em>, and the drift guard
 * fires for it.
 */
public record Route(List<Leg> legs) {
  /** The position given to a partition that has drifted: its replica list is not on the route. */
  public static final int OFF = -1;

  /** One move along a route, with the stage and round that the move belongs to. */
  public record Leg(Move move, int stage, int round) {}

  /** Builds the route of every partition that a plan moves, in running order. */
  public static Map<PartitionId, Route> of(Plan plan) {
    Map<PartitionId, Route> routes = new LinkedHashMap<>(2 * plan.moves().size());
    for (Stage stage : plan.stages()) {
      for (Move move : stage.moves()) {
        routes
            .computeIfAbsent(move.id(), id -> new Route(new ArrayList<>(1)))
            .legs
            .add(new Leg(move, stage.number(), stage.round()));
      }
    }
    return routes;
  }

  /** The position of the target list, which is the last on the route. */
  public int end() {
    return legs.size();
  }

  public Replicas list(int position) {
    return position == 0 ? legs.get(0).move().from() : legs.get(position - 1).move().to();
  }

  /** The move that ends at a position; for position 0, the first move. */
  public Leg legTo(int position) {
    return legs.get(Math.max(0, position - 1));
  }

  /**
   * The position that the partition reaches once all stages up to and including {@code stage} have
   * run.
   */
  public int endWithin(int stage) {
    int position = 0;
    while (position < end() && legs.get(position).stage() <= stage) {
      position++;
    }
    return position;
  }

  /**
   * The position of a partition's replica list on the route or, if the partition is moving, of the
   * list that it is moving to. {@link #OFF} if that list is not on the route, or the partition is
   * null because it is gone.
   */
  public int locate(@Nullable Partition partition) {
    if (partition == null) {
      return OFF;
    }
    return partition.moving() ? exactly(partition.target()) : atRest(partition.replicas());
  }

  /**
   * The position of the replica list of a partition that is not moving, or {@link #OFF}. This
   * allows for the way a cancel reorders a list: cancelling [3,1] -> [2,1,3] leaves [1,3], which
   * still has the position of [3,1].
   */
  public int atRest(Replicas replicas) {
    int exact = exactly(replicas);
    for (int position = 0; exact == OFF && position <= end(); position++) {
      for (int toward = 0; replicas.sameBrokers(list(position)) && toward <= end(); toward++) {
        // A cancel keeps the target's order, followed by the replicas that were being removed.
        Replicas aimedAt = list(toward);
        if (!aimedAt.sameBrokers(replicas)
            && replicas.startsWith(aimedAt.within(replicas))
            && (aimedAt.countIn(replicas) > 0 || isSorted(replicas))) {
          return position;
        }
      }
    }
    return exact;
  }

  /** The position of the list that has these brokers in this very order, or {@link #OFF}. */
  public int exactly(Replicas replicas) {
    for (int position = end(); position >= 0; position--) {
      if (list(position).equals(replicas)) {
        return position;
      }
    }
    return OFF;
  }

  /**
   * Whether the broker ids ascend, which is the order in which Kafka lists the replicas being
   * removed.
   */
  private static boolean isSorted(Replicas replicas) {
    return IntStream.range(1, replicas.size()).allMatch(i -> replicas.get(i - 1) < replicas.get(i));
  }
}
