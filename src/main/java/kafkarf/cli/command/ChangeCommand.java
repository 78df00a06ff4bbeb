package kafkarf.cli.command;

import java.nio.file.Path;
import kafkarf.app.ChangeRequest;
import kafkarf.app.Outcome;
import kafkarf.app.Session;
import kafkarf.cli.advice.Advice;
import kafkarf.cli.view.ClusterView;
import kafkarf.cli.view.Consent;
import kafkarf.cli.view.Metrics;
import kafkarf.cli.view.RunLog;
import kafkarf.cli.view.RunReport;
import kafkarf.cli.view.RunView;
import kafkarf.cli.view.Terminal;
import kafkarf.message.ExplainedException;
import kafkarf.message.Problem;
import kafkarf.model.Plan;
import kafkarf.plan.guard.RefusedException;
import kafkarf.rollout.records.Approval;
import kafkarf.rollout.records.PlanNeeds;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.state.ExitCause;
import kafkarf.run.Cluster;
import kafkarf.run.ClusterException;
import kafkarf.run.RunControl;
import kafkarf.store.Journal;
import kafkarf.store.MetricsFile;
import kafkarf.store.PlanArgument;
import kafkarf.store.RunPlaces;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * The base class of the commands that change a cluster. It has their shared options, and runs their
 * jobs with a journal, metrics and a final report.
 */
abstract class ChangeCommand extends Subcommand {
  @Mixin ConnectionOptions connection = new ConnectionOptions(this);
  @Mixin ExitOptions exits = new ExitOptions();

  @CommandLine.Spec
  private CommandLine.Model.CommandSpec spec = CommandLine.Model.CommandSpec.create();

  @Option(names = "--yes", description = "Do not ask. Required without a terminal.")
  private boolean yes;

  @Option(
      names = "--dry-run",
      description = "Run every guard and show what would happen, changing nothing.")
  boolean dryRun;

  ChangeCommand(Terminal terminal, Backend backend) {
    super(terminal, backend);
  }

  /** Does the command's work, and returns its exit code. */
  abstract int act(RunLog log);

  /**
   * Whether this command undoes a change, as rollback and cancel do. Such a command goes on despite
   * a damaged record, or a file that it cannot write.
   */
  boolean undoes() {
    return false;
  }

  @Nullable MetricsFile metricsFile() {
    return null;
  }

  final Consent consent() {
    if (dryRun) {
      return Consent.WITHHELD;
    }
    return yes ? Consent.GIVEN : Consent.ASKED;
  }

  @Override
  public final Integer call() {
    Metrics metrics = new Metrics(terminal, metricsFile(), spec.name()).checked(undoes());
    RunLog log = new RunLog(dryRun ? metrics.withoutFile() : metrics, backend.clock());
    try {
      return act(log);
    } catch (RuntimeException e) {
      log.failed(e, Exit.of(e));
      if (e instanceof RefusedException
          || (e instanceof ExplainedException && !(e instanceof ClusterException))) {
        nameWhatIsBorrowed();
      }
      throw e;
    }
  }

  /**
   * Prints the settings that are still borrowed on the cluster. This is for a command that ends
   * before its run, and so has no report that would list them.
   */
  final void nameWhatIsBorrowed() {
    if (!connection.wasReached()) {
      return;
    }
    try (Cluster cluster = connection.connect()) {
      terminal.toStderr(
          ClusterView.stillBorrowed(
              connection.checking(cluster, RunPlaces.Use.UNDO).look(), connection.flags()));
    } catch (ExplainedException e) {
      warn(
          Problem.CLUSTER_UNREACHABLE.notice(
              "It cannot be told what is still borrowed: " + e.problem()));
    }
  }

  /** An empty, unsaved plan, for a cleanup that was given none. */
  final PlanArgument noPlan() {
    return PlanArgument.unsaved(
        PlanNeeds.CLEANUP,
        Plan.empty(),
        null,
        Approval.NONE,
        connection.state(),
        RunPlaces.Use.RUN,
        this::warn);
  }

  /**
   * Whether the command has more to do after a run that is complete, as apply has. A signal during
   * such a run must not end in exit code 0.
   */
  boolean goesOnAfterARun() {
    return false;
  }

  final PlanArgument open(Path path, RunLog log) {
    log.metrics().aboutPlan(path.toString());
    return connection.open(path, undoes() ? RunPlaces.Use.UNDO : RunPlaces.Use.RUN);
  }

  /** The outcome of a job, with its exit code. */
  record Ended(Outcome outcome, int exit) {}

  /**
   * Runs a job in a {@link Session}, with a journal and with Ctrl-C handled, and reports how it
   * ended.
   */
  final Ended run(Session.Job job, PlanArgument plan, Consent consent, RunLog log) {
    log.keep(
        new Journal(plan.places(), backend.clock()),
        spec.name(),
        connection.withoutSecrets(spec.commandLine().getParseResult().originalArgs()));
    try (var control =
        new InterruptibleControl(
            plan.places(), backend.clock(), terminal, exits.code(ExitCause.INTERRUPTED))) {
      Ended ended = perform(job, plan, control, consent, log);
      control.exitWith(
          ended.exit() == Exit.DONE && goesOnAfterARun()
              ? exits.code(ExitCause.INTERRUPTED)
              : ended.exit());
      return ended;
    }
  }

  private Ended perform(
      Session.Job job, PlanArgument plan, RunControl control, Consent consent, RunLog log) {
    Records last = plan.records().load();
    ChangeRequest asked = job.request(last);
    Advice advice =
        Advice.forPlan(plan, connection.flags(), asked.direction().goal(), asked.allowed())
            .forTopics(asked.direction().topics())
            .electing(asked.limits().apply(last.limits()).elects());
    Outcome outcome;
    try (RunView view = new RunView(terminal, json(), advice, consent, log)) {
      outcome = Session.perform(job, plan, control, connection::connect, backend.clock(), view);
    } catch (RefusedException refusal) {
      throw advice.complete(refusal, plan.parent());
    }
    if (!outcome.wentAhead()) {
      if (!dryRun) {
        nameWhatIsBorrowed();
      }
      return new Ended(outcome, dryRun ? exits.code(outcome.why()) : exits.code(ExitCause.STOPPED));
    }
    int exit = exits.code(outcome.why());
    RunReport report =
        new RunReport(
            terminal,
            advice.forDirection(outcome.preview().preflight().options().direction()),
            outcome,
            exit);
    log.ended(report);
    if (consent != Consent.GIVEN_EARLIER) {
      report.print(json());
    } else if (exit == Exit.FAILED) {
      terminal.toStderr("error: " + outcome.why());
    }
    return new Ended(outcome, exit);
  }
}
