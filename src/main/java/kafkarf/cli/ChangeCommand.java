package kafkarf.cli;

import static kafkarf.model.Words.count;
import static kafkarf.model.Words.some;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import kafkarf.model.ClusterState;
import kafkarf.model.ExplainedException;
import kafkarf.model.Failure;
import kafkarf.model.Guard;
import kafkarf.model.InputException;
import kafkarf.model.Move;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.RefusedException;
import kafkarf.model.RunRecord;
import kafkarf.model.Violation;
import kafkarf.plan.Cautions;
import kafkarf.rollout.Ending;
import kafkarf.rollout.Leftovers;
import kafkarf.rollout.Orders;
import kafkarf.run.Clock;
import kafkarf.run.Cluster;
import kafkarf.run.RunStore;
import kafkarf.run.Runner;
import kafkarf.run.Survey;
import kafkarf.store.PlanFolder;
import kafkarf.store.RecordFile;
import kafkarf.store.RunLock;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What execute, rollback and cancel share: check, show, ask, lock, run, report. */
abstract class ChangeCommand extends Subcommand {
  private static final long TAKE_OVER_PATIENCE = 120_000;

  @Parameters(paramLabel = "PLAN", description = "A plan folder, or a reassignment file.")
  private Path path = Path.of("");

  @Mixin private ConnectionOptions connection = new ConnectionOptions();
  @Mixin GuardOptions guards = new GuardOptions();

  @Option(names = "--yes", order = 600, description = "Do not ask. Required without a terminal.")
  private boolean yes;

  @Option(
      names = "--dry-run",
      order = 601,
      description = "Run every guard and show what would happen, changing nothing.")
  private boolean dryRun;

  ChangeCommand(Terminal terminal) {
    super(terminal);
  }

  abstract Orders orders(@Nullable RunRecord record);

  abstract boolean electsLeaders();

  /** Rejects options that do not fit this plan. */
  void validate(Plan plan) {}

  @Override
  public final Integer call() {
    PlanArgument argument = new PlanArgument(path);
    RecordFile store = new RecordFile(argument.folder);
    RunRecord record = store.load();
    Orders orders = orders(record);
    requireRunnable(argument, orders.goal());
    try (Cluster cluster = connection.connect(this)) {
      Advice advice =
          new Advice(
              argument.toString(), connection, orders.goal(), orders.allowed(), argument.options());
      Plan plan = planOf(argument, orders, advice, cluster);
      validate(plan);
      Runner runner = new Runner(cluster, Clock.SYSTEM, plan, orders);
      terminal.warn(argument.hints());
      // Another runner's loans may be newer than the record that was loaded.
      boolean alone = !RunLock.isHeld(argument.folder);
      Runner.Prepared prepared = runner.prepare(record);
      RunReport report = new RunReport(terminal, json(), orders, advice);
      // The preview gives this one itself, by the topics' own min ISR.
      terminal.warn(
          argument.warnings().stream()
              .filter(
                  warning ->
                      !warning.equals(Cautions.noneToSpare(prepared.preflight().noneToSpare())))
              .toList());
      boolean elects =
          electsLeaders() && plan.moves().stream().anyMatch(Move::changesPreferredLeader);
      new RunPreview(terminal, json(), orders, argument.toString())
          .print(prepared, record, elects, dryRun);
      if (dryRun) {
        return Exit.DONE;
      }
      boolean changes =
          elects
              || prepared.preflight().movesAnything()
              || (record != null && !record.borrowed().isEmpty());
      if ((changes || RunLock.isHeld(argument.folder)) && !confirmed()) {
        return Exit.NOT_FINISHED;
      }
      if (argument.isForeign()) {
        // A cancel of somebody's moves borrows nothing, so it needs no folder, record or lock.
        RunView view = new RunView(report, () -> null);
        return report.ending(
            view.follow(() -> runner.run(RunStore.NONE, view)),
            List.of(),
            Leftovers.of(plan, null, prepared.look()));
      }
      if (argument.writeFolder()) {
        terminal.note("Wrote " + argument.folder + ", which holds the rollback.");
      }
      try (RunLock lock = new RunLock(argument.folder);
          Interrupt interrupt = new Interrupt(terminal)) {
        acquire(lock, argument, orders.goal());
        RunView view =
            new RunView(
                report,
                () ->
                    interrupt.requested()
                        ? "interrupted"
                        : lock.stopRequested()
                            ? "another kafka-rf is taking over, to cancel or roll back"
                            : null);
        Ending ending = view.follow(() -> runner.run(store, view));
        List<PartitionId> unelected =
            elects ? elect(cluster, ending.unelected()) : ending.unelected();
        return interrupt.exit(
            report.ending(
                ending,
                unelected,
                alone ? Leftovers.of(plan, record, prepared.look()) : Leftovers.NONE));
      }
    }
  }

