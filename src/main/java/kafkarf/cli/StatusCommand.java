package kafkarf.cli;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import kafkarf.model.Plan;
import kafkarf.model.RunRecord;
import kafkarf.rollout.Look;
import kafkarf.rollout.Orders;
import kafkarf.rollout.Standing;
import kafkarf.run.Clock;
import kafkarf.run.Cluster;
import kafkarf.run.Survey;
import kafkarf.store.RecordFile;
import kafkarf.store.RunLock;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "status",
    header = "Show where each partition stands, why it is stuck, and what to type next.",
    customSynopsis = "kafka-rf status PLAN --bootstrap-server HOSTS [OPTIONS]",
    footer = {
      "  kafka-rf status plans/rf3-1a2b3c4d --bootstrap-server kafka:9092",
      "  kafka-rf status plans/rf3-1a2b3c4d --bootstrap-server kafka:9092 --watch"
    })
final class StatusCommand extends Subcommand {
  /** The time between two looks. */
  private static final long INTERVAL = 2_000;

  private static final int LOOKS_FOR_A_RATE = 20;

  /** Throttled copies come in bursts, so a rate over less time would mislead. */
  private static final long SHORTEST_SPAN = 10_000;

  @Parameters(paramLabel = "PLAN", description = "A plan folder, or a reassignment file.")
  private Path path = Path.of("");

  @Mixin private ConnectionOptions connection = new ConnectionOptions();

  @Option(
      names = "--watch",
      order = 200,
      description = "Follow the plan until it is done, or rolled back.")
  private boolean watch;

  private record Sample(long at, long bytesDone) {}

  StatusCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  public Integer call() {
    PlanArgument argument = new PlanArgument(path);
    RecordFile store = new RecordFile(argument.folder);
    RunRecord record = store.load();
    Advice advice =
        new Advice(
            argument.toString(), connection, Orders.Goal.EXECUTE, Set.of(), argument.options());
    try (Cluster cluster = connection.connect(this)) {
      Survey survey = new Survey(cluster, Clock.SYSTEM);
      Plan plan = argument.plan(() -> survey.state(warning -> {}));
      Look.Request request = Look.Request.full(plan, false);
      Deque<Sample> samples = new ArrayDeque<>();
      LiveBlock block = new LiveBlock(terminal);
      for (Look earlier = null; ; Clock.SYSTEM.sleep(INTERVAL)) {
        Look look =
            !watch
                ? survey.look(request)
                : survey.lookThroughOutage(
                    () -> request,
                    ExecuteCommand.DEFAULT_WAIT.toMillis(),
                    terminal.out()::checkError,
                    problem -> {
                      block.clear();
                      terminal.warn(List.of(problem));
                    });
        RunRecord latest = earlier == null ? record : store.load();
        Standing standing = Standing.of(plan, latest, look, earlier);
        samples.addLast(new Sample(look.now(), standing.bytesDone()));
        Sample oldest =
            samples.size() > LOOKS_FOR_A_RATE ? samples.removeFirst() : samples.getFirst();
        long span = look.now() - oldest.at();
        long rate =
            span < SHORTEST_SPAN
                ? 0
                : Math.max(0, standing.bytesDone() - oldest.bytesDone()) * 1000 / span;
        StatusReport report =
            new StatusReport(
                terminal,
                advice,
                plan,
                standing,
                standing.progress(rate),
                look.brokers(),
                NextRun.of(advice, plan, latest, look),
                RunLock.isHeld(argument.folder));
        // A second look shows how fast partitions grow, and tells drift from a stale read.
        boolean sure =
            earlier != null
                || (standing.in(Standing.State.MOVING).isEmpty()
                    && standing.in(Standing.State.DRIFTED).isEmpty());
        if (standing.settled() || (!watch && sure)) {
          block.clear();
          report.print(json(), watch);
          return report.exit();
        }
        if (watch) {
          report.follow(json(), block);
        }
        if (terminal.out().checkError()) {
          // Whoever was reading the pipe has gone.
          return Exit.NOT_FINISHED;
        }
        earlier = look;
      }
    }
  }
}
