package kafkarf.cli.view;

import static kafkarf.message.Words.count;
import static kafkarf.message.Words.some;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import kafkarf.app.Changing;
import kafkarf.message.Words;
import kafkarf.model.PartitionId;
import kafkarf.model.SettingKey;
import kafkarf.plan.guard.Guard;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Direction.Goal;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.state.WaitReason;
import kafkarf.rollout.status.Progress;
import org.jspecify.annotations.Nullable;

/** Says how a run ended, and what to type next. */
public record RunReport(Terminal terminal, Advice advice, Changing.Outcome outcome, Ending ending) {
  private static final int MOST_REASONS = 10;

  record EndJson(
      RunResult.Outcome result,
      @JsonUnwrapped Ending ending,
      String reason,
      @JsonUnwrapped ProgressView.AsJson progress,
      List<ReasonJson> skippedPartitions,
      List<ReasonJson> heldPartitions,
      List<TopicReasonJson> minIsrLeft,
      List<PartitionId> unelected,
      List<StandingJson> standingRates,
      @Nullable Long throttleNeeded,
      @JsonUnwrapped LeftoversView.AsJson leftovers) {}

  record StandingJson(int broker, String setting, String value) {}

  record TopicReasonJson(String topic, String reason) {}

  record ReasonJson(PartitionId partition, String reason) {}

  LeftoversView leftovers() {
    RunResult result = outcome.result();
    return new LeftoversView(
        advice,
        outcome.options().direction(),
        result.unplanned(),
        result.borrowed(),
        outcome.leftovers());
  }

  EndJson json() {
    RunResult result = outcome.result();
    return new EndJson(
        result.outcome(),
        ending,
        Objects.toString(result.why(), ""),
        new ProgressView.AsJson(result.progress()),
        json(result.skipped()),
        json(result.held()),
        result.minIsrLeft().entrySet().stream()
            .map(e -> new TopicReasonJson(e.getKey(), e.getValue().text()))
            .toList(),
        outcome.unelected(),
        result.standing().entrySet().stream()
            .map(
                e ->
                    new StandingJson(e.getKey().broker(), e.getKey().setting().key(), e.getValue()))
            .toList(),
        result.throttleNeeded(),
        leftovers().json());
  }

  /** A sentence on the settings, unless there is more to say of them than that. */
  String borrowing() {
    RunResult result = outcome.result();
    if (!result.borrowed().isEmpty()
        || !outcome.leftovers().isEmpty()
        || outcome.others() == Changing.Others.UNKNOWN) {
      return "";
    }
    return outcome.others() == Changing.Others.BORROWING
        ? " What is still borrowed is for the run of another plan to put back."
        : " No setting is left borrowed.";
  }

  public void print(boolean json) {
    RunResult result = outcome.result();
    if (result.outcome() == RunResult.Outcome.FAILED) {
      terminal.note("error: " + result.why());
    }
    if (json) {
      terminal.event("end", json());
      return;
    }
    String headline = (ending.exitCode() == 0 ? success(result) : shortfall(result)) + borrowing();
    List<String> lines = new ArrayList<>(terminal.wrap(headline, ""));
    grouped(result.skipped())
        .forEach(line -> lines.addAll(terminal.wrap("  Skipped " + line, "    ")));
    grouped(result.held())
        .forEach(line -> lines.addAll(terminal.wrap("  Waiting " + line, "    ")));
    MinIsrView.lines(result.minIsrLeft())
        .forEach(line -> lines.addAll(terminal.wrap("  Not set: " + line, "    ")));
    result.progress().stalls().stream()
        .filter(stall -> stall.cause() == Stall.Cause.OUTGROWS_THEIR_RATE)
        .map(stall -> "  " + advice.cure(stall, advice.run(advice.goal()), false))
        .distinct()
        .forEach(lines::add);
    lines.addAll(leftovers().lines());
    if (!outcome.unelected().isEmpty()) {
      lines.add(
          "The new preferred leader of "
              + some(outcome.unelected())
              + " does not lead yet. To elect it now:");
      lines.add("  " + advice.electing());
    }
    List<SettingKey> standing = List.copyOf(result.standing().keySet());
    LeftoversView.addUnder(
        lines,
        "Still throttled, by rates that somebody else has set: "
            + Words.brokers(CleanupView.brokersOf(standing))
            + ". To lift those once nothing is moving:",
        Words.all(advice.connection().deleting(standing)));
    lines.addAll(nextSteps(result).lines());
    terminal.result(lines);
  }

  private String success(RunResult result) {
    Progress progress = result.progress();
    if (!result.isComplete()) {
      return "Paused: nothing of this plan is in flight. " + ProgressView.done(progress) + ".";
    }
    Set<String> topics = outcome.options().direction().topics();
    String partitions =
        count(progress.done(), "partition") + (topics.isEmpty() ? "" : " of " + some(topics));
    boolean moves = progress.partitions() > 0 || result.minIsrsSet() == 0;
    String minIsr =
        result.minIsrsSet() == 0
            ? ""
            : " min.insync.replicas of "
                + count(result.minIsrsSet(), "topic")
                + (advice.goal() == Goal.EXECUTE ? " is as planned." : " is as it was.");
    return switch (advice.goal()) {
      case EXECUTE ->
          "Done:"
              + (moves ? " " + partitions + " at the target, with every new replica in sync." : "")
              + minIsr;
      case ROLLBACK ->
          "Rolled back:"
              + (moves ? " " + partitions + " on the original replica lists." : "")
              + minIsr;
      case CANCEL -> "Cancelled: nothing of this plan is in flight.";
    };
  }

