package kafkarf.cli.view;

import java.util.ArrayList;
import java.util.List;
import kafkarf.app.StatusChecking;
import kafkarf.app.StatusResult;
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
  public void update(StatusResult status) {
    measure(status).write(null);
    show(status);
  }

  private Metrics measure(StatusResult status) {
    return metrics
        .ofPlan(status.running(), status.progress(), status.plan().borrowed().keySet())
        .leftovers(status.plan().leftovers().blocking(status.allowed()).size());
  }

  private void show(StatusResult status) {
    StatusReport report = new StatusReport(terminal, advice, status);
    if (json) {
      terminal.event("status", report.json());
    } else if (terminal.columns() > 0) {
      List<String> lines = new ArrayList<>(ProgressView.block(terminal, status.progress()));
      report.stalls().keySet().stream().limit(3).forEach(why -> lines.add("Stalled: " + why));
      lines.addAll(status.unattended() ? List.of("Nobody is running this plan.") : List.of());
      block.draw(lines);
    } else {
      String pace = ProgressView.pace(status.progress());
      List<String> parts = new ArrayList<>(List.of(ProgressView.line(status.progress())));
      parts.add(pace.isEmpty() ? Words.name(status.state()) : pace);
      parts.addAll(report.stalls().keySet());
      parts.addAll(status.unattended() ? List.of("nobody is running this plan") : List.of());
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
      Terminal terminal, Advice advice, StatusResult status, String source) {
    Terminal page = new Terminal(terminal.in(), terminal.out(), terminal.err(), false, 0, false);
    StatusReport report = new StatusReport(page, advice, status);
    return new Report.Standing(
        status.state() == StatusResult.State.DONE,
        report.state(),
        source,
        report.lines(),
        report.json());
  }

  public void print(StatusResult status, boolean watched) {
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
