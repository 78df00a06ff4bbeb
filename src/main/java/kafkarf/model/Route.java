package kafkarf.model;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The lists that a plan takes one partition through, from the original at position 0 to the target.
 * The drift guard fires for a partition that is nowhere on its route.
 */
public record Route(List<Leg> legs) {
  /** The position of a partition that has drifted. */
  public static final int OFF = -1;

  /** One move, with the stage and round that it belongs to. */
  public record Leg(Move move, int stage, int round) {}

  /** Every partition's route, in running order. */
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

  /** The position of the target. */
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

  /** The furthest position that the stages up to this one reach. */
  public int endWithin(int stage) {
    int position = 0;
    while (position < end() && legs.get(position).stage() <= stage) {
      position++;
    }
    return position;
  }

  /**
   * Where a partition is or, if it is moving, where it is heading. One that is gone has drifted.
   */
  public int locate(@Nullable Partition partition) {
    return partition == null
        ? OFF
        : partition.moving() ? exactly(partition.target()) : atRest(partition.replicas());
  }

  /**
   * The position of a list. A cancel reorders a list: cancelling [3,1] -> [2,1,3] leaves [1,3],
   * which is still the position of [3,1].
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

  /** The position of exactly this list, or {@link #OFF}. */
  public int exactly(Replicas replicas) {
    for (int position = end(); position >= 0; position--) {
      if (list(position).equals(replicas)) {
        return position;
      }
    }
    return OFF;
  }

  /** Kafka lists the replicas being removed in order of id. */
  private static boolean isSorted(Replicas replicas) {
    return IntStream.range(1, replicas.size()).allMatch(i -> replicas.get(i - 1) < replicas.get(i));
  }
}
