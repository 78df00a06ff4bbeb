package kafkarf.model;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What to change and in which order.
 *
 * @param topics each changed topic as it was when the plan was made
 * @param moves one for each changed partition, from its original list to its final one, in order of
 *     partition
 * @param stages the same change in running order; stepwise, a partition is in several
 * @param partitionCounts how many partitions each topic had, where that is known
 * @param alreadyInPlace for the plan of a bare file, the lists in it that needed no move
 */
public record Plan(
    @Nullable String clusterId,
    SortedMap<String, TopicStamp> topics,
    List<Move> moves,
    List<Stage> stages,
    Map<String, Integer> partitionCounts,
    Map<PartitionId, Replicas> alreadyInPlace) {
  /** Enough of a topic to tell later whether it is still the same. */
  public record TopicStamp(@Nullable String id, int minIsr) {
    public static TopicStamp of(Topic topic) {
      return new TopicStamp(topic.id(), topic.settings().minIsr());
    }
  }

  public Plan {
    topics = Collections.unmodifiableSortedMap(new TreeMap<>(topics));
    moves = List.copyOf(moves);
    stages = List.copyOf(stages);
    if (moves.isEmpty() != stages.isEmpty()) {
      throw new IllegalArgumentException("the stages do not add up to the plan");
    }
  }

  public Plan withAlreadyInPlace(Map<PartitionId, Replicas> lists) {
    return new Plan(clusterId, topics, moves, stages, partitionCounts, lists);
  }

  /** The topics that have to be seen before the plan can be called done. */
  public Set<String> watchedTopics() {
    Set<String> names = new HashSet<>(topics.keySet());
    alreadyInPlace.keySet().forEach(id -> names.add(id.topic()));
    return names;
  }

  /** The topics that can need their min ISR held, with its value. */
  public Map<String, Integer> minIsrsAboveOne() {
    return topics.entrySet().stream()
        .filter(topic -> topic.getValue().minIsr() > 1)
        .collect(Collectors.toMap(Map.Entry::getKey, topic -> topic.getValue().minIsr()));
  }

  /** Whether some move calls for holding its topic's min ISR. */
  public boolean needsHold() {
    Map<String, Integer> minIsr = minIsrsAboveOne();
    return !minIsr.isEmpty()
        && moves.stream()
            .anyMatch(
                m ->
                    Move.harmlessMinIsr(m.from(), m.to()) < minIsr.getOrDefault(m.id().topic(), 1));
  }

  /** A plan for this cluster, which must hold every partition that moves. */
  public static Plan of(ClusterState cluster, List<Move> moves, List<Stage> stages) {
    SortedMap<String, TopicStamp> topics = new TreeMap<>();
    Map<String, Integer> counts = new HashMap<>();
    String previous = "";
    for (Move move : moves) {
      if (!move.id().topic().equals(previous)) {
        previous = move.id().topic();
        Topic topic = requireNonNull(cluster.topic(previous));
        topics.put(previous, TopicStamp.of(topic));
        counts.put(previous, topic.partitions().get(topic.partitions().size() - 1).index() + 1);
      }
    }
    return new Plan(cluster.id(), topics, moves, stages, counts, Map.of());
  }
}
