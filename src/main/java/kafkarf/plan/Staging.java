package kafkarf.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.Stage;
import kafkarf.model.Topic;

/**
 * The limits on the size of a stage, and the code that cuts a plan's moves into stages.
 *
 * @param step whether each partition changes by one replica at a time
 * @param maxBytes the most that a stage copies; a single partition may exceed it
 */
public record Staging(boolean step, int maxPartitions, long maxBytes) {
  public static final int DEFAULT_PARTITIONS = 1000;
  public static final long ANY_SIZE = Long.MAX_VALUE;
  public static final Staging DEFAULT = new Staging(false, DEFAULT_PARTITIONS, ANY_SIZE);

  private static final int CANARY_ABOVE = 50;
  private static final int CANARY_SIZE = 5;

  // Stepwise rounds run in this order: leaving brokers that are down, growing, replacing,
  // shrinking.
  private static final int LEAVING_DEAD = 0;
  private static final int REPLACING = Replicas.MAX_SIZE + 1;
  private static final int SHRINKING = 4 * Replicas.MAX_SIZE;

  /**
   * Cuts a plan's moves into stages, the numbered batches in which the moves run. Within a round
   * (the stages that may run together), the partitions that have the fewest replicas go first. A
   * large plan starts with a canary: a small stage of its least risky moves.
   */
  public List<Stage> stages(ClusterState cluster, List<Move> moves) {
    SortedMap<Integer, List<Move>> rounds = new TreeMap<>();
    if (step) {
      moves.forEach(
          move ->
              addSteps(
                  requireNonNull(cluster.partition(move.id())), move, cluster.brokers(), rounds));
    } else if (!moves.isEmpty()) {
      rounds.put(0, moves);
    }
    List<Stage> stages = new ArrayList<>();
    int number = 0;
    for (List<Move> round : rounds.values()) {
      List<Move> ordered = fewestCopiesFirst(round);
      if (stages.isEmpty() && moves.size() > CANARY_ABOVE) {
        List<Move> canary = mostHarmless(cluster, ordered);
        canary = canary.subList(0, fitting(cluster, canary, maxPartitions));
        stages.add(new Stage(1, Stage.CANARY_ROUND, canary));
        canary.forEach(ordered::remove);
      }
      number++;
      for (int at = 0, size; at < ordered.size(); at += size) {
        size = fitting(cluster, ordered.subList(at, ordered.size()), maxPartitions);
        stages.add(new Stage(stages.size() + 1, number, ordered.subList(at, at + size)));
      }
    }
    return stages;
  }

  /**
   * How risky a move is for the canary, the small first stage that the whole plan waits behind. The
   * fields are compared in order; {@code needsHold} means that the move needs min ISR lowered while
   * it runs.
   */
  private record Risk(boolean needsHold, boolean internal, long bytes, int position) {}

  private static final Comparator<Risk> LEAST_RISK =
      Comparator.comparing(Risk::needsHold)
          .thenComparing(Risk::internal)
          .thenComparing(Risk::bytes, Long::compareUnsigned) // An unknown size, -1, comes last.
          .thenComparingInt(Risk::position);

  private static List<Move> mostHarmless(ClusterState cluster, List<Move> moves) {
    TreeSet<Risk> least = new TreeSet<>(LEAST_RISK);
    Topic topic = null;
    for (int i = 0; i < moves.size(); i++) {
      Move move = moves.get(i);
      String name = move.id().topic();
      if (topic == null || !topic.name().equals(name)) {
        topic = requireNonNull(cluster.topic(name));
      }
      int minIsr = topic.settings().minIsr();
      boolean needsHold = minIsr > 1 && Move.harmlessMinIsr(move.from(), move.to()) < minIsr;
      long bytes = requireNonNull(topic.partition(move.id().partition())).bytes();
      Risk risk = new Risk(needsHold, Topic.isInternal(name), bytes, i);
      if (least.size() < CANARY_SIZE || LEAST_RISK.compare(risk, least.last()) < 0) {
        least.add(risk);
      }
      if (least.size() > CANARY_SIZE) {
        least.pollLast();
      }
    }
    return least.stream().map(risk -> moves.get(risk.position())).toList();
  }

