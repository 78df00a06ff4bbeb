package kafkarf.cli.view;

import kafkarf.app.PlanStatus;
import kafkarf.cli.advice.Advice;
import kafkarf.message.Words;
import kafkarf.report.Standing;

/** Shows a plan's status: as it changes under {@code --watch}, and in the end. */
public final class StatusView extends Watch<PlanStatus> {
  private final Advice advice;

  public StatusView(Terminal terminal, boolean json, Advice advice, Metrics metrics) {
    super(terminal, json, metrics);
    this.advice = advice;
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
                .unaccepted(status.assessment().options().allowed())
                .size());
  }

  private void show(PlanStatus status) {
    show(
        new StatusReport(terminal, advice, status).json(),
        status.progress(),
        Words.name(status.state()),
        status.unattended());
  }

  /**
   * Renders a plan's status for the report command, as plain text that does not depend on the
   * terminal.
   */
  public static Standing standing(
      Terminal terminal, Advice advice, PlanStatus status, String source) {
    Terminal page = new Terminal(terminal.in(), terminal.out(), terminal.err(), false, 0, false);
    StatusReport report = new StatusReport(page, advice, status);
    return new Standing(
        status.assessment(),
        report.state(),
        status.running(),
        source,
        report.details(),
        report.json());
  }

  public void print(PlanStatus status, boolean watched) {
    StatusReport report = new StatusReport(terminal, advice, status);
    measure(status);
    block.clear();
    if (!json) {
      terminal.toStdout(report.lines());
    } else if (watched) {
      show(status);
    } else {
      terminal.json(report.wholeJson());
    }
  }
}
