package kafkarf.model;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What to change and in which order.
 *
 * @param topics each changed topic as it was when the plan was made
 * @param minIsrTargets the min ISR that some of these topics are to keep from now on
 * @param moves one for each changed partition, from its original list to its final one, in order of
 *     partition
 * @param stages the same change in running order; stepwise, a partition is in several
 * @param partitionCounts how many partitions each topic had, where that is known
 * @param alreadyInPlace for the plan of a bare file, the lists in it that needed no move
 * @param logDirs for the plan of a bare file, the directories that it names
 * @param found the {@link ClusterState#overrides} of its topics and brokers when it was made
 */
public record Plan(
    @Nullable String clusterId,
    SortedMap<String, TopicStamp> topics,
    SortedMap<String, Integer> minIsrTargets,
    List<Move> moves,
    List<Stage> stages,
    Map<String, Integer> partitionCounts,
    Map<PartitionId, Replicas> alreadyInPlace,
    Map<ReplicaId, String> logDirs,
    Map<SettingKey, Optional<String>> found) {
  /**
   * Enough of a topic to tell later whether it is still the same.
   *
   * @param minIsrInherited learned by a run, for a topic whose min ISR the plan changes
   * @param uncleanElection whether the plan found unclean elections allowed
   */
  public record TopicStamp(
      @Nullable String id, int minIsr, @Nullable Boolean minIsrInherited, boolean uncleanElection) {
    public TopicStamp(@Nullable String id, int minIsr, @Nullable Boolean minIsrInherited) {
      this(id, minIsr, minIsrInherited, false);
    }

    public TopicStamp(@Nullable String id, int minIsr) {
      this(id, minIsr, null);
    }

    /** Kafka's default of 1 where it is unknown. */
    public int assumedMinIsr() {
      return Math.max(1, minIsr);
    }

    /** False only if both ids are known, and differ. */
    public boolean fits(Topic topic) {
      return id == null || topic.id() == null || id.equals(topic.id());
    }

    public static TopicStamp of(Topic topic) {
      return new TopicStamp(
          topic.id(), topic.settings().minIsr(), null, topic.settings().uncleanElection());
    }
  }

  public Plan {
    topics = Collections.unmodifiableSortedMap(new TreeMap<>(topics));
    minIsrTargets = Collections.unmodifiableSortedMap(new TreeMap<>(minIsrTargets));
    moves = List.copyOf(moves);
    stages = List.copyOf(stages);
    if (moves.isEmpty() != stages.isEmpty()) {
      throw new IllegalArgumentException("the stages do not add up to the plan");
    }
  }

  /** The plan of a command that has none. */
  public static Plan empty() {
    return new Plan(
        null,
        new TreeMap<>(),
        new TreeMap<>(),
        List.of(),
        List.of(),
        Map.of(),
        Map.of(),
        Map.of(),
        Map.of());
  }

  public boolean isEmpty() {
    return moves.isEmpty() && minIsrTargets.isEmpty();
  }

  /** Whether a cluster has none of its topics, by name or by id. */
  public boolean isAbsentFrom(Function<String, @Nullable Topic> cluster) {
    return !topics.isEmpty()
        && topics.entrySet().stream()
            .noneMatch(
                planned -> {
                  Topic topic = cluster.apply(planned.getKey());
                  return topic != null && planned.getValue().fits(topic);
                });
  }

  public Plan forFile(Map<PartitionId, Replicas> inPlace, Map<ReplicaId, String> dirs) {
    return new Plan(
        clusterId, topics, minIsrTargets, moves, stages, partitionCounts, inPlace, dirs, found);
  }

  /** The part of the plan that concerns some topics. Its stages keep their numbers. */
  public Plan only(Predicate<String> topic) {
    if (watchedTopics().stream().allMatch(topic)) {
      return this;
    }
    SortedMap<String, TopicStamp> stamps = new TreeMap<>(topics);
    stamps.keySet().removeIf(topic.negate());
    SortedMap<String, Integer> targets = new TreeMap<>(minIsrTargets);
    targets.keySet().removeIf(topic.negate());
    Map<PartitionId, Replicas> inPlace = new TreeMap<>(alreadyInPlace);
    inPlace.keySet().removeIf(id -> !topic.test(id.topic()));
    Predicate<Move> kept = move -> topic.test(move.id().topic());
    List<Stage> rest =
        stages.stream()
            .filter(stage -> stage.moves().stream().anyMatch(kept))
            .map(s -> new Stage(s.number(), s.round(), s.moves().stream().filter(kept).toList()))
            .toList();
    return new Plan(
        clusterId,
        stamps,
        targets,
        moves.stream().filter(kept).toList(),
        rest,
        partitionCounts,
        inPlace,
        logDirs,
        found);
  }

  /** The same topics, with nothing to move. */
  public Plan withoutMoves() {
    return new Plan(
        clusterId,
        topics,
        minIsrTargets,
        List.of(),
        List.of(),
        partitionCounts,
        Map.of(),
        Map.of(),
        found);
  }

  /**
   * The brokers that a moving partition is on, before or after, and those that a bare file lists.
   */
  public Set<Integer> brokers() {
    Set<Integer> brokers = brokersOf(moves);
    alreadyInPlace.values().forEach(list -> list.addTo(brokers));
    return brokers;
  }

  private static Set<Integer> brokersOf(List<Move> moves) {
    Set<Integer> brokers = new HashSet<>();
    for (Move move : moves) {
      move.from().addTo(brokers);
      move.to().addTo(brokers);
    }
    return brokers;
  }

  /** For each of these brokers that a moving partition starts on, those partitions. */
  public SortedMap<Integer, List<PartitionId>> leaving(Set<Integer> brokers) {
    SortedMap<Integer, List<PartitionId>> leaving = new TreeMap<>();
    for (int broker : brokers) {
      leaving.put(
          broker, moves.stream().filter(m -> m.from().contains(broker)).map(Move::id).toList());
    }
    leaving.values().removeIf(List::isEmpty);
    return leaving;
  }

  /** The topics that have to be seen before the plan can be called done. */
  public Set<String> watchedTopics() {
    Set<String> names = new HashSet<>(topics.keySet());
    alreadyInPlace.keySet().forEach(id -> names.add(id.topic()));
    return names;
  }

  /**
   * The topics that can need their min ISR held, with its value while their partitions move. In
   * either direction that is the lower of the old and the new.
   */
  public Map<String, Integer> minIsrsAboveOne() {
    Map<String, Integer> above = new HashMap<>();
    topics.forEach(
        (name, stamp) -> {
          int least = Math.min(stamp.minIsr(), minIsrTargets.getOrDefault(name, Integer.MAX_VALUE));
          if (least > 1) {
            above.put(name, least);
          }
        });
    return above;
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
  public static Plan of(
      ClusterState cluster,
      List<Move> moves,
      List<Stage> stages,
      SortedMap<String, Integer> minIsrTargets) {
    SortedMap<String, TopicStamp> topics = new TreeMap<>();
    minIsrTargets
        .keySet()
        .forEach(name -> topics.put(name, TopicStamp.of(requireNonNull(cluster.topic(name)))));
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
    Map<SettingKey, Optional<String>> found = new HashMap<>(cluster.overrides());
    Set<Integer> brokers = found.isEmpty() ? Set.of() : brokersOf(moves);
    found
        .keySet()
        .removeIf(
            key ->
                key.setting().isRate()
                    ? !brokers.contains(key.broker())
                    : !topics.containsKey(key.owner()));
    return new Plan(
        cluster.id(), topics, minIsrTargets, moves, stages, counts, Map.of(), Map.of(), found);
  }
}
