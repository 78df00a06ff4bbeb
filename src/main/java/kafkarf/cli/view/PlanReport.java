package kafkarf.cli.view;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import kafkarf.cli.advice.CommandText;
import kafkarf.format.FiguresJson;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.plan.Figures;
import kafkarf.plan.OffRule;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Proposal;
import kafkarf.plan.Scope;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.traffic.Forecast;
import kafkarf.store.PlanWriter;
import org.jspecify.annotations.Nullable;

/**
 * Prints a new plan: as one screen to approve it from, or as JSON.
 *
 * @param saved where the plan was written; null for a dry run
 * @param next the command that executes the plan
 * @param instead a better plan to suggest; null if there is none
 */
public record PlanReport(
    Terminal terminal,
    Proposal proposal,
    PlanWriter.@Nullable Saved saved,
    @Nullable Forecast forecast,
    CommandText next,
    @Nullable Instead instead) {
  /**
   * A request to suggest in place of the one that was planned, with its command. The planner
   * accepts it, and it mends some of the plan's warnings.
   */
  public record Instead(PlanRequest request, CommandText command) {}

  record IdleJson(@JsonUnwrapped RunReport.Ending ending, List<OffRule> offRule) {}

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
      List<OffRule> offRule,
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
            proposal.offRule(),
            instead == null ? List.of() : List.of(instead.command().toString()),
            saved == null || proposal.plan().isEmpty() ? null : next.toString()));
  }

  private void printText() {
    Map<Boolean, List<Notice>> weaker =
        warnings().stream()
            .collect(Collectors.partitioningBy(warning -> warning.is(Problem.WEAKER)));
    requireNonNull(weaker.get(true))
        .forEach(loss -> terminal.toStdout(terminal.wrap(loss.text(), "")));
    terminal.toStdout(new PlanSummaryView(terminal, proposal).lines(forecast));
    terminal.warn(requireNonNull(weaker.get(false)));
    if (instead != null) {
      terminal.toStdout(
          List.of(
              "To " + gainsOf(instead.request()) + ", plan this instead:",
              "  " + instead.command()));
    }
    if (saved == null) {
      terminal.toStdout("Dry run: nothing was written.");
      return;
    }
    String where = (saved.written() ? "Wrote " : "This plan is already in ") + saved.folder();
    terminal.toStdout(
        proposal.plan().isEmpty()
            ? List.of(where)
            : List.of(where + ". Review its RUNBOOK.md, then:", "  " + next));
  }

  /** Says in words what the suggested request would do that this plan's request does not. */
  private String gainsOf(PlanRequest better) {
    PlanRequest asked = requireNonNull(proposal.request());
    List<String> gains = new ArrayList<>();
    Set<Integer> emptied = new TreeSet<>(better.rules().replacedBrokers());
    emptied.removeAll(asked.rules().replacedBrokers());
    if (!emptied.isEmpty()) {
      gains.add("also move the replicas off " + Words.brokers(emptied));
    }
    if (better.rules().balanceLeaders() && !asked.rules().balanceLeaders()) {
      gains.add("even out the leaders");
    }
    if (!Objects.equals(better.throttle(), asked.throttle())) {
      gains.add("keep up with the writes");
    }
    return String.join(" and ", gains);
  }

  /** Prints the result of an apply that has nothing to run. */
  public static void printIdle(Terminal terminal, boolean json, Proposal proposal, int exit) {
    if (json) {
      terminal.warn(proposal.warnings());
      StopReason why =
          proposal.isStuck()
              ? StopReason.Name.LEFT_OUT.because("nothing can be changed now")
              : null;
      terminal.event(
          "end",
          new IdleJson(RunReport.Ending.of(why, exit, proposal.whyEmpty()), proposal.offRule()));
    } else {
      terminal.toStdout(
          new PlanSummaryView(terminal, proposal)
              .beforeARun().stream().filter(line -> !line.isEmpty()).toList());
      terminal.warn(proposal.warnings());
    }
  }

  private List<Notice> warnings() {
    List<Notice> warnings = new ArrayList<>(proposal.warnings());
    if (saved != null) {
      warnings.addAll(saved.warnings());
    }
    if (forecast != null) {
      warnings.addAll(ForecastView.warnings(forecast, proposal.throttle()));
    }
    return warnings;
  }
}
