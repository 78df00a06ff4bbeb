package kafkarf.cli.view;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static kafkarf.message.Words.bytes;
import static kafkarf.message.Words.count;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import kafkarf.app.ClusterStatus;
import kafkarf.app.PlanStatus;
import kafkarf.app.RecordedRun;
import kafkarf.cli.advice.ConnectionFlags;
import kafkarf.cli.advice.NextStep;
import kafkarf.cli.advice.NextSteps;
import kafkarf.message.Words;
import kafkarf.model.LogDirs;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import kafkarf.rollout.records.PlanNeeds;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.records.ThrottleList;
import kafkarf.rollout.state.ExitCause;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.status.Progress;
import org.jspecify.annotations.Nullable;

/**
 * Shows the status of a whole cluster. Long lists are cut short, so that the text fits one screen
 * however large the cluster is.
 */
public final class ClusterView extends Watch<ClusterStatus> {
  private static final int MOST_MOVES = 8;
  private static final int MOST_SETTINGS = 8;
  private static final int MOST_RUNS = 4;

  record StatusJson(
      String bootstrapServer,
      @Nullable String clusterId,
      @Nullable ExitCause cause,
      @JsonUnwrapped ProgressView.AsJson progress,
      List<MoveJson> reassignments,
      List<LogDirs.DiskMove> diskMoves,
      Map<Integer, String> diskMoveRates,
      List<SettingJson> settings,
      List<RunJson> runs,
      List<FinishedJson> finishedChanges,
      List<String> clearThrottles,
      @Nullable String next) {}

  record FinishedJson(@Nullable String time, @Nullable String title, String plan) {
    static FinishedJson of(RecordedRun run) {
      String time = Instant.ofEpochMilli(run.savedAt()).truncatedTo(ChronoUnit.SECONDS).toString();
      return new FinishedJson(run.savedAt() == 0 ? null : time, run.title().get(), run.path());
    }
  }

  record MoveJson(
      PartitionId partition,
      Replicas original,
      Replicas target,
      long bytesDone,
      long bytesTotal,
      @Nullable String plan,
      @Nullable String stall) {}

  record SettingJson(
      String setting,
      String owner,
      @Nullable String value,
      boolean inherited,
      boolean borrowed,
      @Nullable String prior,
      @Nullable String plan) {}

  record RunJson(String plan, PlanStatus.@Nullable State state, boolean running, String next) {}

  private final ConnectionFlags connection;

  public ClusterView(Terminal terminal, boolean json, ConnectionFlags connection, Metrics metrics) {
    super(terminal, json, metrics);
    this.connection = connection;
  }

  @Override
  public void update(ClusterStatus status) {
    metrics.ofCluster(status).write(null);
    show(json(status), status.progress(), count(status.runs().size(), "unfinished run"), false);
  }

  public void print(ClusterStatus status, boolean watched) {
    metrics.ofCluster(status);
    block.clear();
    if (!json) {
      terminal.toStdout(lines(status));
    } else if (watched) {
      terminal.event("status", json(status));
    } else {
      terminal.json(json(status));
    }
  }

  StatusJson json(ClusterStatus status) {
    return new StatusJson(
        connection.address(),
        status.seen().clusterId(),
        status.cause(),
        new ProgressView.AsJson(status.progress()),
        moves(status),
        status.diskMoves(),
        status.diskMoveRates(),
        status.settings().stream().map(ClusterView::json).toList(),
        status.runs().stream()
            .map(
                run ->
                    new RunJson(
                        run.recorded().path(),
                        run.status() == null ? null : run.status().state(),
                        run.recorded().running(),
                        next(run, status)))
            .toList(),
        status.finished().stream().map(FinishedJson::of).toList(),
        clearThrottles(status),
        StatusReport.commandOf(NextSteps.forSettings(connection, status)));
  }

  private static SettingJson json(ClusterStatus.Changed each) {
    SettingRecord record = each.borrowed();
    return new SettingJson(
        each.key().setting().key(),
        each.key().owner(),
        each.value(),
        each.inherited(),
        record != null,
        record == null ? null : record.original(),
        each.plan());
  }