  /**
   * Orders the moves so that the partitions with the fewest replicas come first. Among equals,
   * Kafka's internal topics come first: the whole cluster depends on them.
   */
  private static List<Move> fewestCopiesFirst(List<Move> moves) {
    Function<Move, Integer> rank =
        move -> 2 * move.from().size() + (Topic.isInternal(move.id().topic()) ? 0 : 1);
    var byRank = new TreeMap<>(moves.stream().collect(Collectors.groupingBy(rank)));
    List<Move> ordered = new ArrayList<>(moves.size());
    byRank.values().forEach(ordered::addAll);
    return ordered;
  }

  /** How many moves from the front of the list fit into one stage. */
  private int fitting(ClusterState cluster, List<Move> moves, int limit) {
    int most = fittingTheStockTool(moves.subList(0, Math.min(limit, moves.size())));
    long copied = 0;
    for (int i = 0; maxBytes != ANY_SIZE && i < most; i++) {
      copied += cluster.bytesToCopy(moves.get(i));
      if (copied > maxBytes) {
        return Math.max(1, i);
      }
    }
    return most;
  }

  /**
   * How many moves from the front of the list kafka-reassign-partitions.sh can throttle at once.
   * That tool writes a topic's throttled replicas as one config value, with an entry for each
   * replica that a move starts from, and hangs if the value is too long. The target lists have to
   * fit too, since a rollback starts from them.
   */
  private static int fittingTheStockTool(List<Move> moves) {
    Map<String, int[]> lengths = new HashMap<>();
    for (int i = 0; i < moves.size(); i++) {
      Move move = moves.get(i);
      int[] length = lengths.computeIfAbsent(move.id().topic(), topic -> new int[2]);
      length[0] += entriesLength(move.id(), move.from());
      length[1] += entriesLength(move.id(), move.to());
      if (Math.max(length[0], length[1]) > Setting.MAX_LENGTH + ",".length()) {
        return Math.max(1, i);
      }
    }
    return moves.size();
  }

  private static int entriesLength(PartitionId id, Replicas list) {
    int length = list.size() * (digits(id.partition()) + ":,".length());
    for (int i = 0; i < list.size(); i++) {
      length += digits(list.get(i));
    }
    return length;
  }

  private static int digits(int number) {
    return number < 10 ? 1 : 1 + digits(number / 10);
  }

  private static void addSteps(
      Partition partition, Move move, Brokers brokers, Map<Integer, List<Move>> rounds) {
    Replicas list = withoutDead(move, brokers);
    if (!list.equals(move.from())) {
      rounds
          .computeIfAbsent(LEAVING_DEAD, key -> new ArrayList<>())
          .add(new Move(move.id(), move.from(), list));
    }
    for (int replaced = 0; !list.equals(move.to()); ) {
      Replicas missing = move.to().minus(list);
      Replicas next = missing.isEmpty() ? list : list.plus(Replicas.of(missing.first()));
      if (next.size() > move.to().size()) {
        next = next.minus(Replicas.of(leastUseful(list.minus(move.to()), partition)));
      }
      int round = next.size() > list.size() ? next.size() : SHRINKING - list.size();
      if (next.size() == list.size()) {
        round = REPLACING + replaced++;
      }
      next = next.sameBrokers(move.to()) ? move.to() : next;
      rounds.computeIfAbsent(round, key -> new ArrayList<>()).add(new Move(move.id(), list, next));
      list = next;
    }
  }

  /**
   * The replica list after the first step of a stepwise move, which drops all the dead replicas
   * that are to go, and puts new replicas in their places. They go together, because an older
   * controller waits for every replica of a move's target.
   */
  private static Replicas withoutDead(Move move, Brokers brokers) {
    Replicas list = move.from().filter(id -> brokers.isUp(id) || move.to().contains(id));
    if (list.equals(move.from())) {
      return list;
    }
    int places = Math.min(move.from().size(), move.to().size()) - list.size();
    list = list.plus(Replicas.of(move.added().stream().limit(Math.max(0, places)).toArray()));
    return list.sameBrokers(move.to()) ? move.to() : list;
  }

  /**
   * Chooses which of the leaving replicas to drop next: the last that is out of sync, or else the
   * last in the list.
   */
  private static int leastUseful(Replicas leaving, Partition partition) {
    Replicas lagging = leaving.minus(partition.isr());
    Replicas worst = lagging.isEmpty() ? leaving : lagging;
    return worst.get(worst.size() - 1);
  }
}
