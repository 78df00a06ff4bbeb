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

  /**
   * One of the moves that take a partition from its original replica list to its target, with the
   * plan's stage and round that the move belongs to.
   */
  public record Leg(Move move, int stage, int round) {}

  /**
   * Builds, for every partition that a plan moves, the sequence of replica lists that it goes
   * through. The partitions are in running order.
   */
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

  /**
   * The position of the target list, the last of the replica lists that the plan takes the
   * partition through. The original list is at 0.
   */
  public int end() {
    return legs.size();
  }

  public Replicas list(int position) {
    return position == 0 ? legs.get(0).move().from() : legs.get(position - 1).move().to();
  }

  /**
   * The move that brings the partition to the replica list at this position in its planned
   * sequence. For position 0, the original list, it is the first move.
   */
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
   * Finds how far a partition has come: the position of its replica list among those that the plan
   * takes it through or, if it is moving, of the list that it is moving to. {@link #OFF} if the
   * plan has no such list, or the partition is null because it is gone.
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

  /**
   * The position, among the replica lists that the plan takes the partition through, of the list
   * with these brokers in this very order; {@link #OFF} if there is none.
   */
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
