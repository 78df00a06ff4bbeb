package kafkarf.cli.command;

import java.nio.file.Path;
import java.util.concurrent.ForkJoinTask;
import kafkarf.app.PlanStatus;
import kafkarf.cli.advice.Advice;
import kafkarf.cli.advice.NextSteps;
import kafkarf.cli.view.StatusView;
import kafkarf.cli.view.Terminal;
import kafkarf.message.InputException;
import kafkarf.report.Change;
import kafkarf.report.Report;
import kafkarf.rollout.state.Direction;
import kafkarf.store.Journal;
import kafkarf.store.OutputFile;
import kafkarf.store.PlanArgument;
import kafkarf.store.RunPlaces;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "report",
    header = "Write up a change and what became of it, as Markdown, JSON or one HTML page.",
    customSynopsis = {
      "kafka-rf report PLAN [--out FILE]",
      "         [--bootstrap-server HOSTS | --describe FILE | --snapshot FILE] [OPTIONS]"
    },
    footer = {
      "  kafka-rf report plans/rf3-1a2b3c4d",
      "  kafka-rf report plans/rf3-1a2b3c4d --bootstrap-server kafka:9092 --out report.html",
      "  kafka-rf report plans/rf3-1a2b3c4d --describe after.txt --format json"
    })
public final class ReportCommand extends Subcommand {
  @Parameters(
      paramLabel = "PLAN",
      description = "A plan folder, a zip of one, or a reassignment file that has been run.")
  private Path path = Path.of("");

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description =
          "The file to write, in place of stdout: an HTML page if it ends in .html, and JSON if in"
              + " .json. Only an earlier report is ever replaced.")
  private String out = "-";

  @Mixin private ClusterOptions cluster = new ClusterOptions(this);
  @Mixin private LeftoverOptions leftovers = new LeftoverOptions();

  public ReportCommand(Terminal terminal, Backend backend) {
    super(terminal, backend);
  }

  @Override
  public Integer call() {
    boolean html = out.matches("(?is).*\\.html?");
    if (html && json()) {
      throw new InputException(
          "--format json does not go with an HTML page.",
          "Leave it out, or give --out another name.");
    }
    OutputFile file =
        out.equals("-") ? null : OutputFile.forA("report", Path.of(out), Report::starts);
    cluster.readAhead();
    PlanArgument plan = cluster.connection.open(path, RunPlaces.Use.READ);
    Change change = plan.change();
    Journal journal = new Journal(plan.places(), backend.clock());
    Advice advice =
        Advice.forPlan(
            plan, cluster.connection.flags(), Direction.Goal.EXECUTE, leftovers.allowed());

    // Writing up a large run's journal takes as long as judging the cluster, so do both at once.
    ForkJoinTask<Report> writeUp =
        ForkJoinTask.adapt(() -> Report.of(plan.id(), Terminal.timestamp(), change, journal.read()))
            .fork();
    PlanStatus status = cluster.given() ? cluster.status(plan, leftovers.allowed(), null) : null;
    Report written = writeUp.join();
    Report report =
        written.with(
            status == null ? null : StatusView.standing(terminal, advice, status, cluster.source()),
            NextSteps.forReport(advice, status, written.history()));
    String text;
    if (html) {
      text = report.html();
    } else if (json() || out.matches("(?is).*\\.json")) {
      text = report.json();
    } else {
      text = report.markdown();
    }
    if (file == null) {
      terminal.document(text);
    } else {
      file.write(text);
      terminal.toStderr("Wrote " + out + ". " + report.verdict());
    }
    return Exit.DONE;
  }
}
