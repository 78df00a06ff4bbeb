package kafkarf.cli.view;

import static kafkarf.message.Words.bytes;
import static kafkarf.message.Words.count;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import kafkarf.audit.BestPlanComparison;
import kafkarf.audit.FileReview;
import kafkarf.cli.advice.CommandText;
import kafkarf.format.FiguresJson;
import kafkarf.message.Words;
import kafkarf.plan.Figures;

/**
 * Prints the check command's review of a reassignment file.
 *
 * @param listed how many partitions the file lists
 * @param mending the plan commands that mend what the review warns of
 */
public record CheckReport(
    Terminal terminal,
    String name,
    int listed,
    FileReview review,
    boolean passed,
    List<CommandText> mending) {
  record CheckJson(
      boolean passed,
      List<FindingsView.AsJson> findings,
      FiguresJson figures,
      FiguresJson best,
      BestPlanComparison.Excess excess,
      List<FiguresJson.TopicRow> topics,
      List<FiguresJson.BrokerRow> brokers,
      List<String> plans) {}

  public void print(boolean json) {
    FindingsView findings = new FindingsView(terminal, review.findings());
    Figures figures = review.figures();
    terminal.warn(review.warnings());
    if (json) {
      terminal.json(
          new CheckJson(
              passed,
              findings.json(finding -> List.of()),
              FiguresJson.of(figures),
              FiguresJson.of(review.best()),
              review.excess(),
              FiguresJson.topicRows(figures),
              FiguresJson.brokers(figures),
              Words.all(mending)));
      return;
    }
    terminal.toStdout(
        "%s changes %s of the %s that it lists"
            .formatted(name, count(figures.partitions(), "partition"), Words.number(listed)));
    terminal.toStdout(figures.partitions() == 0 ? List.of() : comparison(figures, review.best()));
    terminal.toStdout(findings.lines(finding -> List.of()));
    mending.forEach(
        plan ->
            terminal.toStdout(List.of("", "To replace the replicas that are down:", "  " + plan)));
    terminal.toStdout(List.of("", passed ? "Passed." : "Failed."));
  }

  private static List<String> comparison(Figures file, Figures best) {
    TextTable table = new TextTable("lrr").row("", "This file", "Best plan");
    BiConsumer<String, Function<Figures, Object>> row =
        (title, figure) -> table.row(title, figure.apply(file), figure.apply(best));
    row.accept("Replicas to copy", Figures::copies);
    if (file.sizesKnown()) {
      row.accept("Bytes to copy", figures -> bytes(figures.bytes()));
    }
    row.accept("Preferred leaders changed", Figures::preferredLeadersChanged);
    if (file.racks().racks() > 0) {
      row.accept(
          "Changed lists that share a " + (file.racks().sites() > 0 ? "site or rack" : "rack"),
          figures -> figures.partitions() - figures.racks().bestAfter());
    }
    row.accept("Replicas per broker", CheckReport::replicasPerBroker);
    row.accept(
        "Preferred leaders per broker",
        figures -> figures.perBroker(Figures.BrokerChange::leadersAfter));
    row.accept("Most leaderships passed to one broker", Figures::worstTakeover);
    return table.under("");
  }

  private static Figures.Range replicasPerBroker(Figures figures) {
    Stream<Figures.BrokerChange> up = figures.brokers().stream().filter(b -> b.broker().up());
    return Figures.Range.of(up.mapToInt(Figures.BrokerChange::replicasAfter).summaryStatistics());
  }
}
