package kafkarf.cli.view;

import java.util.ArrayList;
import java.util.List;
import kafkarf.app.PlanStatus;
import kafkarf.app.StatusChecking;
import kafkarf.message.Words;
import kafkarf.report.Report;

/** Shows a plan's status: as it changes under {@code --watch}, and in the end. */
public final class StatusView implements StatusChecking.Watcher {
  private final Terminal terminal;
  private final boolean json;
  private final Advice advice;
  private final LiveBlock block;
  private final Metrics metrics;

  public StatusView(Terminal terminal, boolean json, Advice advice, Metrics metrics) {
    this.metrics = metrics;
    this.terminal = terminal;
    this.json = json;
    this.advice = advice;
    block = new LiveBlock(terminal);
  }

  @Override
  public void update(PlanStatus status) {
    measure(status).write(null);
    show(status);
  }

  private Metrics measure(PlanStatus status) {
    return metrics
        .ofPlan(status.running(), status.progress(), status.assessment().borrowed().keySet())
        .leftovers(
            status
                .assessment()
                .leftovers()
                .blocking(status.assessment().options().allowed())
                .size());
  }

  private void show(PlanStatus status) {
    StatusReport report = new StatusReport(terminal, advice, status);
    if (json) {
      terminal.event("status", report.json());
    } else if (terminal.columns() > 0) {
      List<String> lines = new ArrayList<>(ProgressView.block(terminal, status.progress()));
      report.stalls().keySet().stream().limit(3).forEach(why -> lines.add("Stalled: " + why));
      lines.addAll(
          status.unattended() ? List.of("No runner of this plan is known here.") : List.of());
      block.draw(lines);
    } else {
      String pace = ProgressView.pace(status.progress());
      List<String> parts = new ArrayList<>(List.of(ProgressView.line(status.progress())));
      parts.add(pace.isEmpty() ? Words.name(status.state()) : pace);
      parts.addAll(report.stalls().keySet());
      parts.addAll(status.unattended() ? List.of("no runner is known here") : List.of());
      terminal.result(Terminal.timestamp() + " " + String.join("; ", parts));
    }
  }

  @Override
  public void warn(String warning) {
    block.clear();
    terminal.warn(List.of(warning));
  }

  /** Whether the pipe that it prints to has been closed. */
  @Override
  public boolean hasGone() {
    return terminal.out().checkError();
  }

  /** The same verdict, for a report. */
  public static Report.Standing standing(
      Terminal terminal, Advice advice, PlanStatus status, String source) {
    Terminal page = new Terminal(terminal.in(), terminal.out(), terminal.err(), false, 0, false);
    StatusReport report = new StatusReport(page, advice, status);
    return new Report.Standing(
        status.state() == PlanStatus.State.DONE,
        report.state(),
        source,
        report.lines(),
        report.json());
  }

  public void print(PlanStatus status, boolean watched) {
    StatusReport report = new StatusReport(terminal, advice, status);
    measure(status);
    block.clear();
    if (!json) {
      terminal.result(report.lines());
    } else if (watched) {
      show(status);
    } else {
      terminal.json(report.wholeJson());
    }
  }
}
