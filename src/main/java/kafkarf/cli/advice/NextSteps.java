package kafkarf.cli.advice;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import kafkarf.app.ClusterStatus;
import kafkarf.app.NextRun;
import kafkarf.app.Outcome;
import kafkarf.app.PlanStatus;
import kafkarf.app.Recovery;
import kafkarf.cli.advice.NextStep.Purpose;
import kafkarf.format.stored.Invocation;
import kafkarf.model.SettingKey;
import kafkarf.plan.WrongLeader;
import kafkarf.plan.guard.Guard;
import kafkarf.report.History;
import kafkarf.report.Report;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Direction.Goal;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.status.Progress;
import org.jspecify.annotations.Nullable;

/**
 * Decides which commands the operator should type next, from where a plan stands and from the last
 * command's flags, which are in the {@link Advice}. The views only print what is decided here.
 */
public final class NextSteps {
  private final List<NextStep> steps = new ArrayList<>();

  private NextSteps() {}

  private void addIf(boolean applies, Purpose purpose, CommandText command) {
    if (applies) {
      steps.add(new NextStep(purpose, command));
    }
  }

  /**
   * The steps to advise after a command that changes the cluster has ended. {@code run} is null if
   * the command only adjusted the limits, or asked another process to pause.
   */
  public static List<NextStep> afterCommand(
      Advice advice, Outcome outcome, @Nullable RunResult run) {
    NextSteps next = new NextSteps();
    if (run == null) {
      next.addIf(outcome.run() == null, Purpose.FOLLOW, advice.watch());
      next.addIf(outcome.run() != null, Purpose.RESUME, advice.run(advice.goal()));
      return next.steps;
    }
    Goal goal = advice.goal();
    Progress progress = run.progress();
    StopReason.Name why = run.why() == null ? null : run.why().name();
    boolean electable = !WrongLeader.electable(outcome.wrongLeaders()).isEmpty();
    // If only settings are left, the partitions are as they should be, and the cure is printed
    // with the settings.
    boolean onlySettings = StopReason.LEFTOVERS.equals(run.why()) || run.leftInFlight() != null;
    boolean unfinished = !run.isComplete() && !onlySettings;

    next.addIf(
        electable && !run.options().limits().elects(),
        Purpose.ELECT,
        advice.electing(true).run(goal));
    next.addIf(goal == Goal.CLEANUP && !run.isComplete(), Purpose.CLEAN_UP, advice.cleanup());
    next.addIf(
        goal != Goal.CLEANUP && unfinished && (electable || run.hasWorkLeft()),
        Purpose.RESUME,
        resume(advice, run));
    if (run.leftInFlight() != null) {
      next.addIf(true, Purpose.SEE_OTHER_COPIES, advice.statusOf(run.leftInFlight()));
    } else {
      next.addIf(
          run.ranToItsEnd() && !run.isComplete() && !run.borrowed().isEmpty(),
          Purpose.WRITE_OFF,
          advice.writeOff(SettingKey.brokersOf(run.borrowed().keySet())));
    }
    next.addIf(
        why == StopReason.Name.NOT_RESTORED,
        Purpose.CLEAR_IDLE,
        advice.connection().command("cleanup"));
    next.addIf(why == StopReason.Name.STILL_MOVING, Purpose.FOLLOW, advice.watch());
    Set<String> undone = run.lastCheck() == null ? Set.of() : run.lastCheck().undone();
    next.addIf(!undone.isEmpty(), Purpose.REDO, advice.forTopics(undone).run(Goal.EXECUTE));
    boolean brokerDown =
        progress.stalls().stream().anyMatch(stall -> stall.cause() == Stall.Cause.BROKER_DOWN);
    next.addIf(
        unfinished && (goal == Goal.ROLLBACK || brokerDown), Purpose.DIAGNOSE, advice.status());
    next.addIf(
        progress.moving() > 0 && goal != Goal.CANCEL, Purpose.CANCEL, advice.run(Goal.CANCEL));
    next.addIf(goal == Goal.CANCEL, Purpose.GO_ON, advice.run(Goal.EXECUTE));
    next.addIf(
        (goal == Goal.EXECUTE || goal == Goal.CANCEL)
            && progress.partitions() + run.minIsrsSet() > 0,
        Purpose.ROLL_BACK,
        advice.run(Goal.ROLLBACK));
    return next.steps;
  }

  /** The one command that takes a plan further from where status finds it; null if none does. */
  public static @Nullable NextStep forPlan(Advice given, PlanStatus status) {
    Advice advice = given.asLastRun(status);
    return switch (status.next()) {
      case NONE -> null;
      case WATCH -> new NextStep(Purpose.FOLLOW, advice.watch());
      case RUN -> new NextStep(Purpose.RESUME, resume(advice, status));
      case CLEANUP -> new NextStep(Purpose.CLEAN_UP, advice.cleanup());
      case CANCEL -> new NextStep(Purpose.CANCEL, advice.run(Goal.CANCEL));
    };
  }

  /**
   * The run command with the flags that get past whatever blocks a plan; null if nothing blocks it,
   * or no flag can help.
   */
  public static @Nullable NextStep override(Advice advice, PlanStatus status) {
    NextRun next = status.nextRun();
    Set<Guard> lift = status.isBlocked() ? next.toLift() : null;
    if (lift == null) {
      return null;
    }
    CommandText run =
        next.preflight().blockedHolds().isEmpty()
            ? sameWay(advice, next).withIf(next.needsHoldFlag(), "--hold-min-isr")
            : sameWay(advice, next).with("--no-hold-min-isr");
    return new NextStep(Purpose.OVERRIDE, run.allowing(lift));
  }