  /** Lists the moves in flight: the stalled moves first, and then by most bytes left to copy. */
  private static List<MoveJson> moves(ClusterStatus status) {
    Map<PartitionId, String> stalls = new HashMap<>();
    status.progress().stalls().forEach(stall -> stalls.put(stall.id(), stall.reason().text()));
    Map<PartitionId, String> plans = new HashMap<>();
    status
        .runs()
        .forEach(run -> run.moving().forEach(id -> plans.putIfAbsent(id, run.recorded().path())));
    status.loans().plans().values().stream()
        .filter(needs -> needs.path() != null)
        .forEach(needs -> needs.moves().forEach(id -> plans.putIfAbsent(id, needs.name())));
    List<MoveJson> moves = new ArrayList<>();
    new TreeMap<>(status.seen().reassignments())
        .forEach(
            (id, move) -> {
              Partition partition = status.seen().partition(id);
              long total = partition == null ? 0 : move.adding().size() * partition.knownBytes();
              long left =
                  Progress.Copy.of(id, status.seen()).stream().mapToLong(Progress.Copy::left).sum();
              moves.add(
                  new MoveJson(
                      id,
                      move.source(),
                      move.target(),
                      Math.max(0, total - left),
                      total,
                      plans.get(id),
                      stalls.get(id)));
            });
    moves.sort(
        Comparator.comparing((MoveJson move) -> move.stall() == null)
            .thenComparingLong(move -> move.bytesDone() - move.bytesTotal()));
    return moves;
  }

  List<String> lines(ClusterStatus status) {
    List<MoveJson> moves = moves(status);
    String state =
        (moves.isEmpty()
                ? "nothing is"
                : count(moves.size(), "partition") + (moves.size() == 1 ? " is" : " are"))
            + (status.diskMoves().isEmpty() ? " moving" : " moving between brokers")
            + (status.cause() == null ? ", borrowed or unfinished" : "");
    List<String> lines =
        new ArrayList<>(
            List.of("On " + connection.cluster(status.seen().clusterId()) + ", " + state + "."));
    if (!moves.isEmpty()) {
      lines.add(ProgressView.block(terminal, status.progress()).get(0));
      TextTable table = new TextTable("lllrll").row("Partition", "From", "To", "Copied", "Plan");
      moves.stream()
          .limit(MOST_MOVES)
          .forEach(
              move ->
                  table.row(
                      move.partition(),
                      move.original(),
                      move.target(),
                      bytes(move.bytesDone()) + " of " + bytes(move.bytesTotal()),
                      requireNonNullElse(move.plan(), "none known here"),
                      move.stall() == null ? "" : "stalled: " + move.stall()));
      lines.addAll(table.under(""));
      addOmitted(lines, moves.size() - MOST_MOVES);
    }
    if (status.progress().stalls().stream()
        .anyMatch(stall -> stall.cause() == Stall.Cause.ADDED_AND_REMOVED)) {
      lines.add("  " + connection.cancelNeverEnding());
    }
    addDiskMoves(lines, status);
    addHealth(lines, status.seen());
    addSettings(lines, status);
    if (!status.runs().isEmpty()) {
      lines.addAll(List.of("", "Unfinished runs"));
      status.runs().stream()
          .limit(MOST_RUNS)
          .forEach(
              run ->
                  lines.addAll(
                      List.of(
                          "  " + run.recorded().path() + ": " + state(run),
                          "    Next: " + next(run, status))));
      addOmitted(lines, status.runs().size() - MOST_RUNS);
    }
    NextStep next = NextSteps.forSettings(connection, status);
    if (next != null) {
      lines.add("  Next: " + next.command());
    }
    addFinished(lines, status);
    return lines;
  }

  private static void addFinished(List<String> lines, ClusterStatus status) {
    TextTable table = new TextTable("lll");
    for (FinishedJson change : status.finished().stream().map(FinishedJson::of).toList()) {
      table.row(
          requireNonNullElse(change.time(), ""),
          requireNonNullElse(change.title(), "Its plan is no longer there"),
          change.plan());
    }
    lines.addAll(
        status.finished().isEmpty()
            ? List.of()
            : table.under("", "Last finished changes; rollback takes the folder"));
  }

  /**
   * The lines that list the settings still borrowed on the cluster, for a command that ends before
   * its run. Empty if nothing is borrowed.
   */
  public static List<String> stillBorrowed(ClusterStatus status, ConnectionFlags connection) {
    List<String> lines = new ArrayList<>();
    LeftoversView.addUnder(
        lines,
        "Still borrowed, by earlier or other runs:",
        LeftoversView.borrowedLines(status.seen().stillBorrowed(status.loans().settings())));
    if (!lines.isEmpty()) {
      lines.add("To see what puts them back: " + connection.command("status"));
    }
    return lines;
  }

