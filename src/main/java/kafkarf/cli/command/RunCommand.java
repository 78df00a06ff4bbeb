package kafkarf.cli.command;

import java.nio.file.Path;
import kafkarf.app.ChangeRequest;
import kafkarf.app.Outcome;
import kafkarf.app.Session;
import kafkarf.cli.view.Advice;
import kafkarf.cli.view.Metrics;
import kafkarf.cli.view.RunLog;
import kafkarf.cli.view.RunReport;
import kafkarf.cli.view.RunView;
import kafkarf.cli.view.Terminal;
import kafkarf.plan.guard.RefusedException;
import kafkarf.rollout.state.ExitCause;
import kafkarf.run.RunControl;
import kafkarf.store.Journal;
import kafkarf.store.MetricsFile;
import kafkarf.store.PlanArgument;
import kafkarf.store.RunPlaces;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What the commands that act on a plan's run share. */
abstract class RunCommand extends Subcommand {
  @Parameters(
      paramLabel = "PLAN",
      description = "A plan folder, a zip of one, or a reassignment file.")
  private Path path = Path.of("");

  @Mixin ConnectionOptions connection = new ConnectionOptions(backend);

  @Mixin ExitOptions exits = new ExitOptions();

  @CommandLine.Spec
  private CommandLine.Model.CommandSpec spec = CommandLine.Model.CommandSpec.create();

  @Option(names = "--yes", description = "Do not ask. Required without a terminal.")
  private boolean yes;

  @Option(
      names = "--dry-run",
      description = "Run every guard and show what would happen, changing nothing.")
  private boolean dryRun;

  RunCommand(Terminal terminal, Backend backend) {
    super(terminal, backend);
  }

  abstract Session.Job job();

  /** Whether it goes on despite a damaged record, or a file that it cannot write. */
  boolean undoes() {
    return false;
  }

  @Nullable MetricsFile metricsFile() {
    return null;
  }

  @Override
  public final Integer call() {
    Metrics metrics =
        new Metrics(terminal, metricsFile(), spec.name(), path.toString()).checked(undoes());
    RunLog log = new RunLog(dryRun ? metrics.withoutFile() : metrics);
    try {
      Session.Job job = job();
      PlanArgument plan =
          connection.open(path, undoes() ? RunPlaces.Use.UNDO : RunPlaces.Use.RUN, terminal);
      log.keep(
          new Journal(plan.places()),
          spec.name(),
          connection.withoutSecrets(spec.commandLine().getParseResult().originalArgs()));
      try (var control =
          new InterruptibleControl(plan.places(), terminal, exits.code(ExitCause.INTERRUPTED))) {
        return control.exit(perform(job, plan, control, log));
      }
    } catch (RuntimeException e) {
      log.failed(e, Exit.of(e));
      throw e;
    }
  }

  private int perform(Session.Job job, PlanArgument plan, RunControl control, RunLog log) {
    ChangeRequest asked = job.request(plan.records().load());
    Advice advice =
        Advice.on(plan, connection.flags(), asked.direction().goal(), asked.allowed())
            .forTopics(asked.direction().topics());
    Outcome outcome;
    try (RunView view = new RunView(terminal, json(), advice, yes, dryRun, log)) {
      outcome =
          Session.perform(
              job, plan, control, () -> connection.connect(verbose), backend.clock(), view);
    } catch (RefusedException refusal) {
      throw advice.complete(refusal, plan.parent());
    }
    if (!outcome.wentAhead()) {
      return dryRun ? exits.code(outcome.why()) : exits.code(ExitCause.STOPPED);
    }
    int exit = exits.code(outcome.why());
    RunReport report =
        new RunReport(
            terminal,
            advice.toward(outcome.preview().preflight().options().direction().goal()),
            outcome,
            exit);
    log.ended(report);
    report.print(json());
    return exit;
  }
}
