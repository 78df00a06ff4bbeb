package kafkarf.cli;

import static kafkarf.model.Words.bytes;
import static kafkarf.model.Words.count;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import kafkarf.audit.Comparison;
import kafkarf.audit.Review;
import kafkarf.format.AssignmentReader;
import kafkarf.format.Described;
import kafkarf.format.Input;
import kafkarf.format.Json;
import kafkarf.format.PlanFile;
import kafkarf.format.ProposalJson;
import kafkarf.model.Assignment;
import kafkarf.model.ClusterState;
import kafkarf.model.Figures;
import kafkarf.model.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    header =
        "Judge anybody's reassignment file by the guards and placement rules, changing nothing.",
    customSynopsis =
        "kafka-rf check FILE (--describe FILE | --snapshot FILE | --bootstrap-server HOSTS)"
            + " [OPTIONS]",
    footer = {
      "  kafka-rf check move.json --describe describe.txt --racks racks.csv",
      "  kafka-rf check move.json --snapshot prod.json --ignore needless-copies"
    })
final class CheckCommand extends Subcommand {
  @Parameters(paramLabel = "FILE", description = "A file for kafka-reassign-partitions.sh.")
  private Path file = Path.of("");

  @Mixin private SourceOptions source = new SourceOptions();
  @Mixin private PlacementOptions placement = new PlacementOptions();
  @Mixin private RackOptions racks = new RackOptions();
  @Mixin private GuardOptions guards = new GuardOptions();
  @Mixin private VerdictOptions verdict = new VerdictOptions();

  CheckCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  public Integer call() {
    Assignment assignment =
        AssignmentReader.readLeniently(
            Input.read(Files.isDirectory(file) ? file.resolve(PlanFile.REASSIGNMENT) : file));
    Described described = source.read(this, placement.brokerList);
    List<String> warnings = new ArrayList<>(described.warnings());
    ClusterState cluster = racks.apply(described.cluster(), warnings);
    Review review =
        Review.of(
            cluster,
            assignment,
            placement.rules(cluster, false, guards.diskPercent()),
            guards.allowed());
    warnings.addAll(review.warnings());
    FindingsView findings = new FindingsView(terminal, review.findings(), remedy -> List.of());
    int exit = verdict.exit(review.findings());
    terminal.warn(warnings);
    if (json()) {
      Comparison.Excess excess = review.excess();
      terminal.json(
          Json.object(
              "passed",
              exit == Exit.DONE,
              "findings",
              findings.json(),
              "figures",
              ProposalJson.totals(review.figures()),
              "best",
              ProposalJson.totals(review.best()),
              "excess",
              Json.object(
                  "copies",
                  excess.copies(),
                  "bytes",
                  excess.bytes(),
                  "worse_rack_spread",
                  excess.worseRackSpread(),
                  "preferred_leaders",
                  excess.preferredLeaders(),
                  "uneven_topics",
                  excess.unevenTopics(),
                  "misplaced_replicas",
                  excess.misplacedReplicas()),
              "topics",
              ProposalJson.topics(review.figures()),
              "brokers",
              ProposalJson.brokers(review.figures()),
              "warnings",
              warnings));
    } else {
      terminal.result(
          file
              + " changes "
              + count(review.figures().partitions(), "partition")
              + " of the "
              + Words.number(assignment.targets().size())
              + " that it lists");
      terminal.result(
          review.figures().partitions() == 0
              ? List.of()
              : comparison(review.figures(), review.best()));
      terminal.result(findings.lines());
      terminal.result(List.of("", exit == Exit.DONE ? "Passed." : "Failed."));
    }
    return exit;
  }

  private static List<String> comparison(Figures file, Figures best) {
    Table table = new Table("lrr").row("", "This file", "Best plan");
    BiConsumer<String, Function<Figures, String>> row =
        (title, figure) -> table.row(title, figure.apply(file), figure.apply(best));
    row.accept("Replicas to copy", figures -> Words.number(figures.copies()));
    if (file.sizesKnown()) {
      row.accept("Bytes to copy", figures -> bytes(figures.bytes()));
    }
    row.accept(
        "Preferred leaders changed", figures -> Words.number(figures.preferredLeadersChanged()));
    if (file.racks().racks() > 0) {
      row.accept(
          "Changed lists that share a rack",
          figures -> Words.number(figures.partitions() - figures.racks().bestAfter()));
    }
    row.accept(
        "Replicas per broker",
        figures -> {
          IntSummaryStatistics counts =
              figures.brokers().stream()
                  .filter(b -> b.broker().up())
                  .mapToInt(Figures.BrokerChange::replicasAfter)
                  .summaryStatistics();
          return new Figures.Range(counts.getMin(), counts.getMax()).toString();
        });
    row.accept(
        "Most leaderships passed to one broker", figures -> Words.number(figures.worstTakeover()));
    List<String> lines = new ArrayList<>(List.of(""));
    lines.addAll(table.lines());
    return lines;
  }
}