  /**
   * Adds a line if any partition has an old replica out of sync. No run mends that, and it does not
   * affect the exit code, but whoever asks for the status has to know.
   */
  private void addHealth(List<String> lines, Observation seen) {
    List<PartitionId> lagging =
        Topic.partitionsWhere(
            seen.topics().values(), (topic, p) -> !p.source().minus(p.inSync()).isEmpty());
    if (!lagging.isEmpty()) {
      Set<Integer> down = new TreeSet<>();
      lagging.forEach(
          id -> seen.brokers().down(requireNonNull(seen.partition(id)).source()).addTo(down));
      lines.add(
          "Replicas are out of sync in %s%s. To see what that risks: %s"
              .formatted(
                  count(lagging.size(), "partition"),
                  down.isEmpty() ? "" : ", with " + Words.brokers(down) + " down",
                  connection.command("audit")));
    }
  }

  private static void addDiskMoves(List<String> lines, ClusterStatus status) {
    List<String> moves =
        status.diskMoves().stream()
            .map(move -> move.partition() + " on broker " + move.broker() + " to " + move.to())
            .toList();
    if (!moves.isEmpty()) {
      lines.add(
          "Moving between the disks of a broker, which kafka-rf cannot stop: "
              + Words.some(moves)
              + ".");
    }
    if (!status.diskMoveRates().isEmpty()) {
      lines.add(
          "Moves between disks are throttled on %s, by %s."
              .formatted(Words.brokers(status.diskMoveRates().keySet()), Setting.DISK_MOVE_RATE));
    }
  }

  private static void addOmitted(List<String> lines, int more) {
    if (more > 0) {
      lines.add(Terminal.omitted(Words.number(more) + " more"));
    }
  }

  /**
   * Adds the table of throttles and borrowed settings. Settings that differ only in their topic or
   * broker share a row. Min ISR and unclean elections come before the throttles, since they bear on
   * a topic's safety.
   */
  private void addSettings(List<String> lines, ClusterStatus status) {
    Map<List<String>, List<SettingKey>> alike = new LinkedHashMap<>();
    status.settings().stream()
        .sorted(
            Comparator.comparing(
                    (ClusterStatus.Changed each) ->
                        each.key().setting().isRate() || each.key().setting().isList())
                .thenComparing(each -> each.key().setting()))
        .forEach(
            each ->
                alike
                    .computeIfAbsent(
                        List.of(each.key().setting().key() + value(each), whose(each)),
                        row -> new ArrayList<>())
                    .add(each.key()));
    TextTable table = new TextTable("lll");
    alike.entrySet().stream()
        .limit(MOST_SETTINGS)
        .forEach(
            row -> {
              List<SettingKey> keys = row.getValue();
              String owners =
                  keys.get(0).setting().isRate()
                      ? Words.brokers(SettingKey.brokersOf(keys))
                      : Words.some(keys.stream().map(SettingKey::owner).toList());
              table.row(row.getKey().get(0), owners, row.getKey().get(1));
            });
    lines.addAll(alike.isEmpty() ? List.of() : table.under("", "Throttles and borrowed settings"));
    addOmitted(lines, alike.size() - MOST_SETTINGS);
    if (!status.idleThrottles().isEmpty()) {
      lines.add(
          "  A throttle that no move needs slows a replica that falls behind. Unless it is meant: "
              + connection.command("cleanup"));
    }
  }

  private static String value(ClusterStatus.Changed each) {
    String value = each.value();
    if (value == null
        || (each.key().setting().isList() && !value.equals(ThrottleList.EVERYTHING))) {
      return "";
    }
    return "="
        + (each.key().setting().isRate() && value.matches("\\d{1,18}")
            ? Words.rate(Long.parseLong(value))
            : value);
  }

  private static String whose(ClusterStatus.Changed each) {
    if (each.borrowed() == null) {
      return each.inherited()
          ? "a default of the brokers"
          : "not set by a run that is recorded here";
    }
    return "borrowed by " + requireNonNullElse(each.plan(), PlanNeeds.UNRECORDED);
  }

  private List<String> clearThrottles(ClusterStatus status) {
    return Words.all(
        connection.deleting(
            status.settings().stream()
                .filter(each -> !status.isBusy() && each.borrowed() == null && !each.inherited())
                .map(ClusterStatus.Changed::key)
                .toList()));
  }

  private static String state(ClusterStatus.UnfinishedRun run) {
    String runner =
        run.recorded().running()
            ? "a kafka-rf is running it"
            : "no kafka-rf is known to be running it";
    PlanStatus status = run.status();
    return status == null
        ? "its plan cannot be read from here, and " + runner
        : (status.assessment().direction().isBack() ? "rolling back, " : "")
            + ProgressView.done(status.progress())
            + ", and "
            + runner;
  }

  private String next(ClusterStatus.UnfinishedRun run, ClusterStatus whole) {
    return NextSteps.forRun(connection, run, whole).command().toString();
  }
}
