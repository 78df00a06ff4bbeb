package kafkarf.report;

import static java.util.stream.Collectors.toMap;
import static kafkarf.message.Words.number;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import kafkarf.message.Words;
import kafkarf.plan.Figures;
import kafkarf.report.Change.TopicMoves;
import org.jspecify.annotations.Nullable;

/**
 * Builds the table of topics in a runbook or a report. It lists the topics that lose replicas and
 * then the others, naming the largest of each kind and summing up the rest in one row.
 */
final class TopicTable {
  private static final int MOST_LISTED = 500;
  private static final List<String> TITLES =
      List.of("Topic", "Partitions", "Replication factor", "Replicas added", "Replicas dropped");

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
    return all.isEmpty() ? List.of() : List.of(new Block.Table(TITLES, rows));
  }

  /**
   * Builds the runbook's appendix, which lists the topics that change by name, up to 500. It is
   * empty if there are at most {@code most} topics, since the main page then names them all.
   */
  static List<Block> appendix(Change change, List<TopicMoves> topics, int most) {
    Set<String> names = change.plan().topics().keySet();
    if (names.size() <= most) {
      return List.of();
    }
    Map<String, TopicMoves> moves =
        topics.stream().collect(toMap(TopicMoves::name, topic -> topic));
    Map<String, Integer> minIsrs = change.plan().minIsrTargets();
    List<List<String>> rows = new ArrayList<>();
    for (String name : names.stream().limit(MOST_LISTED).toList()) {
      TopicMoves moved = moves.get(name);
      List<String> cells =
          new ArrayList<>(
              moved == null
                  ? List.of(name, "none", "unchanged", "none", "none")
                  : row(name, List.of(moved)));
      if (!minIsrs.isEmpty()) {
        cells.add(minIsrs.containsKey(name) ? "to " + minIsrs.get(name) : "unchanged");
      }
      rows.add(cells);
    }
    List<String> titles = new ArrayList<>(TITLES);
    if (!minIsrs.isEmpty()) {
      titles.add("Min ISR");
    }
    List<Block> blocks =
        new ArrayList<>(
            List.of(new Block.Heading("Every topic that changes"), new Block.Table(titles, rows)));
    if (names.size() > MOST_LISTED) {
      blocks.add(
          new Block.Text("plan.json has the other " + number(names.size() - MOST_LISTED) + "."));
    }
    return blocks;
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

  /**
   * Returns the table cell for the replicas that some topics add or drop: their number, and their
   * size if the plan knows it.
   */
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
