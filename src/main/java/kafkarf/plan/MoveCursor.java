package kafkarf.plan;

import java.util.List;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import org.jspecify.annotations.Nullable;

/**
 * Pairs partitions with their moves, with no look-ups. Both have to come in order of partition, and
 * no partition that has a move may be passed over.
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

  /** The list that the partition ends on. */
  public Replicas listOf(Topic topic, Partition partition) {
    Move move = moveOf(topic, partition);
    return move == null ? partition.replicas() : move.to();
  }
}
