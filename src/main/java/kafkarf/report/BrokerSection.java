package kafkarf.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import kafkarf.format.FiguresJson.BrokerRow;
import kafkarf.message.Words;
import org.jspecify.annotations.Nullable;

/** Shows replicas, leaders and bytes for each broker, grouped by rack. */
final class BrokerSection {
  /** Of more brokers than this, only those that stand out in their group are named. */
  private static final int MOST_NAMED = 24;

  private static final int MOST_GROUPS = 12;
  private static final int MOST_OUTLIERS = 3;

  /** How far from the median of its group an outlier is, as a share of it. */
  private static final double FAR = 0.2;

  private static final List<Figure> FIGURES =
      List.of(
          new Figure(
              "Replicas",
              BrokerRow::replicasBefore,
              BrokerRow::replicasAfter,
              BrokerRow::replicasToDrop,
              Words::number),
          new Figure(
              "Preferred leaders",
              BrokerRow::preferredLeadersBefore,
              BrokerRow::preferredLeadersAfter,
              broker -> null,
              Words::number),
          new Figure(
              "Bytes",
              BrokerRow::bytesBefore,
              BrokerRow::bytesAfter,
              BrokerRow::bytesToDrop,
              Words::bytes));

  /** Each is null where the plan does not have it. */
  private record Figure(
      String caption,
      Function<BrokerRow, @Nullable Number> from,
      Function<BrokerRow, @Nullable Number> to,
      Function<BrokerRow, @Nullable Number> dropped,
      LongFunction<String> spelled) {
    boolean isKnown(BrokerRow broker) {
      return from.apply(broker) != null && to.apply(broker) != null;
    }

    long before(BrokerRow broker) {
      return requireNonNull(from.apply(broker)).longValue();
    }

    long after(BrokerRow broker) {
      return requireNonNull(to.apply(broker)).longValue();
    }

    long lost(BrokerRow broker) {
      return Math.max(
          before(broker) - after(broker),
          requireNonNullElse(dropped.apply(broker), 0L).longValue());
    }

    long gained(BrokerRow broker) {
      return after(broker) - before(broker) + lost(broker);
    }

    /** The bar is that of the average broker, and the text has the least and the most. */
    BarChart.Value of(Row row) {
      String text = range(row, this::before) + " \u2192 " + range(row, this::after);
      double gained = row.average(this::gained);
      double lost = row.average(this::lost);
      String both = " (+%s, \u2212%s)".formatted(range(row, this::gained), range(row, this::lost));
      return new BarChart.Value(
          row.group(),
          row.label(),
          gained > 0 && lost > 0 ? text + both : text,
          row.average(this::before) - lost,
          gained,
          lost);
    }

    private String range(Row row, ToLongFunction<BrokerRow> figure) {
      var all = row.brokers().stream().mapToLong(figure).summaryStatistics();
      return Stream.of(all.getMin(), all.getMax())
          .map(spelled::apply)
          .distinct()
          .collect(joining("\u2013"));
    }

    String total(List<BrokerRow> brokers) {
      return spelled.apply(brokers.stream().mapToLong(this::before).sum())
          + " \u2192 "
          + spelled.apply(brokers.stream().mapToLong(this::after).sum());
    }
  }

  private record Row(String group, List<BrokerRow> brokers) {
    String label() {
      BrokerRow first = brokers.get(0);
      return brokers.size() > 1
          ? "each of " + Words.count(brokers.size(), "broker")
          : "broker " + first.id() + (first.up() ? "" : " (down)");
    }

    double average(ToLongFunction<BrokerRow> figure) {
      return brokers.stream().mapToLong(figure).average().orElse(0);
    }
  }

  private BrokerSection() {}

  static List<Block> of(List<BrokerRow> all) {
    List<Figure> figures =
        FIGURES.stream().filter(figure -> all.stream().allMatch(figure::isKnown)).toList();
    List<Row> rows = new ArrayList<>();
    groups(all)
        .forEach(
            (name, brokers) -> {
              List<BrokerRow> named =
                  all.size() <= MOST_NAMED ? brokers : outliers(brokers, figures);
              named.forEach(broker -> rows.add(new Row(name, List.of(broker))));
              List<BrokerRow> rest =
                  brokers.stream().filter(broker -> !named.contains(broker)).toList();
              rows.addAll(rest.isEmpty() ? List.of() : List.of(new Row(name, rest)));
            });
    List<BarChart> charts =
        figures.stream()
            .map(figure -> BarChart.of(figure.caption(), rows.stream().map(figure::of).toList(), 1))
            .toList();
    Block.Table table =
        new Block.Table(
            cells("Where", "Broker", figures, Figure::caption),
            rows.stream()
                .map(
                    row ->
                        cells(row.group(), row.label(), figures, figure -> figure.of(row).text()))
                .toList());
    List<Block> blocks =
        new ArrayList<>(
            List.of(
                new Block.Heading("Each broker, before and after"),
                new Block.BarCharts(charts, table)));
    if (all.stream().anyMatch(broker -> broker.site() != null)) {
      blocks.add(new Block.Heading("Each site, before and after"));
      blocks.add(
          new Block.Table(
              cells("Site", "Brokers", figures, Figure::caption),
              by(all, broker -> requireNonNullElse(broker.site(), "none")).entrySet().stream()
                  .map(
                      site ->
                          cells(
                              site.getKey(),
                              Words.number(site.getValue().size()),
                              figures,
                              figure -> figure.total(site.getValue())))
                  .toList()));
    }
    return blocks;
  }

  private static List<String> cells(
      String first, String second, List<Figure> figures, Function<Figure, String> cell) {
    return Stream.concat(Stream.of(first, second), figures.stream().map(cell)).toList();
  }

  /** By rack or, of too many, by site or not at all. */
  private static Map<String, List<BrokerRow>> groups(List<BrokerRow> all) {
    return Stream.<Function<BrokerRow, String>>of(
            broker -> broker.rack() == null ? "No known rack" : "Rack " + broker.rack(),
            broker -> broker.site() == null ? "All brokers" : "Site " + broker.site())
        .map(name -> by(all, name))
        .filter(groups -> all.size() <= MOST_NAMED || groups.size() <= MOST_GROUPS)
        .findFirst()
        .orElse(Map.of("All brokers", all));
  }

  private static Map<String, List<BrokerRow>> by(
      List<BrokerRow> all, Function<BrokerRow, String> name) {
    return all.stream().collect(groupingBy(name, TreeMap::new, toList()));
  }

  /**
   * Those that are down, and then those farthest from the median in any figure, before or after.
   */
  private static List<BrokerRow> outliers(List<BrokerRow> brokers, List<Figure> figures) {
    Map<Integer, Double> distance = new TreeMap<>();
    for (Figure figure : figures) {
      for (ToLongFunction<BrokerRow> value :
          List.<ToLongFunction<BrokerRow>>of(figure::before, figure::after)) {
        long median = brokers.stream().mapToLong(value).sorted().toArray()[brokers.size() / 2];
        // One more or less is as even as whole replicas can be.
        brokers.forEach(
            b ->
                distance.merge(
                    b.id(),
                    b.up()
                        ? (Math.abs(value.applyAsLong(b) - median) - 1.0) / Math.max(1, median)
                        : Double.MAX_VALUE,
                    Math::max));
      }
    }
    return brokers.stream()
        .filter(b -> requireNonNull(distance.get(b.id())) > FAR)
        .sorted(Comparator.comparing(b -> -requireNonNull(distance.get(b.id()))))
        .limit(MOST_OUTLIERS)
        .toList();
  }
}
