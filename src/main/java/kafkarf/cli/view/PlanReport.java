package kafkarf.cli.view;

import static java.util.Objects.requireNonNull;
import static kafkarf.message.Words.count;
import static kafkarf.message.Words.some;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import kafkarf.format.FiguresJson;
import kafkarf.message.Words;
import kafkarf.model.Stage;
import kafkarf.plan.Figures;
import kafkarf.plan.Proposal;
import kafkarf.plan.Scope;
import kafkarf.plan.Warning;
import kafkarf.report.Title;
import kafkarf.rollout.traffic.Forecast;
import kafkarf.store.PlanWriter;
import org.jspecify.annotations.Nullable;

/**
 * Prints a new plan: one screen to approve it from, or the same as data.
 *
 * @param instead the plans that mend what it warns of
 */
public record PlanReport(
    Terminal terminal,
    Proposal proposal,
    PlanWriter.Saved saved,
    @Nullable Forecast forecast,
    CommandText next,
    List<CommandText> instead) {
  record PlanJson(
      String folder,
      String id,
      boolean written,
      FiguresJson figures,
      List<FiguresJson.TopicRow> topics,
      List<Figures.MinIsrChange> minIsr,
      List<FiguresJson.BrokerRow> brokers,
      List<FiguresJson.StageRow> stages,
      List<FiguresJson.ReplacedRow> replaced,
      List<Scope.LeftAlone> leftAlone,
      ForecastView.@Nullable AsJson forecast,
      List<String> warnings,
      List<String> instead,
      @Nullable String next) {}

  public void print(boolean json) {
    if (!json) {
      printText();
      return;
    }
    Figures figures = proposal.figures();
    terminal.warn(warnings());
    terminal.json(
        new PlanJson(
            saved.folder().toString(),
            saved.id(),
            saved.written(),
            FiguresJson.of(figures),
            FiguresJson.topicRows(figures),
            figures.minIsr(),
            FiguresJson.brokers(figures),
            FiguresJson.stages(proposal),
            FiguresJson.replaced(proposal),
            proposal.leftAlone(),
            forecast == null ? null : ForecastView.AsJson.of(forecast),
            warnings(),
            Words.all(instead),
            proposal.plan().isEmpty() ? null : next.toString()));
  }

  private void printText() {
    List<Stage> stages = proposal.plan().stages();
    Figures figures = proposal.figures();
    String title = Title.of(requireNonNull(proposal.request()));
    figures.losses().forEach(loss -> terminal.result(terminal.wrap(loss.sentence(), "")));
    if (proposal.plan().isEmpty()) {
      terminal.result(
          title + (proposal.isStuck() ? ": nothing can be changed now." : ": nothing to change."));
    } else {
      String staged =
          stages.isEmpty()
              ? ""
              : ", in "
                  + count(stages.size(), "stage")
                  + (stages.get(0).isCanary() ? ", the first a canary" : "");
      terminal.result(
          title + " for " + Title.scope(proposal.plan(), figures.topics().size()) + staged);
      terminal.result(new FiguresView(terminal, figures, proposal.throttle(), forecast).lines());
    }
    proposal
        .replaced()
        .forEach(
            (broker, ids) ->
                terminal.result(
                    terminal.wrap(
                        "  Leaving broker %s: %s, of %s"
                            .formatted(broker, count(ids.size(), "replica"), some(ids)),
                        "    ")));
    terminal.result(leftAlone());
    terminal.result("");
    terminal.warn(warnings().subList(figures.losses().size(), warnings().size()));
    instead.forEach(
        command -> terminal.result(List.of("To mend that, plan this instead:", "  " + command)));
    String where = (saved.written() ? "Wrote " : "This plan is already in ") + saved.folder();
    terminal.result(
        proposal.plan().isEmpty()
            ? List.of(where)
            : List.of(where + ". Review its RUNBOOK.md, then:", "  " + next));
  }

  private List<String> leftAlone() {
    Map<Scope.WhyLeft, List<Scope.LeftAlone>> byReason = new EnumMap<>(Scope.WhyLeft.class);
    proposal
        .leftAlone()
        .forEach(
            left -> byReason.computeIfAbsent(left.reason(), reason -> new ArrayList<>()).add(left));
    List<String> lines = new ArrayList<>();
    byReason.forEach(
        (reason, topics) -> {
          long partitions = topics.stream().mapToLong(Scope.LeftAlone::partitions).sum();
          String names = some(topics.stream().map(Scope.LeftAlone::topic).toList());
          String line =
              "  Left alone: %s of %s (%s)"
                  .formatted(count(partitions, "partition"), names, reason.words());
          lines.addAll(terminal.wrap(line, "    "));
        });
    return lines;
  }

  private List<String> warnings() {
    List<String> warnings = new ArrayList<>(Warning.texts(proposal.warnings()));
    warnings.addAll(saved.warnings());
    warnings.addAll(
        forecast == null ? List.of() : ForecastView.warnings(forecast, proposal.throttle()));
    return warnings;
  }
}
