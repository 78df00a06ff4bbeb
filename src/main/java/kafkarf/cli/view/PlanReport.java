package kafkarf.cli.view;

import java.util.ArrayList;
import java.util.List;
import kafkarf.format.FiguresJson;
import kafkarf.message.Words;
import kafkarf.plan.Figures;
import kafkarf.plan.Proposal;
import kafkarf.plan.Scope;
import kafkarf.plan.Warning;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.traffic.Forecast;
import kafkarf.store.PlanWriter;
import org.jspecify.annotations.Nullable;

/**
 * Prints a new plan: one screen to approve it from, or the same as data.
 *
 * @param saved null for a dry run
 * @param instead the plans that mend what it warns of
 */
public record PlanReport(
    Terminal terminal,
    Proposal proposal,
    PlanWriter.@Nullable Saved saved,
    @Nullable Forecast forecast,
    CommandText next,
    List<CommandText> instead) {
  record PlanJson(
      @Nullable String folder,
      @Nullable String id,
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
            saved == null ? null : saved.folder().toString(),
            saved == null ? null : saved.id(),
            saved != null && saved.written(),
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
            saved == null || proposal.plan().isEmpty() ? null : next.toString()));
  }

  private void printText() {
    Figures figures = proposal.figures();
    figures.losses().forEach(loss -> terminal.result(terminal.wrap(loss.sentence(), "")));
    terminal.result(new PlanSummaryView(terminal, proposal).lines(forecast));
    terminal.warn(warnings().subList(figures.losses().size(), warnings().size()));
    instead.forEach(
        command -> terminal.result(List.of("To mend that, plan this instead:", "  " + command)));
    if (saved == null) {
      terminal.result("Dry run: nothing was written.");
      return;
    }
    String where = (saved.written() ? "Wrote " : "This plan is already in ") + saved.folder();
    terminal.result(
        proposal.plan().isEmpty()
            ? List.of(where)
            : List.of(where + ". Review its RUNBOOK.md, then:", "  " + next));
  }

  /** For an apply that has nothing to run. */
  public static void printIdle(Terminal terminal, boolean json, Proposal proposal, int exit) {
    if (json) {
      StopReason why =
          proposal.isStuck()
              ? StopReason.Name.LEFT_OUT.because("nothing can be changed now")
              : null;
      terminal.event("end", RunReport.Ending.of(why, exit, "nothing to change"));
    } else {
      terminal.result(
          new PlanSummaryView(terminal, proposal)
              .beforeARun().stream().filter(line -> !line.isEmpty()).toList());
    }
    terminal.warn(Warning.texts(proposal.warnings()));
  }

  private List<String> warnings() {
    List<String> warnings = new ArrayList<>(Warning.texts(proposal.warnings()));
    warnings.addAll(saved == null ? List.of() : saved.warnings());
    warnings.addAll(
        forecast == null ? List.of() : ForecastView.warnings(forecast, proposal.throttle()));
    return warnings;
  }
}
