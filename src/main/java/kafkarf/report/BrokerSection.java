package kafkarf.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import kafkarf.format.FiguresJson.BrokerRow;
import kafkarf.message.Words;
import org.jspecify.annotations.Nullable;

/** Shows replicas, leaders and bytes for each broker, grouped by rack. */
final class BrokerSection {
  private static final int LONGEST_RACK = 80;

  private BrokerSection() {}

  static List<Block> of(List<BrokerRow> all) {
    List<BrokerRow> brokers =
        all.stream().sorted(Comparator.comparing(BrokerSection::rackOf)).toList();
    List<BarChart> charts = new ArrayList<>();
    addChart(
        charts,
        "Replicas",
        brokers,
        BrokerRow::replicasBefore,
        BrokerRow::replicasAfter,
        Words::number);
    addChart(
        charts,
        "Preferred leaders",
        brokers,
        BrokerRow::preferredLeadersBefore,
        BrokerRow::preferredLeadersAfter,
        Words::number);
    addChart(charts, "Bytes", brokers, BrokerRow::bytesBefore, BrokerRow::bytesAfter, Words::bytes);
    return List.of(
        new Block.Heading("Each broker, before and after"),
        new Block.BarCharts(charts, table(charts)));
  }

  private static String rackOf(BrokerRow broker) {
    return broker.rack() == null
        ? "No known rack"
        : "Rack " + Report.cut(broker.rack(), LONGEST_RACK);
  }

  /** Leaves out a figure that the plan does not have. */
  private static void addChart(
      List<BarChart> charts,
      String caption,
      List<BrokerRow> brokers,
      Function<BrokerRow, @Nullable Number> before,
      Function<BrokerRow, @Nullable Number> after,
      LongFunction<String> spelled) {
    List<BarChart.Value> values = new ArrayList<>();
    for (BrokerRow broker : brokers) {
      Number from = before.apply(broker);
      Number to = after.apply(broker);
      if (from == null || to == null) {
        return;
      }
      values.add(
          new BarChart.Value(
              rackOf(broker),
              "broker " + broker.id() + (broker.up() ? "" : " (down)"),
              from.longValue(),
              to.longValue()));
    }
    charts.add(BarChart.of(caption, values, 1, spelled));
  }

  /**
   * A row for each broker or, where those are too many to label, for the least and the most in each
   * rack.
   */
  private static Block.Table table(List<BarChart> charts) {
    Map<List<String>, List<String>> rows = new LinkedHashMap<>();
    for (BarChart chart : charts) {
      for (BarChart.Group rack : chart.groups()) {
        if (rack.range().isEmpty()) {
          rack.bars()
              .forEach(
                  bar ->
                      rows.computeIfAbsent(
                              List.of(rack.name(), bar.label()), key -> new ArrayList<>(key))
                          .add(bar.value()));
        } else {
          rows.computeIfAbsent(
                  List.of(rack.name(), "each of " + Words.count(rack.bars().size(), "broker")),
                  key -> new ArrayList<>(key))
              .add(rack.range());
        }
      }
    }
    return new Block.Table(
        Stream.concat(Stream.of("Where", "Broker"), charts.stream().map(BarChart::caption))
            .toList(),
        List.copyOf(rows.values()));
  }
}
