package kafkarf.cli.view;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static kafkarf.message.Words.bytes;
import static kafkarf.message.Words.count;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kafkarf.message.Words;
import kafkarf.model.Survival;
import kafkarf.plan.Figures;
import kafkarf.plan.Figures.BrokerChange;
import kafkarf.plan.placement.ByteBalance;
import kafkarf.rollout.traffic.Forecast;
import org.jspecify.annotations.Nullable;

/**
 * Shows what a change does to topics, brokers and resilience.
 *
 * @param onlyLeaders whether only the order of the lists changes
 */
record FiguresView(Terminal terminal, Figures figures, boolean onlyLeaders) {
  private static final int MOST_TOPICS = 10;
  private static final int MOST_BROKERS = 14;
  private static final int BAR = 20;

  FiguresView(Terminal terminal, Figures figures) {
    this(terminal, figures, figures.copies() + figures.drops() == 0);
  }

  List<String> lines(long throttle, @Nullable Forecast forecast) {
    return linesAfter(cost(throttle, forecast));
  }

  List<String> withoutCost() {
    return linesAfter(new TextTable("ll"));
  }

  private List<String> linesAfter(TextTable cost) {
    return (figures.partitions() > 0
            ? Stream.of(topics(), brokers(), totals(cost))
            : Stream.of(resilience(new TextTable("ll"))))
        .flatMap(t -> t.under("").stream())
        .toList();
  }

  private TextTable topics() {
    TextTable table = new TextTable("lrrrrr");
    boolean dropping = figures.drops() > 0;
    table.row(
        "Topic",
        "Partitions",
        "RF",
        onlyLeaders ? "" : "Copies",
        dropping ? "Drops" : "",
        ifSized("Bytes"));
    List<Figures.TopicChange> topics = new ArrayList<>(figures.topics());
    if (topics.size() > MOST_TOPICS) {
      topics.sort(
          (a, b) ->
              a.bytes() != b.bytes()
                  ? Long.compare(b.bytes(), a.bytes())
                  : b.changed() - a.changed());
    }
    for (Figures.TopicChange topic : topics.subList(0, Math.min(MOST_TOPICS, topics.size()))) {
      String changed =
          Words.number(topic.changed())
              + (topic.changed() < topic.partitions()
                  ? " of " + Words.number(topic.partitions())
                  : "");
      String factor = change(topic.from(), topic.to());
      Object drops = dropping ? topic.drops() : "";
      Object copies = onlyLeaders ? "" : topic.copies();
      table.row(topic.name(), changed, factor, copies, drops, ifSized(bytes(topic.bytes())));
    }
    int hidden = topics.size() - MOST_TOPICS;
    return table.rowIf(hidden > 0, "and " + Words.number(hidden) + " smaller");
  }

  private TextTable brokers() {
    boolean racks = figures.racks().racks() > 0;
    ToIntFunction<BrokerChange> before =
        onlyLeaders ? BrokerChange::leadersBefore : BrokerChange::replicasBefore;
    ToIntFunction<BrokerChange> after =
        onlyLeaders ? BrokerChange::leadersAfter : BrokerChange::replicasAfter;
    String what = onlyLeaders ? "Leaders" : "Replicas";
    TextTable table =
        new TextTable("lllrlr")
            .row("Broker", racks ? "Rack" : "", "Before", what, "After", ifSized("Bytes"));
    List<BrokerChange> brokers = new ArrayList<>(figures.brokers());
    int most =
        brokers.stream()
            .mapToInt(b -> Math.max(before.applyAsInt(b), after.applyAsInt(b)))
            .max()
            .orElse(0);
    int hidden = Math.max(0, brokers.size() - MOST_BROKERS);
    if (hidden > 0) {
      brokers.sort(Comparator.comparingInt(after).reversed());
    }
    int width = figures.sizesKnown() ? BAR * 3 / 5 : BAR;
    for (int i = 0; i < brokers.size(); i++) {
      BrokerChange b = brokers.get(i);
      table.rowIf(
          hidden > 0 && i == MOST_BROKERS / 2, "...", "", Words.number(hidden) + " between");
      table.rowIf(
          i < MOST_BROKERS / 2 || i >= MOST_BROKERS / 2 + hidden,
          b.broker().id() + (b.broker().up() ? "" : " down"),
          racks ? Objects.requireNonNullElse(b.broker().rack(), "?") : "",
          terminal.bar(before.applyAsInt(b), 0, most, width),
          change(Words.number(before.applyAsInt(b)), Words.number(after.applyAsInt(b))),
          terminal.bar(after.applyAsInt(b), 0, most, width),
          ifSized(
              change(bytes(b.bytesBefore()), bytes(b.bytesAfter()))
                  + (b.unsized() > 0
                      ? ", and " + Words.number(b.unsized()) + " of unknown size"
                      : "")));
    }
    return table;
  }

