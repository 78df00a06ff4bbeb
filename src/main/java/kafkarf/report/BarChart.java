package kafkarf.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.DoubleFunction;
import kafkarf.message.Words;

/**
 * A bar chart of one figure before and after the change, such as the replicas on each broker.
 * Lengths are percentages of the chart's width, so that the text keeps its size on any screen.
 */
record BarChart(String caption, List<Group> groups) {
  /** The characters in a line of a chart, when three charts are printed side by side. */
  private static final int PRINTED_WIDTH = 25;

  /**
   * The data of one bar, which is drawn in three parts: the amount that is kept, then the amount
   * gained, then the amount lost.
   */
  record Value(String group, String label, String text, double kept, double gained, double lost) {
    /**
     * Makes a bar from only the figures before and after. Their difference is shown as gained or as
     * lost.
     */
    static Value net(String label, String text, long before, long after) {
      long from = Math.max(0, before);
      long to = Math.max(0, after);
      return new Value(
          "",
          label,
          text,
          (double) Math.min(from, to),
          (double) Math.max(0, to - from),
          (double) Math.max(0, from - to));
    }
  }

  record Group(String name, List<Bar> bars) {}

  record Bar(String label, String value, String kept, String gained, String lostFrom, String lost) {
    List<Block.Piece> pieces() {
      return Block.Piece.of(value);
    }
  }

  /**
   * About how many printed lines the bar with most text takes: the text, the bar itself, and the
   * name of a rack above it.
   */
  int linesOfTallestBar() {
    int longest =
        groups.stream()
            .flatMap(group -> group.bars().stream())
            .mapToInt(bar -> bar.label().length() + bar.value().length())
            .max()
            .orElse(0);
    return 3 + longest / PRINTED_WIDTH;
  }

  int barCount() {
    return groups.stream().mapToInt(group -> group.bars().size()).sum();
  }

  /**
   * Returns a chart with only the bars from index {@code from} up to, but not including, {@code
   * to}, on the same scale.
   */
  BarChart slice(int from, int to) {
    List<Group> kept = new ArrayList<>();
    int first = 0;
    for (Group group : groups) {
      int start = Math.max(0, from - first);
      int end = Math.min(group.bars().size(), to - first);
      if (start < end) {
        kept.add(new Group(group.name(), group.bars().subList(start, end)));
      }
      first += group.bars().size();
    }
    return new BarChart(caption, kept);
  }

  /**
   * Builds a chart whose bars share one scale. The full width stands for {@code fullScale} or the
   * longest bar, whichever is more. Groups come in the order in which they first appear in the
   * values.
   */
  static BarChart of(String caption, List<Value> values, long fullScale) {
    double full =
        Math.max(
            (double) fullScale,
            values.stream().mapToDouble(v -> v.kept() + v.gained() + v.lost()).max().orElse(0));
    DoubleFunction<String> share = length -> Words.decimal(100 * length / full);
    List<Group> groups = new ArrayList<>();
    values.stream()
        .collect(groupingBy(Value::group, LinkedHashMap::new, toList()))
        .forEach(
            (name, members) ->
                groups.add(
                    new Group(
                        name,
                        members.stream()
                            .map(
                                v ->
                                    new Bar(
                                        v.label(),
                                        v.text(),
                                        share.apply(v.kept()),
                                        share.apply(v.gained()),
                                        share.apply(v.kept() + v.gained()),
                                        share.apply(v.lost())))
                            .toList())));
    return new BarChart(caption, groups);
  }
}