  /**
   * The command to type once a stall is mended: the plan's run, or status if no run is needed or
   * possible.
   */
  public static CommandText afterStall(Advice advice, PlanStatus status) {
    NextRun next = status.nextRun();
    return status.resumesAfterStall()
        ? sameWay(advice, next).withIf(next.needsHoldFlag(), "--hold-min-isr")
        : advice.status();
  }

  /**
   * The commands that finish or undo a change without brokers that are gone for good. They are to
   * be run in order.
   */
  public static List<NextStep> waysOut(Advice advice, Recovery recovery) {
    NextSteps next = new NextSteps();
    List<Guard> lift = recovery.obstacles().keySet().stream().filter(Guard::liftable).toList();
    next.addIf(recovery.cancel() != null, Purpose.CANCEL, advice.run(Goal.CANCEL).allowing(lift));
    next.addIf(
        !recovery.writtenOff().isEmpty()
            || (recovery.cancel() == null && !recovery.borrowed().isEmpty()),
        Purpose.WRITE_OFF,
        advice.writeOff(recovery.writtenOff()));
    recovery.plans().forEach(plan -> next.addIf(true, Purpose.PLAN_AROUND, advice.planFor(plan)));
    return next.steps;
  }

  /**
   * The step to advise for an unfinished run that is listed in the status of a whole cluster. If no
   * single command helps, the step is the status of that run's plan, which says why.
   */
  public static NextStep forRun(
      ConnectionFlags connection, ClusterStatus.UnfinishedRun run, ClusterStatus whole) {
    if (run.plan() == null || run.status() == null) {
      return putBack(connection, whole);
    }
    Advice advice = Advice.forPlan(run.plan(), connection, Goal.EXECUTE, Set.of());
    return requireNonNullElse(
        forPlan(advice, run.status()), new NextStep(Purpose.DIAGNOSE, advice.status()));
  }

  /**
   * The step that gets borrowed settings put back when no unfinished run is listed to do it; null
   * if a run is listed or nothing is borrowed.
   */
  public static @Nullable NextStep forSettings(ConnectionFlags connection, ClusterStatus status) {
    return status.runs().isEmpty() && !status.borrowed().isEmpty()
        ? putBack(connection, status)
        : null;
  }

  /**
   * The command to advise for putting back settings that runs have left changed, without their
   * plan: {@code cleanup} or, while the cluster is still busy, {@code status --watch}.
   */
  private static NextStep putBack(ConnectionFlags connection, ClusterStatus status) {
    return status.isBusy()
        ? new NextStep(Purpose.FOLLOW, connection.command("status", "--watch"))
        : new NextStep(Purpose.CLEAN_UP, connection.command("cleanup"));
  }

  /**
   * The commands that a report gives for going on with a change and for undoing it. If {@code
   * status} is null, no cluster was read, and they are chosen from the journal alone.
   */
  public static Report.Commands forReport(
      Advice advice, @Nullable PlanStatus status, History history) {
    boolean rolledBack =
        status == null
            ? history.endsRolledBack()
            : status.assessment().isRolledBack(history.hasMovedAnything());
    if (rolledBack) {
      return Report.Commands.NONE;
    }
    CommandText next = null;
    Invocation unfinished = history.unfinished();
    if (status != null) {
      NextStep step = forPlan(advice, status);
      next = step == null ? null : step.command();
    } else if (unfinished != null
        && !unfinished.isForSomeTopics()
        && unfinished.stockStep() == null) {
      // A run for some topics, or by Kafka's own scripts, is left out: only the cluster can tell
      // what remains of it.
      next =
          advice
              .run(unfinished.goesBack() ? Goal.ROLLBACK : Goal.EXECUTE)
              .withIf(unfinished.holdsMinIsr(), "--hold-min-isr");
    }
    CommandText undo = advice.run(Goal.ROLLBACK);
    boolean superseded = status != null && !status.superseded().isEmpty();
    return new Report.Commands(
        Objects.toString(next, null), superseded || undo.equals(next) ? null : undo.toString());
  }

  /**
   * The command that resumes a run which has just ended. It needs no {@code --hold-min-isr},
   * because that choice is stored with the run.
   */
  private static CommandText resume(Advice advice, RunResult run) {
    // Partitions that were skipped for drift would make the guard refuse the next execute.
    boolean skipsDrift =
        run.metDrift() && advice.goal() == Goal.EXECUTE && !run.options().allows(Guard.DRIFT);
    int last = run.ranToItsEnd() ? Direction.ALL_STAGES : run.options().direction().untilStage();
    return advice
        .run(advice.goal())
        .allowing(skipsDrift ? Set.of(Guard.DRIFT) : Set.of())
        .unless("--until-stage", last, Direction.ALL_STAGES)
        .throttle(run.throttleNeeded());
  }

  /**
   * The command that resumes a plan, with the flags that status has found it to need, and a
   * throttle that is enough for the writes.
   */
  public static CommandText resume(Advice advice, PlanStatus status) {
    NextRun next = status.nextRun();
    return sameWay(advice, next)
        .withIf(next.needsHoldFlag(), "--hold-min-isr")
        .throttle(next.preflight().forecast().throttleNeeded());
  }

  private static CommandText sameWay(Advice advice, NextRun next) {
    return advice
        .forTopics(next.direction().topics())
        .run(next.direction().goal())
        .allowing(next.skipsDrift() ? Set.of(Guard.DRIFT) : Set.of());
  }
}
