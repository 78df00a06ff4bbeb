package kafkarf.cli.command;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import kafkarf.app.ChangeRequest;
import kafkarf.app.Changing;
import kafkarf.app.ClusterStatus;
import kafkarf.app.RecordedRun;
import kafkarf.app.Session;
import kafkarf.cli.view.CancelAllView;
import kafkarf.cli.view.Consent;
import kafkarf.cli.view.RunLog;
import kafkarf.cli.view.Terminal;
import kafkarf.message.ExplainedException;
import kafkarf.message.InputException;
import kafkarf.message.Problem;
import kafkarf.model.Timeouts;
import kafkarf.rollout.records.Approval;
import kafkarf.rollout.records.PlanNeeds;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.ExitCause;
import kafkarf.rollout.state.StopReason;
import kafkarf.run.Cluster;
import kafkarf.store.PlanArgument;
import kafkarf.store.RunPlaces;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "cancel",
    header = "Abort the copies in flight, keep what has finished, and put borrowed settings back.",
    customSynopsis = "kafka-rf cancel (PLAN | --all) --bootstrap-server HOSTS [OPTIONS]",
    footer = {
      "  kafka-rf cancel plans/rf3-1a2b3c4d --bootstrap-server kafka:9092",
      "  kafka-rf cancel --all --bootstrap-server kafka:9092"
    })
public final class CancelCommand extends ChangeCommand {
  @Parameters(
      paramLabel = "PLAN",
      arity = "0..1",
      description = "A plan folder, a zip of one, or a reassignment file.")
  private @Nullable Path path;

  @Option(
      names = "--all",
      description =
          "Abort every reassignment on the cluster, whoever started it, and stop every run that is"
              + " recorded here.")
  private boolean all;

  @Mixin private GuardOptions guards = new GuardOptions();

  public CancelCommand(Terminal terminal, Backend backend) {
    super(terminal, backend);
  }

  @Override
  boolean undoes() {
    return true;
  }

  private Session.Job job() {
    return new Changing(
        ChangeRequest.toTheEnd(
            Direction.HALT,
            last -> new LimitOptions().over(last, guards).electing(last.elects()),
            guards.allowed(),
            Timeouts.BRIEF));
  }

  @Override
  int act(RunLog log) {
    if (all == (path != null)) {
      throw new InputException(
          "cancel takes either a plan or --all.",
          "To see what is going on, and the plan of each run: "
              + connection.flags().command("status"));
    }
    return path != null ? run(job(), open(path, log), consent(), log).exit() : cancelAll(log);
  }

  /**
   * Cancels every reassignment on the cluster, and returns the exit code.
   *
   * <p>All the moves are first cancelled as one plan, so that no throttle is put back while
   * somebody else's move still shares it. Each active recorded run is then cancelled by itself, so
   * that its record says so.
   */
  private int cancelAll(RunLog log) {
    try (Cluster cluster = connection.connect()) {
      Supplier<ClusterStatus> look = () -> connection.checking(cluster, RunPlaces.Use.UNDO).look();
      CancelAllView view =
          new CancelAllView(terminal, json(), connection.flags(), guards.allowed());
      ClusterStatus status = look.get();
      if (!view.approve(status, consent())) {
        if (!dryRun) {
          return exits.code(ExitCause.STOPPED);
        }
        return exits.code(
            status.keptFromCancel(guards.allowed()).isEmpty() ? null : ExitCause.STUCK);
      }
      List<ClusterStatus.UnfinishedRun> active =
          status.runs().stream().filter(ClusterStatus.UnfinishedRun::isActive).toList();
      active.stream()
          .map(ClusterStatus.UnfinishedRun::recorded)
          .filter(RecordedRun::running)
          .forEach(run -> attempt(run.stop()));
      if (!status.isAtRest()) {
        PlanArgument moves =
            PlanArgument.unsaved(
                PlanNeeds.CANCEL_ALL,
                look.get().moves(),
                null,
                Approval.NONE,
                connection.state(),
                RunPlaces.Use.UNDO,
                this::warn);
        if (run(job(), moves, Consent.GIVEN_EARLIER, log).exit() == Exit.FAILED) {
          return Exit.FAILED;
        }
        active.stream()
            .filter(run -> run.status() != null)
            .forEach(
                run ->
                    attempt(
                        () ->
                            run(
                                job(),
                                open(Path.of(run.recorded().path()), log),
                                Consent.GIVEN_EARLIER,
                                log)));
        status = look.get();
      }
      StopReason why = status.whyNotAtRest();
      view.print(status, why, exits.code(why));
      return exits.code(why);
    }
  }

  /**
   * Stops or cancels one run, and turns a failure into a warning, so that the other runs are still
   * cancelled. The final status shows what is left.
   */
  private void attempt(Runnable step) {
    try {
      step.run();
    } catch (ExplainedException e) {
      warn(Problem.FILE_UNUSABLE.notice(e.problem()));
    }
  }
}