  private static void requireRunnable(PlanArgument argument, Orders.Goal goal) {
    if (goal == Orders.Goal.ROLLBACK && !argument.hasRun()) {
      throw new InputException(
          "kafka-rf has never run " + argument + ", so the original lists are unknown.",
          argument.enclosingPlan() != null
              ? "Pass the folder " + argument.enclosingPlan() + " to rollback, not a file in it."
              : "To abort what is still in flight, use cancel. If you saved a rollback file, pass"
                  + " that to execute.");
    }
    for (Path folder : Arrays.asList(argument.folder, argument.enclosingPlan())) {
      if (goal == Orders.Goal.EXECUTE && folder != null && RunLock.isHeld(folder)) {
        throw alreadyRunning(folder);
      }
    }
  }

  /** A bare file's partitions may be on their way to other lists, as when it undoes a raise. */
  private Plan planOf(PlanArgument argument, Orders orders, Advice advice, Cluster cluster) {
    if (argument.hasFolder() || orders.goal() == Orders.Goal.ROLLBACK) {
      return argument.savedPlan();
    }
    ClusterState state = new Survey(cluster, Clock.SYSTEM).state(warning -> {});
    List<Move> contrary = argument.contraryMoves(state);
    if (contrary.isEmpty()) {
      return argument.plan(() -> state);
    }
    if (orders.goal() == Orders.Goal.CANCEL) {
      if (orders.allowed().contains(Guard.OTHER_REASSIGNMENTS)) {
        return argument.planToCancel(state);
      }
      terminal.warn(
          List.of(
              some(contrary.stream().map(Move::id).toList())
                  + " of this file are being moved to other lists. --allow other-reassignments"
                  + " cancels those moves too."));
      return argument.plan(() -> state);
    }
    Path home = argument.enclosingPlan();
    throw new RefusedException(
        contrary.stream()
            .map(
                move ->
                    new Violation(
                        Guard.MID_MOVE,
                        move.id().toString(),
                        "has a reassignment in progress, from " + move.from() + " to " + move.to()))
            .toList(),
        (home != null && path.toString().endsWith("rollback.json") && PlanFolder.isReadable(home)
            ? "To undo the whole plan: " + advice.about(home).command("rollback")
            : "Let the moves finish, or cancel them and run this again: "
                + advice.command("cancel")
                + " --allow other-reassignments"));
  }

  private static RefusedException alreadyRunning(Path folder) {
    return new RefusedException(
        List.of(
            new Violation(
                Guard.ALREADY_RUNNING, folder.toString(), "is being run by another kafka-rf")));
  }

  private void acquire(RunLock lock, PlanArgument argument, Orders.Goal goal) {
    if (lock.acquire(Clock.SYSTEM)) {
      return;
    }
    if (goal == Orders.Goal.EXECUTE) {
      throw alreadyRunning(argument.folder);
    }
    terminal.note("Stopping the kafka-rf that is running this plan...");
    if (!lock.takeOver(Clock.SYSTEM, TAKE_OVER_PATIENCE)) {
      throw new ExplainedException(
          "the kafka-rf that is running " + argument + " has not stopped.",
          "End that process; kill -9 is safe. Then run this again.",
          null);
    }
  }

  private boolean confirmed() {
    if (yes) {
      return true;
    }
    if (!terminal.canAsk()) {
      throw new InputException(
          "there is no terminal to ask on.",
          "Pass --yes to go ahead, or --dry-run only to check. Nothing was changed.");
    }
    boolean agreed = terminal.ask("Go ahead? [y/N] ").matches("(?i)y|yes");
    if (!agreed) {
      terminal.note("Nothing was changed.");
    }
    return agreed;
  }

  /** Returns the partitions whose preferred leader still does not lead. */
  private List<PartitionId> elect(Cluster cluster, List<PartitionId> partitions) {
    Map<PartitionId, Failure> failures =
        new TreeMap<>(partitions.isEmpty() ? Map.of() : cluster.electPreferredLeaders(partitions));
    if (failures.size() < partitions.size()) {
      terminal.note(
          "Elected the preferred leader of "
              + count(partitions.size() - failures.size(), "partition")
              + ".");
    }
    failures.values().stream()
        .findFirst()
        .ifPresent(
            failure ->
                terminal.warn(
                    List.of(
                        "No election for " + some(failures.keySet()) + ": " + failure.message())));
    return List.copyOf(failures.keySet());
  }
}