  private TextTable cost(long throttle, @Nullable Forecast forecast) {
    TextTable table = new TextTable("ll");
    String time =
        forecast == null
            ? ForecastView.time(figures.busiestBytes() / throttle, throttle)
            : ForecastView.time(forecast, throttle);
    String cost = figures.bytes() > 0 ? ", " + bytes(figures.bytes()) + ", " + time : "";
    table.row("Replicas to copy", Words.number(figures.copies()) + cost);
    if (forecast != null) {
      table.row("Writes", ForecastView.writes(forecast));
    }
    return table.rowIf(figures.drops() > 0, "Replicas to drop", Words.number(figures.drops()));
  }

  private TextTable totals(TextTable table) {
    Figures.RackSpread racks = figures.racks();
    table.rowIf(
        racks.sites() > 0 && figures.bytes() > 0,
        "Across sites",
        bytes(figures.bytesAcrossSites()));
    String allow =
        Words.racks(racks.sites(), racks.racks()) + (racks.racks() == 1 ? " allows" : " allow");
    String best =
        Words.number(racks.bestAfter()) + " of " + count(figures.partitions(), "partition");
    table.row(
        "Rack spread",
        racks.racks() == 0 ? "racks not used" : "the best that " + allow + " for " + best);
    resilience(table);
    int changed = figures.preferredLeadersChanged();
    String led =
        change(
            figures.perBroker(BrokerChange::leadersBefore),
            figures.perBroker(BrokerChange::leadersAfter));
    table.row(
        "Preferred leaders",
        changed == 0 ? "unchanged" : Words.number(changed) + " changed; each broker leads " + led);
    ByteBalance balance = figures.byteBalance();
    if (balance != null) {
      String gap =
          String.format(
              Locale.ROOT, ", %.2f%% above the lower bound of ", balance.percentAboveBound());
      table.row(
          "Fullest broker",
          load(balance.fullest(), balance) + gap + load(balance.lowerBound(), balance));
    }
    return table;
  }

  private TextTable resilience(TextTable table) {
    Figures.alike(figures.minIsr())
        .forEach(
            (values, topics) ->
                table.row(
                    "Min ISR",
                    change(values.get(0), values.get(1)) + " for " + Words.some(topics)));
    Survival after = requireNonNull(figures.after());
    List<Integer> others =
        IntStream.range(Survival.RACKS, figures.racks().racks() > 0 ? after.kinds() : 0)
            .boxed()
            .toList();
    String brokers = losses(Survival.BROKERS);
    String alike =
        others.stream()
            .filter(kind -> losses(kind).equals(brokers))
            .map(kind -> after.nameOf(kind) + "s")
            .collect(joining(" and "));
    table.row(
        "Broker losses survived", brokers + (alike.isEmpty() ? "" : "; the same for " + alike));
    others.forEach(
        kind ->
            table.rowIf(
                !losses(kind).equals(brokers),
                Words.capitalized(after.nameOf(kind)) + " losses survived",
                losses(kind)));
    for (Figures.Lowering lowering : figures.lowerings()) {
      table.row(
          "Lowered",
          count(lowering.partitions(), "partition")
              + "; broker losses survived "
              + change(lowering.before(), lowering.after()));
    }
    return table;
  }

  private String losses(int kind) {
    return losses(kind, false) + "; with acks=all " + losses(kind, true);
  }

  private String losses(int kind, boolean acksAll) {
    return change(
        Survival.spelled(requireNonNull(figures.before()).losses(kind, acksAll)),
        Survival.spelled(requireNonNull(figures.after()).losses(kind, acksAll)));
  }

  private static String load(double value, ByteBalance balance) {
    return balance.shareOfDisk()
        ? Words.decimal(100 * value) + "% of its disk"
        : bytes((long) value);
  }

  private String ifSized(String text) {
    return figures.sizesKnown() && !onlyLeaders ? text : "";
  }

  private static String change(Object before, Object after) {
    return before + " -> " + after;
  }
}