  private String shortfall(RunResult result) {
    Progress progress = result.progress();
    StringJoiner sentences = new StringJoiner(" ");
    sentences.add(
        result.outcome() == RunResult.Outcome.FAILED
            ? "Failed."
            : "Not finished: " + result.why() + ".");
    if (advice.goal() != Goal.CANCEL
        && (progress.partitions() > 0 || result.minIsrLeft().isEmpty())) {
      String partWay = ", and " + Words.number(progress.partWay()) + " part of the way";
      sentences.add(ProgressView.done(progress) + (progress.partWay() > 0 ? partWay : "") + ".");
    }
    if (progress.moving() > 0) {
      sentences.add(
          Words.number(progress.moving())
              + " still in flight"
              + (result.borrowed().isEmpty() ? "." : ", throttled."));
    }
    return sentences.toString();
  }

  private Table nextSteps(RunResult result) {
    Goal goal = advice.goal();
    Table next = new Table("ll");
    Progress progress = result.progress();
    boolean leftToDo =
        !result.ranItsCourse()
            || progress.waiting() > 0
            || !result.borrowed().isEmpty()
            || !result.held().isEmpty()
            || result.minIsrLeft().values().stream()
                .anyMatch(
                    why ->
                        !(why.isDrift()
                            || (why == WaitReason.MOVES_COME_FIRST && progress.skipped() > 0)));
    // Then the partitions are as they should be, and the cure is printed with the settings.
    boolean onlySettings = result.why() == StopReason.LEFTOVERS || result.leftInFlight() != null;
    if (!result.isComplete() && leftToDo && !onlySettings) {
      // What was skipped would refuse the next execute.
      boolean drifted =
          (progress.skipped() > 0
                  || result.minIsrLeft().values().stream().anyMatch(WaitReason::isDrift))
              && goal == Goal.EXECUTE
              && !outcome.options().allows(Guard.DRIFT);
      int last = outcome.options().direction().untilStage();
      CommandText resume = advice.run(goal).allowing(drifted ? Set.of(Guard.DRIFT) : Set.of());
      boolean toTheEnd = last == Direction.ALL_STAGES || result.ranItsCourse();
      next.row(
          "Resume:",
          resume.option("--until-stage", toTheEnd ? null : last).throttle(result.throttleNeeded()));
    }
    if (result.leftInFlight() != null) {
      next.row("For those copies:", advice.statusOf(result.leftInFlight()));
    } else if (!outcome.undone().isEmpty()) {
      next.row("Redo:", advice.forTopics(Set.copyOf(outcome.undone())).run(Goal.EXECUTE));
    } else if (result.ranItsCourse() && !result.borrowed().isEmpty()) {
      next.row(
          "If gone for good:",
          advice
              .cleanup()
              .brokers("--forget-brokers", CleanupView.brokersOf(result.borrowed().keySet())));
    }
    next.rowIf(
        !result.isComplete()
            && !onlySettings
            && (goal == Goal.ROLLBACK
                || progress.stalls().stream().anyMatch(s -> s.cause() == Stall.Cause.BROKER_DOWN)),
        "Causes and cures:",
        advice.status());
    next.rowIf(progress.moving() > 0 && goal != Goal.CANCEL, "Cancel:", advice.run(Goal.CANCEL));
    next.rowIf(goal == Goal.CANCEL, "Go on:", advice.run(Goal.EXECUTE));
    next.rowIf(
        goal != Goal.ROLLBACK && progress.partitions() + result.minIsrsSet() > 0,
        "Roll back:",
        advice.run(Goal.ROLLBACK));
    return next;
  }

  /** A line for each reason, naming its partitions; the commonest reasons first. */
  static List<String> grouped(Map<PartitionId, WaitReason> reasons) {
    Map<WaitReason, List<PartitionId>> byReason = new LinkedHashMap<>();
    new TreeMap<>(reasons)
        .forEach((id, reason) -> byReason.computeIfAbsent(reason, r -> new ArrayList<>()).add(id));
    List<String> lines = new ArrayList<>();
    byReason.entrySet().stream()
        .sorted(Comparator.comparingInt(group -> -group.getValue().size()))
        .limit(MOST_REASONS)
        .forEach(group -> lines.add(some(group.getValue()) + ": " + group.getKey()));
    if (byReason.size() > lines.size()) {
      lines.add(
          "others, for "
              + count(byReason.size() - lines.size(), "more reason")
              + "; --format json lists them all");
    }
    return lines;
  }

  private static List<ReasonJson> json(Map<PartitionId, WaitReason> reasons) {
    return reasons.entrySet().stream()
        .map(each -> new ReasonJson(each.getKey(), each.getValue().text()))
        .toList();
  }
}
