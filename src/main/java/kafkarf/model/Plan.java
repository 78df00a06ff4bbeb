package kafkarf.model;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What to change and in which order.
 *
 * @param topics each changed topic as it was when the plan was made
 * @param moves one for each changed partition, from its original list to its final one, in order of
 *     partition
 * @param stages the same change in running order; stepwise, a partition is in several
 */
public record Plan(
    @Nullable String clusterId,
    SortedMap<String, TopicStamp> topics,
    List<Move> moves,
    List<Stage> stages) {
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

  /** Whether some move calls for holding its topic's min ISR. */
  public boolean needsHold() {
    Map<String, TopicStamp> byName = new HashMap<>(topics);
    byName.values().removeIf(stamp -> stamp.minIsr() < 2);
    return !byName.isEmpty()
        && moves.stream()
            .anyMatch(
                move ->
                    byName.containsKey(move.id().topic())
                        && Move.harmlessMinIsr(move.from(), move.to())
                            < requireNonNull(byName.get(move.id().topic())).minIsr());
  }

  /** A plan for this cluster, which must hold every partition that moves. */
  public static Plan of(ClusterState cluster, List<Move> moves, List<Stage> stages) {
    SortedMap<String, TopicStamp> topics = new TreeMap<>();
    String previous = "";
    for (Move move : moves) {
      if (!move.id().topic().equals(previous)) {
        previous = move.id().topic();
        topics.put(previous, TopicStamp.of(requireNonNull(cluster.topic(previous))));
      }
    }
    return new Plan(cluster.id(), topics, moves, stages);
  }
}
