package kafkarf.model;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import kafkarf.message.Words;
import org.jspecify.annotations.Nullable;

/**
 * A topic, with its partitions in order of number. Numbers are missing only if the input listed
 * just some of the partitions.
 */
public record Topic(
    String name, @Nullable String id, List<Partition> partitions, TopicSettings settings) {
  public static final int MAX_NAME_LENGTH = 249;

  public Topic {
    requireLegalName(name);
    partitions = List.copyOf(partitions);
    if (partitions.isEmpty()) {
      throw new IllegalArgumentException("topic " + name + " has no partitions");
    }
    for (int i = 1; i < partitions.size(); i++) {
      if (partitions.get(i - 1).index() >= partitions.get(i).index()) {
        throw new IllegalArgumentException(
            "the partitions of " + name + " are repeated or out of order");
      }
    }
  }

  /**
   * Returns the name, or throws IllegalArgumentException if Kafka does not allow it for a topic. A
   * legal name is also safe to write into JSON without escaping.
   */
  public static String requireLegalName(String name) {
    if (!isLegalName(name)) {
      throw new IllegalArgumentException(Words.quote(name) + " is not a legal topic name");
    }
    return name;
  }

  public static boolean isLegalName(String name) {
    boolean legal = name.length() <= MAX_NAME_LENGTH && !"..".startsWith(name);
    for (int i = 0; legal && i < name.length(); i++) {
      char c = name.charAt(i);
      legal = (c < 128 && Character.isLetterOrDigit(c)) || c == '.' || c == '_' || c == '-';
    }
    return legal;
  }

  public static boolean isInternal(String name) {
    return name.startsWith("__");
  }

  public @Nullable Partition partition(int index) {
    if (index < partitions.size() && partitions.get(index).index() == index) {
      return partitions.get(index);
    }
    Comparator<Object> byIndex = (each, key) -> ((Partition) each).index() - (Integer) key;
    int at = Collections.binarySearch(partitions, index, byIndex);
    return at < 0 ? null : partitions.get(at);
  }

  public static List<PartitionId> partitionsWhere(
      Collection<Topic> topics, BiPredicate<Topic, Partition> test) {
    List<PartitionId> ids = new ArrayList<>();
    for (Topic topic : topics) {
      for (Partition partition : topic.partitions) {
        if (test.test(topic, partition)) {
          ids.add(topic.idOf(partition));
        }
      }
    }
    return ids;
  }

  public PartitionId idOf(Partition partition) {
    return new PartitionId(name, partition.index());
  }

  public boolean acceptsAcksAll(Partition partition) {
    return partition.inSync().size() >= settings.effectiveMinIsr(partition.replicas().size());
  }

  public Topic mapPartitions(UnaryOperator<Partition> change) {
    return new Topic(name, id, partitions.stream().map(change).toList(), settings);
  }

  public Topic filterPartitions(Predicate<Partition> keep) {
    return new Topic(name, id, partitions.stream().filter(keep).toList(), settings);
  }

  public Topic withMinIsr(int minIsr) {
    return withSettings(settings.withMinIsr(minIsr));
  }

  public Topic withSettings(TopicSettings changed) {
    return new Topic(name, id, partitions, changed);
  }
}
