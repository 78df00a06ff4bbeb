package kafkarf.cli;

import static java.util.stream.Collectors.joining;
import static kafkarf.model.Words.bytes;
import static kafkarf.model.Words.count;
import static kafkarf.model.Words.some;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kafkarf.format.Json;
import kafkarf.model.Brokers;
import kafkarf.model.Partition;
import kafkarf.model.Plan;
import kafkarf.model.Replicas;
import kafkarf.model.Words;
import kafkarf.rollout.Leftovers;
import kafkarf.rollout.Progress;
import kafkarf.rollout.Stall;
import kafkarf.rollout.Standing;
import org.jspecify.annotations.Nullable;

/** Prints where a plan stands. */
record StatusReport(
    Terminal terminal,
    Advice advice,
    Plan plan,
    Standing standing,
    Progress progress,
    Brokers brokers,
    NextRun nextRun,
    boolean running) {
  private static final int MOST_ROWS = 15;

  /** Done means at the target. A plan that has been rolled back is not done. */
  int exit() {
    return standing.settled()
            && standing.unplanned().isEmpty()
            && (!standing.rollingBack() || plan.moves().isEmpty())
        ? Exit.DONE
        : Exit.NOT_FINISHED;
  }

  private String state() {
    if (standing.settled()) {
      if (exit() == Exit.DONE) {
        return "done";
      }
      return standing.rollingBack() ? "rolled-back" : "partly-done";
    }
    if (progress.moving() > 0) {
      return standing.rollingBack() ? "rolling-back" : "moving";
    }
    boolean untouched =
        standing.entries().stream()
            .allMatch(
                entry ->
                    entry.partition() != null
                        && entry.partition().replicas().equals(entry.original()));
    return untouched && !standing.rollingBack()
        ? "not-started"
        : standing.rollingBack() ? "partly-rolled-back" : "partly-done";
  }

  /** One update of {@code --watch}. */
  void follow(boolean json, LiveBlock block) {
    if (json) {
      print(true, true);
    } else if (terminal.columns() > 0) {
      List<String> lines = new ArrayList<>(ProgressView.block(terminal, progress));
      stalls().keySet().stream().limit(3).forEach(reason -> lines.add("Stalled: " + reason));
      block.draw(lines);
    } else {
      terminal.result(
          Terminal.timestamp()
              + " "
              + ProgressView.line(progress)
              + "; "
              + (ProgressView.pace(progress).isEmpty() ? state() : ProgressView.pace(progress))
              + stalls().keySet().stream().map(reason -> "; " + reason).collect(joining()));
    }
  }

  void print(boolean json, boolean asEvent) {
    if (!json) {
      terminal.result(lines());
      return;
    }
    Map<String, @Nullable Object> report =
        Json.object(
            "event",
            "status",
            "state",
            state(),
            "direction",
            standing.rollingBack() ? "rollback" : "forward",
            "running",
            running);
    report.putAll(ProgressView.json(progress));
    report.putAll(
        Json.object(
            "stalls",
            Json.each(
                progress.stalls(),
                stall ->
                    Json.object(
                        "partition",
                        stall.id(),
                        "cause",
                        stall.cause(),
                        "broker",
                        stall.broker(),
                        "message",
                        stall.reason(),
                        "cure",
                        advice.cure(stall, afterAStall()))),
            "borrowed",
            Advice.borrowedJson(standing.borrowed()),
            "clear_throttles",
            advice.clearing(leftovers().throttles()),
            "lowered_min_isr",
            Advice.loweredJson(leftovers()),
            "unplanned",
            advice.unplannedJson(standing.unplanned(), standing.rollingBack()),
            "without_lost_brokers",
            withoutLostBrokers(),
            "blocked",
            Json.each(
                causes().entrySet(),
                cause -> Json.object("message", cause.getKey(), "cure", cause.getValue())),
            "override",
            override(),
            "next",
            next()));
    if (asEvent) {
      terminal.event(report);
      return;
    }
    report.put(
        "partitions",
        Json.each(
            standing.entries(),
            entry ->
                Json.object(
                    "partition",
                    entry.id(),
                    "state",
                    entry.state(),
                    "stage",
                    entry.stage(),
                    "original",
                    entry.original(),
                    "target",
                    entry.target(),
                    "replicas",
                    entry.partition() == null ? null : entry.partition().replicas(),
                    "isr",
                    entry.partition() == null ? null : entry.partition().isr(),
                    "copies",
                    ProgressView.copies(entry.copies()))));
    terminal.json(report);
  }

  private List<String> lines() {
    List<String> lines =
        new ArrayList<>(
            List.of(
                advice.plan()
                    + ": "
                    + state().replace('-', ' ')
                    + (running ? ", and a kafka-rf is running it" : "")));
    lines.addAll(
        standing.settled()
            ? List.of(
                count(progress.done(), "partition")
                    + (standing.rollingBack() ? " on the original lists" : " at the target")
                    + ", all in sync.")
            : ProgressView.block(terminal, progress).subList(0, 2));
    lines.addAll(unfinished());
    stalls()
        .forEach(
            (reason, stalls) ->
                lines.addAll(
                    List.of(
                        "",
                        "Stalled because "
                            + reason
                            + ": "
                            + some(stalls.stream().map(Stall::id).toList()),
                        "  " + advice.cure(stalls.get(0), afterAStall()))));
    causes().forEach((cause, cure) -> lines.addAll(List.of("", cause, "  " + cure)));
    if (override() != null) {
      lines.add("  To go ahead anyway: " + override());
    }
    List<String> replans = withoutLostBrokers();
    if (!replans.isEmpty()) {
      lines.add(
          "A rollback needs a broker that is down. If it is gone for good, plan and execute these"
              + " in turn, to restore the old replication factor without it:");
    }
    replans.forEach(command -> lines.add("  " + command));
    lines.addAll(advice.unplanned(standing.unplanned(), standing.rollingBack()));
    lines.addAll(advice.borrowed(standing.borrowed()));
    lines.addAll(advice.leftovers(progress.moving() == 0 ? leftovers() : Leftovers.NONE));
    String next = next();
    if (next != null) {
      lines.addAll(List.of("", "Next: " + next));
    }
    return lines;
  }

  /** A running kafka-rf may have borrowed something since its record was read. */
  private Leftovers leftovers() {
    return running ? Leftovers.NONE : standing.leftovers();
  }

  private List<String> unfinished() {
    List<Standing.Entry> entries = new ArrayList<>();
    Stream.of(
            Standing.State.DRIFTED,
            Standing.State.OUT_OF_SYNC,
            Standing.State.MOVING,
            Standing.State.WAITING)
        .forEach(state -> entries.addAll(standing.in(state)));
    Table table =
        new Table("lrllllr")
            .row(
                "Partition",
                "Stage",
                "State",
                "Now",
                "ISR",
                standing.rollingBack() ? "Original" : "Target",
                progress.moving() > 0 ? "Left" : "");
    for (Standing.Entry entry : entries.subList(0, Math.min(MOST_ROWS, entries.size()))) {
      Partition now = entry.partition();
      table.row(
          entry.id().toString(),
          Integer.toString(entry.stage()),
          Words.name(entry.state()),
          now == null ? "deleted or recreated" : now.replicas().toString(),
          now == null ? "" : now.inSync().toString(),
          (standing.rollingBack() ? entry.original() : entry.target()).toString(),
          entry.copies().isEmpty()
              ? ""
              : bytes(entry.copies().stream().mapToLong(Progress.Copy::left).sum()));
    }
    List<String> lines = new ArrayList<>(List.of(""));
    lines.addAll(table.lines());
    if (entries.size() > MOST_ROWS) {
      lines.add(Terminal.omitted(Words.number(entries.size() - MOST_ROWS) + " more"));
    }
    return entries.isEmpty() ? List.of() : lines;
  }

  private Map<String, List<Stall>> stalls() {
    return progress.stalls().stream()
        .collect(Collectors.groupingBy(Stall::reason, TreeMap::new, Collectors.toList()));
  }

  /**
   * For each old replication factor, the plan that restores it without the original brokers that
   * are down.
   */
  private List<String> withoutLostBrokers() {
    Set<Integer> lost = new TreeSet<>();
    Map<Integer, Set<String>> topics = new TreeMap<>(Comparator.reverseOrder());
    for (Standing.Entry entry : standing.entries()) {
      Replicas down = entry.original().filter(id -> !brokers.isUp(id));
      if (!down.isEmpty()
          && entry.partition() != null
          && entry.partition().source().size() != entry.original().size()) {
        lost.addAll(down.toList());
        // A raise keeps a dead replica, so that has to go past the old factor and then lower to it.
        Replicas now = entry.partition().source();
        int dead = now.size() < entry.original().size() ? down.countIn(now) : 0;
        IntStream.of(0, dead)
            .forEach(
                extra ->
                    topics
                        .computeIfAbsent(entry.original().size() + extra, size -> new TreeSet<>())
                        .add(entry.id().topic()));
      }
    }
    return topics.entrySet().stream()
        .map(group -> advice.planWithout(lost, group.getValue(), group.getKey()))
        .toList();
  }

  private @Nullable String next() {
    if (standing.settled()) {
      return null;
    }
    if (running) {
      return advice.command("status") + " --watch";
    }
    if (!nextRun.isBlocked()) {
      return hasWork() ? nextRun.command() : null;
    }
    return standing.borrowed().isEmpty() || progress.moving() > 0 ? null : advice.command("cancel");
  }

  private boolean hasWork() {
    return nextRun.preflight().movesAnything() || !standing.borrowed().isEmpty();
  }

  /** With no move left to make, there is only the result to look at again. */
  private String afterAStall() {
    return hasWork() && nextRun.blockers().isEmpty() ? nextRun.command() : advice.command("status");
  }

  /** A run in progress has been through the guards, perhaps with some lifted. */
  private Map<String, String> causes() {
    return running || standing.settled() ? Map.of() : nextRun.causes();
  }

  private @Nullable String override() {
    return causes().isEmpty() ? null : nextRun.override();
  }
}
