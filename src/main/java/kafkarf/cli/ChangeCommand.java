package kafkarf.cli;

import static kafkarf.model.Words.count;
import static kafkarf.model.Words.some;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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
import kafkarf.run.Runner;
import kafkarf.run.Survey;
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
      Plan plan = argument.plan(() -> new Survey(cluster, Clock.SYSTEM).state(warning -> {}));
      validate(plan);
      Runner runner = new Runner(cluster, Clock.SYSTEM, plan, orders);
      terminal.warn(argument.hints());
      // Another runner's loans may be newer than the record that was loaded.
      boolean alone = !RunLock.isHeld(argument.folder);
      Runner.Prepared prepared = runner.prepare(record);
      RunReport report =
          new RunReport(
              terminal,
              json(),
              orders,
              new Advice(
                  argument.toString(),
                  connection,
                  orders.goal(),
                  orders.allowed(),
                  argument.options()));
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
    if (goal == Orders.Goal.ROLLBACK && !argument.hasFolder()) {
      throw new InputException(
          "kafka-rf has never run " + argument + ", so the original lists are unknown.",
          argument.enclosingPlan() != null
              ? "Pass the folder " + argument.enclosingPlan() + " to rollback, not a file in it."
              : "To abort what is still in flight, use cancel. If you saved a rollback file, pass"
                  + " that to execute.");
    }
    if (goal == Orders.Goal.EXECUTE && RunLock.isHeld(argument.folder)) {
      throw alreadyRunning(argument);
    }
  }

  private static RefusedException alreadyRunning(PlanArgument argument) {
    return new RefusedException(
        List.of(
            new Violation(
                Guard.ALREADY_RUNNING,
                argument.folder.toString(),
                "is being run by another kafka-rf")));
  }

  private void acquire(RunLock lock, PlanArgument argument, Orders.Goal goal) {
    if (lock.acquire(Clock.SYSTEM)) {
      return;
    }
    if (goal == Orders.Goal.EXECUTE) {
      throw alreadyRunning(argument);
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
