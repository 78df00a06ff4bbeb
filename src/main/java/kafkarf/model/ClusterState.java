package kafkarf.model;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's brokers, topics and settings at one moment, whether read live, from a snapshot or
 * from describe text. Topics are in name order, and every replica is on a listed broker.
 *
 * @param overrides the overrides on each topic and broker, for the settings that a run can borrow,
 *     as they are when nothing is borrowed. An empty value means that there is no override, and a
 *     missing key that it is unknown.
 * @param inForce the current values that {@code overrides} leaves out: the values that runs have
 *     given borrowed settings or, for describe text, the throttled-replicas lists and the setting
 *     for unclean elections
 * @param defaults for each broker default that is known, the lowest value on any broker
 */
public record ClusterState(
    @Nullable String id,
    Brokers brokers,
    List<Topic> topics,
    Set<Gap> gaps,
    Map<SettingKey, Optional<String>> overrides,
    Map<SettingKey, String> inForce,
    Map<BrokerDefault, Integer> defaults) {

  /** A kind of information that the input did not include, and that has to be assumed. */
  public enum Gap {
    /**
     * The ISRs are unknown. Every replica is assumed to be in sync, and the first replica to lead.
     */
    ISR,
    /** The reassignments are unknown. No partition is assumed to be moving. */
    MOVES
  }

  public ClusterState {
    List<Topic> sorted = new ArrayList<>(topics);
    sorted.sort(Comparator.comparing(Topic::name));
    String previous = "";
    for (Topic topic : sorted) {
      if (topic.name().equals(previous)) {
        throw new IllegalArgumentException("topic " + previous + " is listed twice");
      }
      previous = topic.name();
      requireKnownBrokers(topic, brokers);
    }
    topics = List.copyOf(sorted);
    gaps = Set.copyOf(gaps);
  }

  public ClusterState(@Nullable String id, Brokers brokers, List<Topic> topics, Set<Gap> gaps) {
    this(id, brokers, topics, gaps, Map.of(), Map.of(), Map.of());
  }

  private static void requireKnownBrokers(Topic topic, Brokers brokers) {
    for (Partition partition : topic.partitions()) {
      Replicas list = partition.replicas();
      for (int i = 0; i < list.size(); i++) {
        if (brokers.indexOf(list.get(i)) < 0) {
          throw new IllegalArgumentException(
              topic.idOf(partition) + " is on broker " + list.get(i) + ", which is not listed");
        }
      }
    }
  }

  public @Nullable Topic topic(String name) {
    Comparator<Object> byName = (topic, key) -> ((Topic) topic).name().compareTo((String) key);
    int at = Collections.binarySearch(topics, name, byName);
    return at < 0 ? null : topics.get(at);
  }

  public @Nullable Partition partition(PartitionId partition) {
    Topic topic = topic(partition.topic());
    return topic == null ? null : topic.partition(partition.partition());
  }

  /**
   * Returns a function that looks up partitions as {@link #partition} does. The function remembers
   * the last topic, so it is much quicker for many partitions that come topic by topic.
   */
  public Function<PartitionId, @Nullable Partition> finder() {
    @Nullable Topic[] last = {null};
    return id -> {
      Topic topic = last[0];
      if (topic == null || !topic.name().equals(id.topic())) {
        topic = topic(id.topic());
        last[0] = topic;
      }
      return topic == null ? null : topic.partition(id.partition());
    };
  }

  public long bytesToCopy(List<Move> moves) {
    var finder = finder();
    return moves.stream()
        .mapToLong(m -> m.copies() * requireNonNull(finder.apply(m.id())).knownBytes())
        .sum();
  }

  public long bytesToCopy(Move move) {
    return bytesToCopy(List.of(move));
  }

  public int partitionCount() {
    return topics.stream().mapToInt(topic -> topic.partitions().size()).sum();
  }

  /**
   * How many partitions prefer each broker as their leader, by its {@link Brokers#indexOf index}.
   */
  public int[] preferredLeaderships() {
    int[] led = new int[brokers.size()];
    topics.forEach(t -> t.partitions().forEach(p -> led[brokers.indexOf(p.replicas().first())]++));
    return led;
  }

  /** How many replicas each broker has, by its {@link Brokers#indexOf index}. */
  public int[] replicasPerBroker() {
    int[] held = new int[brokers.size()];
    for (Topic topic : topics) {
      for (Partition partition : topic.partitions()) {
        for (int i = 0; i < partition.replicas().size(); i++) {
          held[brokers.indexOf(partition.replicas().get(i))]++;
        }
      }
    }
    return held;
  }

  /** Whether the size of any partition is known. */
  public boolean hasSizes() {
    return topics.stream().flatMap(t -> t.partitions().stream()).anyMatch(p -> p.bytes() >= 0);
  }

  public ClusterState withBrokers(Brokers changed) {
    return new ClusterState(id, changed, topics, gaps, overrides, inForce, defaults);
  }

  public ClusterState withOverrides(Map<SettingKey, Optional<String>> known) {
    return new ClusterState(id, brokers, topics, gaps, known, inForce, defaults);
  }

  public ClusterState withInForce(Map<SettingKey, String> values) {
    return new ClusterState(id, brokers, topics, gaps, overrides, values, defaults);
  }

  public ClusterState mapTopics(UnaryOperator<Topic> change) {
    return new ClusterState(
        id, brokers, topics.stream().map(change).toList(), gaps, overrides, inForce, defaults);
  }

  /**
   * Returns this cluster with the partition sizes and the disk states that the log directories
   * show.
   */
  public ClusterState with(LogDirs logs) {
    List<Topic> sized =
        topics.stream()
            .map(topic -> topic.mapPartitions(p -> p.withBytes(logs.sizeOf(topic.idOf(p), p))))
            .toList();
    return new ClusterState(
        id,
        brokers.map(broker -> broker.with(logs.of(broker.id()))),
        sized,
        gaps,
        overrides,
        inForce,
        defaults);
  }

  /** Returns this cluster with the min ISR of the given topics replaced. */
  public ClusterState withMinIsrs(Map<String, Integer> minIsrs) {
    return minIsrs.isEmpty()
        ? this
        : mapTopics(t -> t.withMinIsr(minIsrs.getOrDefault(t.name(), t.settings().minIsr())));
  }

  /** The cluster once these moves have completed. */
  public ClusterState after(List<Move> moves) {
    Map<PartitionId, Replicas> targets = new HashMap<>();
    moves.forEach(move -> targets.put(move.id(), move.to()));
    BiFunction<Partition, @Nullable Replicas, Partition> moved =
        (p, to) -> to == null ? p : p.movedTo(to);
    Set<String> changed = moves.stream().map(move -> move.id().topic()).collect(Collectors.toSet());
    List<Topic> after =
        topics.stream()
            .map(
                t ->
                    changed.contains(t.name())
                        ? t.mapPartitions(p -> moved.apply(p, targets.get(t.idOf(p))))
                        : t)
            .toList();
    return new ClusterState(id, disksAfter(moves), after, gaps, overrides, inForce, defaults);
  }

  private Brokers disksAfter(List<Move> moves) {
    if (brokers.all().stream().allMatch(broker -> broker.disk() == null)) {
      return brokers;
    }
    Map<Integer, Long> gained = new HashMap<>();
    var finder = finder();
    for (Move move : moves) {
      Partition now = requireNonNull(finder.apply(move.id()));
      move.to().minus(now.replicas()).stream()
          .forEach(b -> gained.merge(b, now.knownBytes(), Long::sum));
      now.replicas().minus(move.to()).stream()
          .forEach(b -> gained.merge(b, -now.knownBytes(), Long::sum));
    }
    return brokers.map(
        b -> b.disk() == null ? b : b.withDisk(b.disk().plus(gained.getOrDefault(b.id(), 0L))));
  }

  /**
   * The ids of the brokers that have replicas but are the preferred leader of no partition. This is
   * the only trace that demoting a broker leaves in a cluster.
   */
  public Set<Integer> leadingNothing() {
    int[] led = preferredLeaderships();
    int[] held = replicasPerBroker();
    return IntStream.range(0, led.length)
        .filter(b -> led[b] == 0 && held[b] > 0)
        .mapToObj(brokers()::idAt)
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
