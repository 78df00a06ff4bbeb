package kafkarf.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import kafkarf.format.FiguresJson.BrokerRow;
import kafkarf.message.Words;
import org.jspecify.annotations.Nullable;

/**
 * Builds the section of a report that shows each broker's replicas, preferred leaders and bytes
 * before and after the change, grouped by rack.
 */
final class BrokerSection {
  /**
   * The most brokers that each get a row of their own. In a larger cluster, only the brokers that
   * stand out in their group do, and the others share rows.
   */
  private static final int MOST_NAMED = 24;

  private static final int MOST_GROUPS = 12;
  private static final int MOST_OUTLIERS = 3;

  /**
   * How far a broker's figure must be from the median of similar brokers for the broker to get its
   * own row. 0.2 is 20% of the median.
   */
  private static final double FAR = 0.2;

  private static final String BYTES = "Bytes";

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
              BrokerRow::preferredLeadersLost,
              Words::number),
          new Figure(
              BYTES,
              BrokerRow::bytesBefore,
              BrokerRow::bytesAfter,
              BrokerRow::bytesToDrop,
              Words::bytes));

  /**
   * One figure that is shown for each broker, such as its replicas, with functions that get it from
   * a broker. They return null if the plan lacks the figure.
   */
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

    /**
     * Makes the bar of this figure for a row. If the row has several brokers, the bar shows their
     * average, and its text gives the least and the most.
     */
    BarChart.Value of(Row row) {
      double lost = row.average(this::lost);
      return new BarChart.Value(
          row.group(),
          row.label(),
          text(row.brokers(), figure -> range(row, figure)),
          row.average(this::before) - lost,
          row.average(this::gained),
          lost);
    }

    /**
     * Writes this figure before and after, with an arrow in between. If there are both gains and
     * losses, which the net change would hide, it adds those in brackets.
     */
    private String text(
        List<BrokerRow> brokers, Function<ToLongFunction<BrokerRow>, String> spell) {
      String text = spell.apply(this::before) + " \u2192 " + spell.apply(this::after);
      if (brokers.stream().anyMatch(b -> gained(b) > 0)
          && brokers.stream().anyMatch(b -> lost(b) > 0)) {
        text += " (+%s, \u2212%s)".formatted(spell.apply(this::gained), spell.apply(this::lost));
      }
      long unsized =
          brokers.stream().mapToLong(b -> requireNonNullElse(b.replicasOfUnknownSize(), 0)).sum();
      if (caption.equals(BYTES) && unsized > 0) {
        text += ", and " + Words.count(unsized, "replica") + " of unknown size";
      }
      return text;
    }

    private String range(Row row, ToLongFunction<BrokerRow> figure) {
      var all = row.brokers().stream().mapToLong(figure).summaryStatistics();
      return Stream.of(all.getMin(), all.getMax())
          .map(spelled::apply)
          .distinct()
          .collect(joining("\u2013"));
    }

    String total(List<BrokerRow> brokers) {
      return text(brokers, figure -> spelled.apply(brokers.stream().mapToLong(figure).sum()));
    }
  }

  /**
   * How the change affects a broker: it gains, loses, swaps or keeps its load. Only brokers with
   * the same fate share a row.
   */
  private enum Fate {
    FILLING_FROM_EMPTY,
    FILLING,
    DRAINING,
    EXCHANGING,
    UNCHANGED;

    static Fate of(BrokerRow broker, Figure figure) {
      if (figure.after(broker) > figure.before(broker)) {
        return figure.before(broker) == 0 ? FILLING_FROM_EMPTY : FILLING;
      }
      if (figure.after(broker) < figure.before(broker)) {
        return DRAINING;
      }
      return figure.lost(broker) > 0 ? EXCHANGING : UNCHANGED;
    }

    String words() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  /**
   * One row of the charts and the table: a single broker, or several brokers of one rack or site
   * that the change affects in the same way.
   */
  private record Row(String group, Fate fate, List<BrokerRow> brokers) {
    String label() {
      BrokerRow first = brokers.get(0);
      return brokers.size() > 1
          ? "each of " + Words.count(brokers.size(), "broker") + ", " + fate.words()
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
    List<Row> rows = rows(all, figures);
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

  private static List<Row> rows(List<BrokerRow> all, List<Figure> figures) {
    // A broker's fate goes by the first figure that changes anywhere: its replicas, or its
    // preferred leaders in a plan that copies nothing.
    Figure changing =
        figures.stream()
            .filter(figure -> all.stream().anyMatch(b -> figure.gained(b) + figure.lost(b) > 0))
            .findFirst()
            .orElse(figures.get(0));
    Function<BrokerRow, Fate> fateOf = broker -> Fate.of(broker, changing);
    List<Row> rows = new ArrayList<>();
    groups(all)
        .forEach(
            (name, brokers) -> {
              Map<Fate, List<BrokerRow>> alike =
                  brokers.stream().collect(groupingBy(fateOf, TreeMap::new, toList()));
              List<BrokerRow> named =
                  all.size() <= MOST_NAMED ? brokers : outliers(alike.values(), figures);
              named.forEach(
                  broker -> rows.add(new Row(name, fateOf.apply(broker), List.of(broker))));
              alike.forEach(
                  (fate, members) -> {
                    List<BrokerRow> rest =
                        members.stream().filter(broker -> !named.contains(broker)).toList();
                    if (!rest.isEmpty()) {
                      rows.add(new Row(name, fate, rest));
                    }
                  });
            });
    return rows;
  }

  private static List<String> cells(
      String first, String second, List<Figure> figures, Function<Figure, String> cell) {
    return Stream.concat(Stream.of(first, second), figures.stream().map(cell)).toList();
  }

  /**
   * Groups the brokers by rack. If a large cluster has too many racks, it groups them by site, and
   * if there are too many sites as well, it makes one group.
   */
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
   * Picks up to three brokers of a group that get a row of their own: first those that are down,
   * and then those whose figures are furthest from the median of their peers.
   */
  private static List<BrokerRow> outliers(
      Collection<List<BrokerRow>> peerGroups, List<Figure> figures) {
    Map<BrokerRow, Double> distance = new LinkedHashMap<>();
    for (List<BrokerRow> peers : peerGroups) {
      for (Figure figure : figures) {
        for (ToLongFunction<BrokerRow> value :
            List.<ToLongFunction<BrokerRow>>of(figure::before, figure::after)) {
          long median = peers.stream().mapToLong(value).sorted().toArray()[peers.size() / 2];
          for (BrokerRow broker : peers) {
            // A difference of one does not count: whole replicas cannot be spread more evenly.
            double far = (Math.abs(value.applyAsLong(broker) - median) - 1.0) / Math.max(1, median);
            distance.merge(broker, broker.up() ? far : Double.MAX_VALUE, Math::max);
          }
        }
      }
    }
    return distance.entrySet().stream()
        .filter(each -> each.getValue() > FAR)
        .sorted(Map.Entry.<BrokerRow, Double>comparingByValue().reversed())
        .limit(MOST_OUTLIERS)
        .map(Map.Entry::getKey)
        .toList();
  }
}
