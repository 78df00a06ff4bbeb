package kafkarf.cli;

import static kafkarf.model.Words.count;
import static kafkarf.model.Words.some;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import kafkarf.format.Json;
import kafkarf.model.Guard;
import kafkarf.model.PartitionId;
import kafkarf.model.Words;
import kafkarf.rollout.Ending;
import kafkarf.rollout.Leftovers;
import kafkarf.rollout.Orders;
import kafkarf.rollout.Progress;
import org.jspecify.annotations.Nullable;

/** Says how a run ended, and what to type next. */
record RunReport(Terminal terminal, boolean json, Orders orders, Advice advice) {
  private static final int MOST_REASONS = 10;

  /** Prints how the run ended, and returns the exit code. */
  int ending(Ending ending, List<PartitionId> unelected, Leftovers leftovers) {
    int exit =
        switch (ending.result()) {
          case COMPLETE -> Exit.DONE;
          case STOPPED -> Exit.NOT_FINISHED;
          case FAILED -> Exit.FAILED;
        };

    if (ending.result() == Ending.Result.FAILED) {
      terminal.note("error: " + ending.why());
    }
    if (json) {
      Map<String, @Nullable Object> event =
          Json.object(
              "event", "end", "result", ending.result(), "exit_code", exit, "reason", ending.why());
      event.putAll(ProgressView.json(ending.progress()));
      event.putAll(
          Json.object(
              "skipped_partitions",
              reasons(ending.skipped()),
              "held_partitions",
              reasons(ending.held()),
              "borrowed",
              Advice.borrowedJson(ending.borrowed()),
              "unelected",
              unelected,
              "clear_throttles",
              advice.clearing(leftovers.throttles()),
              "lowered_min_isr",
              Advice.loweredJson(leftovers),
              "unplanned",
              advice.unplannedJson(ending.unplanned(), orders.goal() == Orders.Goal.ROLLBACK)));
      terminal.event(event);
      return exit;
    }
    List<String> lines = new ArrayList<>(terminal.wrap(headline(ending), ""));
    grouped(ending.skipped())
        .forEach(line -> lines.addAll(terminal.wrap("  Skipped " + line, "    ")));
    grouped(ending.held())
        .forEach(line -> lines.addAll(terminal.wrap("  Waiting " + line, "    ")));
    lines.addAll(advice.unplanned(ending.unplanned(), orders.goal() == Orders.Goal.ROLLBACK));
    lines.addAll(advice.borrowed(ending.borrowed()));
    lines.addAll(advice.leftovers(leftovers));
    String name = Words.name(orders.goal());
    if (!unelected.isEmpty()) {
      lines.add(
          "The new preferred leader of "
              + some(unelected)
              + " does not lead yet. To elect it now:");
      lines.add("  " + advice.command(name) + " --elect-leaders");
    }
    lines.addAll(nextSteps(ending, name).lines());
    terminal.result(lines);
    return exit;
  }

  private String headline(Ending ending) {
    Progress progress = ending.progress();
    String settings = ending.borrowed().isEmpty() ? " No setting is left borrowed." : "";
    if (ending.result() == Ending.Result.COMPLETE) {
      return switch (orders.goal()) {
            case EXECUTE ->
                "Done: "
                    + count(progress.done(), "partition")
                    + " at the target, with every new replica in sync.";
            case ROLLBACK ->
                "Rolled back: "
                    + count(progress.done(), "partition")
                    + " on the original replica lists.";
            case CANCEL -> "Cancelled: nothing of this plan is in flight.";
          }
          + settings;
    }
    String counts =
        orders.goal() == Orders.Goal.CANCEL
            ? ""
            : " "
                + Words.number(progress.done())
                + " of "
                + count(progress.partitions(), "partition")
                + " done"
                + (progress.partWay() > 0
                    ? ", and " + Words.number(progress.partWay()) + " part of the way."
                    : ".");
    return (ending.result() == Ending.Result.FAILED
            ? "Failed."
            : "Not finished: " + ending.why() + ".")
        + counts
        + (progress.moving() > 0
            ? " "
                + Words.number(progress.moving())
                + " still in flight"
                + (ending.borrowed().isEmpty() ? "." : ", throttled.")
            : "")
        + settings;
  }

  private Table nextSteps(Ending ending, String name) {
    Table next = new Table("ll");
    Progress progress = ending.progress();
    boolean leftToDo =
        !ending.ranItsCourse()
            || progress.waiting() > 0
            || !ending.borrowed().isEmpty()
            || !ending.held().isEmpty();
    if (ending.result() != Ending.Result.COMPLETE && leftToDo) {
      // What was skipped would refuse the next execute.
      boolean drifted =
          progress.skipped() > 0
              && orders.goal() == Orders.Goal.EXECUTE
              && !orders.allowed().contains(Guard.DRIFT);
      next.row(
          "Resume:",
          advice.command(name)
              + (drifted ? " --allow drift" : "")
              + (orders.untilStage() < Integer.MAX_VALUE && !ending.ranItsCourse()
                  ? " --until-stage " + orders.untilStage()
                  : ""));
    }
    if (ending.result() != Ending.Result.COMPLETE && orders.goal() == Orders.Goal.ROLLBACK) {
      next.row("Causes and cures:", advice.command("status"));
    }
    if (ending.progress().moving() > 0 && orders.goal() != Orders.Goal.CANCEL) {
      next.row("Cancel:", advice.command("cancel"));
    }
    if (orders.goal() == Orders.Goal.CANCEL) {
      next.row("Go on:", advice.command("execute"));
    }
    return orders.goal() != Orders.Goal.ROLLBACK && ending.progress().partitions() > 0
        ? next.row("Roll back:", advice.command("rollback"))
        : next;
  }

  /** A line for each reason, naming its partitions; the commonest reasons first. */
  static List<String> grouped(Map<PartitionId, String> reasons) {
    Map<String, List<PartitionId>> byReason = new LinkedHashMap<>();
    new TreeMap<>(reasons)
        .forEach((id, reason) -> byReason.computeIfAbsent(reason, r -> new ArrayList<>()).add(id));
    List<String> lines =
        new ArrayList<>(
            byReason.entrySet().stream()
                .sorted(Comparator.comparingInt(group -> -group.getValue().size()))
                .limit(MOST_REASONS)
                .map(group -> some(group.getValue()) + ": " + group.getKey())
                .toList());
    if (byReason.size() > lines.size()) {
      lines.add(
          "others, for "
              + count(byReason.size() - lines.size(), "more reason")
              + "; --format json lists them all");
    }
    return lines;
  }

  private static Iterable<Object> reasons(Map<PartitionId, String> reasons) {
    return Json.each(
        reasons.entrySet(),
        each -> Json.object("partition", each.getKey(), "reason", each.getValue()));
  }
}
