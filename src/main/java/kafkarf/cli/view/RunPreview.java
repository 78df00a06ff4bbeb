package kafkarf.cli.view;

import static kafkarf.message.Words.bytes;
import static kafkarf.message.Words.count;
import static kafkarf.message.Words.duration;
import static kafkarf.message.Words.some;

import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kafkarf.app.Preview;
import kafkarf.message.Words;
import kafkarf.model.Move;
import kafkarf.model.SurvivalLoss;
import kafkarf.plan.Warning;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.Stall;
import kafkarf.run.Clock;
import org.jspecify.annotations.Nullable;

/** Shows what execute, rollback or cancel is about to do. */
record RunPreview(Terminal terminal, Advice advice, Preview preview) {
  private static final int SHOWN = 5;

  /** A preview of any command, for programs and for people. */
  record Shown(Object json, List<String> lines, List<String> warnings) {}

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
      List<String> warnings) {}

  Shown shown(boolean dryRun) {
    Preflight run = preview.preflight();
    Limits limits = run.options().limits();
    List<String> losses = run.losses().stream().map(SurvivalLoss::sentence).toList();
    List<String> warnings = warnings(run);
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
            Stream.concat(losses.stream(), warnings.stream()).toList());
    List<String> lines = new ArrayList<>();
    losses.forEach(loss -> lines.addAll(terminal.wrap(loss, "")));
    if (preview.planned() != null) {
      lines.addAll(new PlanSummaryView(terminal, preview.planned()).beforeARun());
    }
    lines.addAll(lines(run));
    return new Shown(data, lines, warnings);
  }

  private List<String> warnings(Preflight run) {
    Set<String> warnings =
        new LinkedHashSet<>(
            preview.planned() == null ? List.of() : preview.planned().warningsBesidePreview());
    List<String> heldBack = new ArrayList<>();
    for (var cases : Violation.byGuard(run.violations()).values()) {
      Guard guard = cases.get(0).guard();
      if (cases.get(0).liftedBy(run.options().allowed())) {
        warnings.add(Warning.allowedPast(guard, cases).text());
      } else {
        heldBack.add(Violation.heldBack(guard, cases));
      }
    }
    warnings.addAll(heldBack);
    if (preview.detail() instanceof Preview.Moves moves && !moves.later().isEmpty()) {
      warnings.add(
          "A later plan has moved some of these partitions, so this undoes only the rest. To undo"
              + " everything, first run: "
              + advice.about(moves.later().get(0), "rollback"));
    }
    if (!run.cancels().isEmpty() && !preview.running()) {
      warnings.add(
          "No kafka-rf is known to be running this plan, so none is stopped. A kafka-rf elsewhere"
              + " stops once it sees its moves cancelled; another tool may submit them again.");
    }
    RunReport.grouped(run.stalls().stream().collect(Collectors.toMap(Stall::id, Stall::reason)))
        .forEach(line -> warnings.add("Has to wait: " + line + "."));
    run.blockedHolds()
        .forEach(
            (topic, obstacle) ->
                warnings.add("Has to wait: " + MinIsrView.cannotHold(topic, obstacle)));
    run.blockedMinIsrs()
        .forEach(
            (topic, obstacle) ->
                warnings.add("Has to wait: " + MinIsrView.cannotChange(topic, obstacle)));
    warnings.addAll(ForecastView.warnings(run.forecast(), run.options().limits().throttle()));
    if (!run.noneToSpare().isEmpty()) {
      warnings.add(Warning.noneToSpare(run.noneToSpare()).text());
    }
    if (!run.dropsIntoElr().isEmpty()) {
      warnings.add(
          Words.some(run.dropsIntoElr())
              + " will have fewer replicas than min.insync.replicas. Kafka then keeps the dropped"
              + " ones in the ELR, and changing min ISR meanwhile can stop their brokers from"
              + " restarting. The run clears the ELR where it can; --hold-min-isr keeps them out of"
              + " it.");
    }
    if (!run.withoutNote().isEmpty()) {
      warnings.add(
          ("No note can be left on %s: both throttled-replicas lists are *, or may not be changed."
                  + " So if this run is killed, only this machine's record can put back what it"
                  + " borrows there.")
              .formatted(Words.some(run.withoutNote())));
    }
    if (!run.unmeasuredDisks().isEmpty()) {
      warnings.add(
          "No disk capacity is reported for %s, so the disk guard does not apply there."
              .formatted(Words.brokers(run.unmeasuredDisks())));
    }
    return List.copyOf(warnings);
  }

  private List<String> lines(Preflight run) {
    RunOptions options = run.options();
    Limits limits = options.limits();
    List<Move> moves = run.moves();
    Table table = new Table("ll");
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
    long drops = moves.stream().mapToLong(move -> move.dropped().size()).sum();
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
    table.rowIf(drops > 0, "Delete", count(drops, "replica"));
    table.rowIf(
        !run.holds().isEmpty(),
        "Hold",
        "min.insync.replicas of "
            + some(
                run.holds().entrySet().stream()
                    .map(hold -> hold.getKey() + " at " + hold.getValue())
                    .toList())
            + ", while its partitions move");
    if (!run.uncleanOff().isEmpty()) {
      table.row(
          "Turn off",
          "unclean.leader.election.enable of " + some(run.uncleanOff()) + ", while it is copied");
      table.row("", "meanwhile its partitions wait for their leader rather than lose records");
    }
    MinIsrView.lines(run.minIsrs()).forEach(line -> table.row("Set", line));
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
    String idle = table.lines().isEmpty() ? ": nothing to change" : "";
    return table.under(verb + " " + advice.on(run.seen()) + idle);
  }
}
