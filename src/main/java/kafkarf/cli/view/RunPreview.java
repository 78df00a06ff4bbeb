package kafkarf.cli.view;

import static kafkarf.message.Words.bytes;
import static kafkarf.message.Words.count;
import static kafkarf.message.Words.duration;
import static kafkarf.message.Words.some;

import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import kafkarf.app.Preview;
import kafkarf.cli.advice.Advice;
import kafkarf.message.Notice;
import kafkarf.message.Words;
import kafkarf.model.Move;
import kafkarf.plan.OffRule;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.RunOptions;
import kafkarf.run.Clock;
import org.jspecify.annotations.Nullable;

/** Shows what execute, rollback or cancel is about to do. */
record RunPreview(Terminal terminal, Advice advice, Preview preview) {
  private static final int SHOWN = 5;

  /**
   * The rendered preview of any command: its JSON, its lines of text and its warnings.
   *
   * @param safety the lines on what is deleted, and on the settings that protect data
   */
  record Shown(Object json, List<String> lines, List<String> safety, List<Notice> warnings) {
    Shown(Object json, List<String> lines, List<Notice> warnings) {
      this(json, lines, List.of(), warnings);
    }
  }

  record PreviewJson(
      Direction.Goal command,
      boolean dryRun,
      String plan,
      String bootstrapServer,
      @Nullable String clusterId,
      int partitions,
      int cancels,
      long bytesToCopy,
      @Nullable Long throttle,
      int maxPartitions,
      int maxPerBroker,
      Set<String> holds,
      Set<String> uncleanElectionOff,
      List<MinIsrView.AsJson> minIsrChanges,
      ForecastView.AsJson forecast,
      List<OffRule> offRule) {}

  Shown shown(boolean dryRun) {
    Preflight run = preview.preflight();
    Limits limits = run.options().limits();

    PreviewJson data =
        new PreviewJson(
            run.options().direction().goal(),
            dryRun,
            advice.plan(),
            advice.connection().address(),
            run.seen().clusterId(),
            run.moves().size(),
            run.cancels().size(),
            run.bytesToCopy(),
            limits.throttled() ? limits.throttle() : null,
            limits.maxPartitions(),
            limits.maxPerBroker(),
            run.holds().keySet(),
            run.uncleanOff(),
            MinIsrView.json(run.minIsrs()),
            ForecastView.AsJson.of(run.forecast()),
            preview.planned() == null ? List.of() : preview.planned().offRule());
    List<String> lines = new ArrayList<>();

    if (preview.planned() != null) {
      lines.addAll(new PlanSummaryView(terminal, preview.planned()).beforeARun());
    }
    lines.addAll(lines(run));
    return new Shown(data, lines, safety(run), new PreviewWarnings(advice, preview).all());
  }

  /** The lines on what the run deletes, and on what it does to min ISR and to unclean elections. */
  private static List<String> safety(Preflight run) {
    TextTable table = new TextTable("ll");
    MinIsrView.lines(run.minIsrs()).forEach(line -> table.row("Set", line));
    if (!run.uncleanOff().isEmpty()) {
      table.row(
          "Turn off",
          "unclean.leader.election.enable of " + some(run.uncleanOff()) + ", while it is copied");
      table.row("", "meanwhile its partitions wait for their leader rather than lose records");
    }
    List<String> holds =
        run.holds().entrySet().stream()
            .map(hold -> hold.getKey() + " at " + hold.getValue())
            .toList();
    table.rowIf(
        !holds.isEmpty(),
        "Hold",
        "min.insync.replicas of " + some(holds) + ", while its partitions move");
    long drops = run.moves().stream().mapToLong(move -> move.dropped().size()).sum();
    table.rowIf(drops > 0, "Delete", count(drops, "replica"));
    return table.lines().isEmpty() ? List.of() : table.under("What changes safety");
  }

  private List<String> lines(Preflight run) {
    RunOptions options = run.options();
    Limits limits = options.limits();
    List<Move> moves = run.moves();
    TextTable table = new TextTable("ll");
    table.rowIf(!run.cancels().isEmpty(), "Cancel", some(run.cancels()));
    int last = options.direction().untilStage();
    if (!moves.isEmpty() && (preview.planned() == null || last != Direction.ALL_STAGES)) {
      String topics = some(moves.stream().map(move -> move.id().topic()).distinct().toList());
      String upTo = last == Direction.ALL_STAGES ? "" : ", up to stage " + last;
      table.row("Change", count(moves.size(), "partition") + " of " + topics + upTo);
      moves.stream().limit(SHOWN).forEach(move -> table.row("", move.toString()));
      table.rowIf(moves.size() > SHOWN, "", "...");
    }
    long copies = moves.stream().mapToLong(Move::copies).sum();

    if (copies > 0) {
      String time = ForecastView.time(run.forecast(), limits.throttle());
      table.row("Copy", count(copies, "replica") + ", " + bytes(run.bytesToCopy()) + ", " + time);
      table.row("Writes", ForecastView.writes(run.forecast()));
      table.row(
          "In flight",
          "at most %s at once, %s per broker"
              .formatted(
                  count(limits.maxPartitions(), "partition"), Words.number(limits.maxPerBroker())));
    }
    RunOptions.Stop stop = options.stop();
    String then =
        stop.cancels()
            ? ", cancelling the copies in flight"
            : ", letting the copies in flight finish";
    table.rowIf(
        stop.after() != RunOptions.NO_STOP,
        "Stop",
        "after " + duration(stop.after() / 1000) + then);
    if (stop.finishBy() != RunOptions.NO_STOP) {
      long seconds = Math.max(0, stop.finishBy() - Clock.SYSTEM.now()) / 1000;
      String time =
          OffsetDateTime.now(ZoneId.systemDefault())
              .plusSeconds(seconds)
              .truncatedTo(ChronoUnit.SECONDS)
              .toString();
      table.row(
          "Finish by",
          "%s, in %s: starting only what lands by then%s"
              .formatted(time, duration(seconds), stop.cancels() ? then : ""));
    }

    int owed = preview.toPutBack().size();
    table.rowIf(
        preview.detail() instanceof Preview.Moves change && change.elects(),
        "Elect",
        "each new preferred leader that does not lead yet");
    table.rowIf(owed > 0, "Put back", count(owed, "setting") + " borrowed earlier");

    String verb =
        switch (options.direction().goal()) {
          case EXECUTE -> "Execute";
          case ROLLBACK -> "Roll back";
          case CANCEL, CLEANUP -> "Cancel";
        };
    String idle =
        table.lines().isEmpty() && moves.isEmpty() && safety(run).isEmpty()
            ? ": nothing to change"
            : "";
    return table.under(verb + " " + advice.planAndCluster(run.seen()) + idle);
  }
}
