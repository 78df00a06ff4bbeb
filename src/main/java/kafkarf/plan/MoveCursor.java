package kafkarf.plan;

import java.util.List;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import org.jspecify.annotations.Nullable;

/**
 * Finds each partition's move by walking a sorted list of moves, which is quicker than a map. The
 * caller must ask for partitions in the order of the moves, and must not skip a partition that has
 * a move.
 */
public final class MoveCursor {
  private final List<Move> moves;
  private int next;

  public MoveCursor(List<Move> moves) {
    this.moves = moves;
  }

  public @Nullable Move moveOf(Topic topic, Partition partition) {
    PartitionId id = next < moves.size() ? moves.get(next).id() : null;
    return id != null && id.partition() == partition.index() && id.topic().equals(topic.name())
        ? moves.get(next++)
        : null;
  }

  /**
   * The replica list that the partition has after its move, or its present list if it has no move.
   */
  public Replicas listOf(Topic topic, Partition partition) {
    Move move = moveOf(topic, partition);
    return move == null ? partition.replicas() : move.to();
  }
}
