package kafkarf.plan;

import static java.util.stream.Collectors.toMap;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.IntStream;
import kafkarf.message.Words;
import kafkarf.model.BestSpread;
import kafkarf.model.Brokers;
import kafkarf.model.Move;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import kafkarf.plan.placement.PlacementRules;

/** How many replicas each broker should hold, as far as the sizes of the racks decide that. */
public record BrokerShares(SortedMap<Integer, BestSpread.Share> byBroker) {
  /** A load is far above another if it is a quarter more, and more by this many. */
  private static final int LEAST_GAP = 5;

  /** For some topics, once these moves are made. */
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

  public static boolean isFarAbove(double load, double other) {
    return load >= 1.25 * other && load >= other + LEAST_GAP;
  }

  /** The brokers on which unequal racks force far more than the mean. */
  public List<Integer> crowded() {
    return byBroker.entrySet().stream()
        .filter(each -> isFarAbove(each.getValue().replicas(), each.getValue().mean()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Why, for the worst of them. There has to be one. */
  public String explanation() {
    BestSpread.Share worst =
        Collections.max(byBroker.values(), Comparator.comparingDouble(BestSpread.Share::replicas));
    return "The racks differ in size, and %s has only %s. Spreading replicas over the racks puts %s on each broker there, against a mean of %s. Only more brokers there can even that out."
        .formatted(
            Words.quote(worst.domain()),
            Words.count(worst.brokers(), "broker"),
            Words.number(Math.round(worst.replicas())),
            Words.number(Math.round(worst.mean())));
  }
}
