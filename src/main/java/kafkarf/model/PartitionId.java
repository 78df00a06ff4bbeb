package kafkarf.model;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Names one partition. Prints as Kafka does: {@code orders-3}. */
public record PartitionId(String topic, int partition) implements Comparable<PartitionId> {
  public PartitionId {
    if (partition < 0) {
      throw new IllegalArgumentException("partition " + partition + " is negative");
    }
  }

  @Override
  public int compareTo(PartitionId other) {
    int byTopic = topic.compareTo(other.topic);
    return byTopic != 0 ? byTopic : Integer.compare(partition, other.partition);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PartitionId id && partition == id.partition && topic.equals(id.topic);
  }

  /**
   * Spreads the hash codes of topics with numbered names. A record's default hash collides heavily
   * on them: topic-1 partition 31 and topic-2 partition 0 get the same code.
   */
  @Override
  public int hashCode() {
    return topic.hashCode() * 0x9E3779B1 + partition;
  }

  @Override
  public String toString() {
    return topic + "-" + partition;
  }

  public static List<String> topicsOf(Collection<PartitionId> partitions) {
    return partitions.stream().map(PartitionId::topic).distinct().toList();
  }
}
