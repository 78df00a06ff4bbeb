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
 * A change to a cluster: which partitions get which replica lists, in what order, and which topics
 * get a new min ISR. A plan comes from the planner, or from a <em>bare file</em>: a Kafka
 * reassignment file that is run by itself, with no plan folder.
 *
 * @param topics each changed topic as it was when the plan was made
 * @param minIsrTargets the new, lasting min ISR of each topic for which the plan changes it
 * @param moves one move for each changed partition, from its original list to its final list,
 *     sorted by partition
 * @param stages the moves grouped in running order. A partition that moves in several steps is in
 *     several stages.
 * @param partitionCounts how many partitions each topic had, where that is known
 * @param alreadyInPlace for a bare file, the partitions that already had the replica list which the
 *     file asks for
 * @param logDirs for a bare file, the log directories that the file names
 * @param found the {@link ClusterState#overrides} of the plan's topics and brokers when the plan
 *     was made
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
   * What a plan remembers of a topic, to tell later whether the topic has been recreated or its
   * settings have changed.
   *
   * @param minIsrInherited whether the min ISR came from a default, with no override on the topic.
   *     Null until a run finds that out, which it does only for a topic whose min ISR the plan
   *     changes.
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

    /** The topic's min ISR, or Kafka's default of 1 if it is unknown. */
    public int assumedMinIsr() {
      return Math.max(1, minIsr);
    }

    /**
     * Whether a topic can be the one that the plan was made for, and not a recreated topic of the
     * same name. False only if both topic ids are known and differ.
     */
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

  /** Returns a plan that changes nothing, for a command that runs without a plan. */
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

  /**
   * Whether a cluster has none of the plan's topics. A topic of the same name with another id does
   * not count. False for a plan with no topics.
   */
  public boolean isAbsentFrom(Function<String, @Nullable Topic> cluster) {
    return !topics.isEmpty()
        && topics.entrySet().stream()
            .noneMatch(
                planned -> {
                  Topic topic = cluster.apply(planned.getKey());
                  return topic != null && planned.getValue().fits(topic);
                });
  }

  /**
   * Returns this plan with the extra facts of a bare reassignment file: the replica lists that
   * needed no move, and the log directories that the file names.
   */
  public Plan forFile(Map<PartitionId, Replicas> inPlace, Map<ReplicaId, String> dirs) {
    return new Plan(
        clusterId, topics, minIsrTargets, moves, stages, partitionCounts, inPlace, dirs, found);
  }

  /**
   * Returns the part of the plan that concerns the topics whose names pass a test. The stages keep
   * their numbers.
   */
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

  /** Returns this plan with its topics and min ISR targets, but with no partition to move. */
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
   * The brokers in the original or final list of any move, and in the replica lists that were
   * already in place.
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

  /**
   * For each of the given brokers, the plan's partitions whose original list includes it, whether
   * or not their move drops it. A broker with no such partition is left out.
   */
  public SortedMap<Integer, List<PartitionId>> leaving(Set<Integer> brokers) {
    SortedMap<Integer, List<PartitionId>> leaving = new TreeMap<>();
    for (int broker : brokers) {
      leaving.put(
          broker, moves.stream().filter(m -> m.from().contains(broker)).map(Move::id).toList());
    }
    leaving.values().removeIf(List::isEmpty);
    return leaving;
  }

  /**
   * The topics that have to be observed before the plan can be called done: the changed topics, and
   * the topics of the partitions that were already in place.
   */
  public Set<String> watchedTopics() {
    Set<String> names = new HashSet<>(topics.keySet());
    alreadyInPlace.keySet().forEach(id -> names.add(id.topic()));
    return names;
  }

  /**
   * The min ISR of each topic while its partitions move, for the topics where that is above 1. Only
   * these topics can need a hold (a temporarily lowered min ISR). If the plan changes a min ISR,
   * the lower of the old and the new value applies, in a rollback too.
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

  /**
   * Whether some move is harmless only under a hold, that is, with its topic's min ISR temporarily
   * lowered.
   */
  public boolean needsHold() {
    Map<String, Integer> minIsr = minIsrsAboveOne();
    return !minIsr.isEmpty()
        && moves.stream()
            .anyMatch(
                m ->
                    Move.harmlessMinIsr(m.from(), m.to()) < minIsr.getOrDefault(m.id().topic(), 1));
  }

  /**
   * Creates a plan, and remembers in it how the cluster's affected topics and settings are at
   * present. The cluster must have every partition that moves.
   */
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
