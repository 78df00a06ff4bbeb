package kafkarf.report;

import static kafkarf.message.Words.number;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import kafkarf.message.Words;
import kafkarf.plan.Figures;
import kafkarf.report.Change.TopicMoves;
import org.jspecify.annotations.Nullable;

/** Names the largest topics of a change: first those that shrink, and then the others. */
final class TopicTable {
  private TopicTable() {}

  static List<Block> of(List<TopicMoves> all, int most) {
    List<List<String>> rows = new ArrayList<>();
    for (boolean shrinks : List.of(true, false)) {
      List<TopicMoves> topics = all.stream().filter(topic -> topic.shrinks() == shrinks).toList();
      int named = topics.size() > most + 1 ? most : topics.size();
      topics.subList(0, named).forEach(topic -> rows.add(row(topic.name(), List.of(topic))));
      List<TopicMoves> rest = topics.subList(named, topics.size());
      if (!rest.isEmpty()) {
        rows.add(
            row(Words.count(rest.size(), shrinks ? "more lowered topic" : "more topic"), rest));
      }
    }
    return all.isEmpty()
        ? List.of()
        : List.of(
            Block.Table.of(
                rows.stream(),
                "Topic",
                "Partitions",
                "Replication factor",
                "Replicas added",
                "Replicas dropped"));
  }

  private static List<String> row(String name, List<TopicMoves> topics) {
    return List.of(
        name,
        number(topics.stream().mapToLong(TopicMoves::changed).sum()),
        range(topics, t -> IntStream.of(t.minRfBefore(), t.maxRfBefore()))
            + " to "
            + range(topics, t -> IntStream.of(t.minRfAfter(), t.maxRfAfter())),
        replicas(topics, TopicMoves::replicasToCopy, TopicMoves::bytesToCopy),
        replicas(topics, TopicMoves::replicasToDrop, TopicMoves::bytesToDrop));
  }

  private static Figures.Range range(
      List<TopicMoves> topics, Function<TopicMoves, IntStream> factors) {
    return Figures.Range.of(topics.stream().flatMapToInt(factors).summaryStatistics());
  }

  /** With their size, if the plan has it. */
  private static String replicas(
      List<TopicMoves> topics,
      ToLongFunction<TopicMoves> count,
      Function<TopicMoves, @Nullable Long> bytes) {
    long replicas = topics.stream().mapToLong(count).sum();
    if (replicas == 0) {
      return "none";
    }
    List<Long> sizes = topics.stream().map(bytes).filter(Objects::nonNull).toList();
    return number(replicas)
        + (sizes.isEmpty()
            ? ""
            : " (" + Words.bytes(sizes.stream().mapToLong(Long::longValue).sum()) + ")");
  }
}
