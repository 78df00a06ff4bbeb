package kafkarf.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import java.util.Collections;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.BestSpread;
import kafkarf.model.Brokers;
import kafkarf.model.Move;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import kafkarf.plan.placement.PlacementRules;

/**
 * How many replicas each broker has to hold when every partition is spread over the racks as well
 * as possible. A broker in a small rack has to hold more than a broker in a large rack.
 */
public record BrokerShares(SortedMap<Integer, BestSpread.Share> byBroker) {
  /** The least difference between two loads that {@link #isFarAbove} counts as far. */
  private static final int LEAST_GAP = 5;

  /** Works out each broker's share of the replicas that these topics have after the moves. */
  public static BrokerShares of(
      Brokers brokers, List<Topic> topics, List<Move> moves, PlacementRules rules) {
    int[] lists = new int[Replicas.MAX_SIZE + 1];
    MoveCursor after = new MoveCursor(moves);
    topics.forEach(
        topic -> topic.partitions().forEach(p -> lists[after.listOf(topic, p).size()]++));
    Map<Integer, Integer> byLength =
        IntStream.range(0, lists.length)
            .filter(size -> lists[size] > 0)
            .boxed()
            .collect(toMap(size -> size, size -> lists[size]));
    return new BrokerShares(new BestSpread(brokers, rules::mayReceive).forcedShares(byLength));
  }

  /** Whether a load is at least a quarter more than another load, and at least 5 more. */
  public static boolean isFarAbove(double load, double other) {
    return load >= 1.25 * other && load >= other + LEAST_GAP;
  }

  /**
   * The ids of the brokers that have to hold far more replicas than the mean, because the racks
   * differ in size.
   */
  public List<Integer> crowded() {
    return byBroker.entrySet().stream()
        .filter(each -> isFarAbove(each.getValue().replicas(), each.getValue().mean()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /**
   * A notice that explains why the brokers of the most crowded site or rack hold so many replicas.
   * {@link #crowded} must not be empty.
   *
   * <p>{@code held} has the number of replicas that each broker really holds, by id. The notice
   * quotes those numbers, so that it agrees with any table beside it.
   */
  public Notice notice(Map<Integer, Integer> held) {
    BestSpread.Share worst =
        Collections.max(byBroker.values(), Comparator.comparingDouble(BestSpread.Share::replicas));
    Set<Integer> crowded = Set.copyOf(crowded());
    Map<Boolean, IntSummaryStatistics> inside =
        byBroker.entrySet().stream()
            .collect(
                Collectors.partitioningBy(
                    each -> crowded.contains(each.getKey()),
                    Collectors.summarizingInt(each -> held.getOrDefault(each.getKey(), 0))));
    return Problem.UNEQUAL_RACKS.notice(
        "The racks differ in size, and %s has only %s. The spread over racks leaves %s replicas on %s, and %s on each other."
            .formatted(
                Words.quote(worst.domain()),
                Words.count(worst.brokers(), "broker"),
                Figures.Range.of(requireNonNull(inside.get(true))),
                (crowded.size() == 1 ? "" : "each of ") + Words.brokers(crowded()),
                Figures.Range.of(requireNonNull(inside.get(false)))),
        "Only more brokers there can even that out.");
  }
}
