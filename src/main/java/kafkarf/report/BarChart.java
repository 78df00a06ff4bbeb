package kafkarf.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import kafkarf.message.Words;

/**
 * A figure before and after, as one bar for each broker or the like. Lengths are percentages of the
 * width, so that the text keeps its size on any screen.
 */
record BarChart(String caption, List<Group> groups) {
  /** With more bars than this they are thin, and each group has one label. */
  private static final int MOST_LABELLED = 24;

  private static final int LABELLED_ROW = 28;
  private static final int LABELLED_BAR = 10;
  private static final int THIN_CHART = 600;

  record Value(String group, String label, long before, long after) {}

  record Group(String name, String range, int height, List<Bar> bars) {}

  record Bar(
      String label,
      String value,
      boolean labelled,
      int top,
      int thickness,
      String kept,
      String change,
      String changed) {}

  /** The groups come in the order of their first values, and share one scale. */
  static BarChart of(
      String caption, List<Value> values, long fullScale, LongFunction<String> spelled) {
    double full =
        Math.max(
            fullScale,
            values.stream().mapToLong(v -> Math.max(v.before(), v.after())).max().orElse(0));
    boolean labelled = values.size() <= MOST_LABELLED;
    int row = labelled ? LABELLED_ROW : Math.max(2, Math.min(8, THIN_CHART / values.size()));
    int thickness = labelled ? LABELLED_BAR : row - (row > 3 ? 1 : 0);
    List<Group> groups = new ArrayList<>();
    values.stream()
        .collect(groupingBy(Value::group, LinkedHashMap::new, toList()))
        .forEach(
            (name, members) -> {
              List<Bar> bars = new ArrayList<>();
              for (Value v : members) {
                long before = Math.max(0, v.before());
                long after = Math.max(0, v.after());
                bars.add(
                    new Bar(
                        v.label(),
                        spelled.apply(v.before()) + " \u2192 " + spelled.apply(v.after()),
                        labelled,
                        row * (bars.size() + 1) - thickness,
                        thickness,
                        Words.decimal(100 * Math.min(before, after) / full),
                        after < before ? "lost" : "gained",
                        Words.decimal(100 * Math.abs(after - before) / full)));
              }
              String range =
                  range(members, Value::before, spelled)
                      + " \u2192 "
                      + range(members, Value::after, spelled);
              groups.add(new Group(name, labelled ? "" : range, row * bars.size(), bars));
            });
    return new BarChart(caption, groups);
  }

  private static String range(
      List<Value> values, ToLongFunction<Value> figure, LongFunction<String> spelled) {
    var all = values.stream().mapToLong(figure).summaryStatistics();
    return Stream.of(all.getMin(), all.getMax())
        .map(spelled::apply)
        .distinct()
        .collect(joining("\u2013"));
  }
}
