package kafkarf.cli.view;

import static java.util.Objects.requireNonNull;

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
import java.util.function.BiFunction;
import kafkarf.app.Adjusting;
import kafkarf.app.Outcome;
import kafkarf.app.Preview;
import kafkarf.cli.advice.Advice;
import kafkarf.cli.advice.CommandText;
import kafkarf.cli.advice.NextSteps;
import kafkarf.message.Words;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.SettingKey;
import kafkarf.plan.WrongLeader;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.state.Direction.Goal;
import kafkarf.rollout.state.ExitCause;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.state.WaitReason;
import kafkarf.rollout.status.Assessment;
import kafkarf.rollout.status.PartitionStatus;
import kafkarf.rollout.status.Progress;
import org.jspecify.annotations.Nullable;

/** Says how a command ended, and what to type next. */
public record RunReport(Terminal terminal, Advice advice, Outcome outcome, int exitCode) {
  private static final int MOST_REASONS = 10;

  record Ending(
      RunResult.Outcome result,
      int exitCode,
      @Nullable ExitCause cause,
      StopReason.@Nullable Name reasonName,
      String reason) {
    static Ending of(@Nullable StopReason why, int exitCode, String ifComplete) {
      return saying(why, exitCode, Objects.toString(why, ifComplete));
    }

    static Ending saying(@Nullable StopReason why, int exitCode, String reason) {
      return why == null
          ? new Ending(RunResult.Outcome.COMPLETE, exitCode, null, null, reason)
          : new Ending(RunResult.Outcome.of(why), exitCode, why.cause(), why.name(), reason);
    }
  }

  record EndJson(
      @JsonUnwrapped Ending ending,
      @JsonUnwrapped ProgressView.AsJson progress,
      List<ReasonJson> skippedPartitions,
      List<ReasonJson> heldPartitions,
      List<TopicReasonJson> minIsrLeft,
      List<PartitionId> unelected,
      List<WrongLeader> wrongLeaders,
      List<StandingJson> standingRates,
      @Nullable Long throttleNeeded,
      @JsonUnwrapped LeftoversView.AsJson leftovers) {}

  record StandingJson(int broker, String setting, String value) {}

  record TopicReasonJson(String topic, String reasonName, String reason) {
    static TopicReasonJson of(String topic, WaitReason why) {
      return new TopicReasonJson(topic, Words.name(why.name()), why.text());
    }
  }

  record ReasonJson(PartitionId partition, String reasonName, String reason) {
    static ReasonJson of(PartitionId partition, WaitReason why) {
      return new ReasonJson(partition, Words.name(why.name()), why.text());
    }
  }

  private boolean pauses() {
    return outcome.preview().detail() instanceof Preview.Steer steer && steer.steering().pause();
  }

  /**
   * The result of the run to report on; null if the command only handed a request to another
   * process, or was an adjustment that did not fail.
   */
  @Nullable RunResult run() {
    boolean failed = outcome.why() != null && outcome.why().isFailure();
    return outcome.steered() == null || pauses() || failed ? outcome.run() : null;
  }

  private LeftoversView leftovers(RunResult run) {
    return new LeftoversView(
        advice, run.options(), run.unplanned(), run.borrowed(), run.leftovers());
  }

  Object json() {
    RunResult run = run();
    if (run == null) {
      Adjusting.Effect effect = requireNonNull(outcome.steered());
      return new SteeringView.EndJson(
          Ending.saying(outcome.why(), exitCode, SteeringView.said(outcome, effect, pauses())),
          outcome.run() == null,
          effect.inFlight(),
          SteeringView.LimitsJson.of(effect.limits()));
    }
    return new EndJson(
        Ending.of(outcome.why() != null ? outcome.why() : run.why(), exitCode, ""),
        new ProgressView.AsJson(run.progress()),
        listed(run.skipped(), ReasonJson::of),
        listed(run.blocked(), ReasonJson::of),
        listed(run.minIsrLeft(), TopicReasonJson::of),
        outcome.wrongLeaders().stream().map(WrongLeader::partition).toList(),
        outcome.wrongLeaders(),
        listed(
            run.standing(),
            (key, value) -> new StandingJson(key.broker(), key.setting().key(), value)),
        run.throttleNeeded(),
        leftovers(run).json());
  }

  private static <K, V, T> List<T> listed(Map<K, V> values, BiFunction<K, V, T> row) {
    return values.entrySet().stream()
        .map(each -> row.apply(each.getKey(), each.getValue()))
        .toList();
  }

  /**
   * Prints the last message of a command that gives up before or between its runs, such as an apply
   * that has waited too long for an earlier run's copies.
   */
  public static void printEnding(Terminal terminal, boolean json, StopReason why, int exit) {
    if (json) {
      terminal.event("end", Ending.of(why, exit, ""));
    } else {
      terminal.toStdout(terminal.wrap("Not finished: " + why + ".", ""));
    }
  }

  public void print(boolean json) {
    RunResult run = run();
    if (outcome.why() != null && outcome.why().isFailure()) {
      terminal.toStderr("error: " + outcome.why());
    }
    if (json) {
      terminal.event("end", json());
    } else if (run != null) {
      terminal.toStdout(lines(run));
    } else {
      terminal.toStdout(
          terminal.wrap(
              SteeringView.said(outcome, requireNonNull(outcome.steered()), pauses()), ""));
      terminal.toStdout(nextSteps(null));
    }
  }

  private List<String> lines(RunResult run) {
    String settings = "";
    if (run.borrowed().isEmpty() && run.knowsAllSettings()) {
      settings =
          run.othersBorrow()
              ? " What is still borrowed is for the run of another plan to put back."
              : " No setting is left borrowed.";
    }
    List<String> lines =
        new ArrayList<>(
            terminal.wrap((exitCode == 0 ? success(run) : shortfall(run)) + settings, ""));
    grouped(run.skipped())
        .forEach(line -> lines.addAll(terminal.wrap("  Skipped " + line, "    ")));
    grouped(run.blocked())
        .forEach(line -> lines.addAll(terminal.wrap("  Waiting " + line, "    ")));
    MinIsrView.lines(run.minIsrLeft())
        .forEach(line -> lines.addAll(terminal.wrap("  Not set: " + line, "    ")));
    run.progress().stalls().stream()
        .filter(stall -> stall.cause() == Stall.Cause.OUTGROWS_THEIR_RATE)
        .map(stall -> "  " + advice.cure(stall, advice.run(advice.goal()), false))
        .distinct()
        .forEach(lines::add);
    lines.addAll(leftovers(run).lines());
    List<PartitionId> electable = WrongLeader.electable(outcome.wrongLeaders());
    if (run.options().limits().elects()) {
      WrongLeader.lines(outcome.wrongLeaders())
          .forEach(line -> lines.addAll(terminal.wrap("  " + line, "    ")));
    } else if (!electable.isEmpty()) {
      lines.add("The new preferred leader of " + Words.some(electable) + " does not lead yet.");
    }
    lines.addAll(keepingEmpty());
    lines.addAll(reordered(run));
    List<SettingKey> standing = List.copyOf(run.standing().keySet());
    LeftoversView.addUnder(
        lines,
        "Still throttled, by rates that somebody else has set: "
            + Words.brokers(SettingKey.brokersOf(standing))
            + ". To lift those once nothing is moving:",
        Words.all(advice.connection().deleting(standing)));
    lines.addAll(nextSteps(run));
    return lines;
  }

  private List<String> keepingEmpty() {
    List<Integer> brokers = outcome.emptied().brokers();
    if (brokers.isEmpty()) {
      return List.of();
    }
    String risk =
        "No replica is left on "
            + Words.brokers(brokers)
            + ", but the next plan or new topic can put some there. ";
    if (!outcome.emptied().cordons()) {
      return terminal.wrap(
          risk
              + "Until that is shut down, give every plan "
              + CommandText.of().brokers("--exclude-brokers", brokers)
              + ".",
          "");
    }
    List<String> lines =
        new ArrayList<>(
            terminal.wrap(
                risk + "A cordon prevents that, and has to be lifted before a rollback:", ""));
    brokers.forEach(broker -> lines.add("  " + advice.connection().cordon(broker)));
    return lines;
  }

  /**
   * After a cancel, the lines that name the partitions left with their original replicas in another
   * order. That happens because Kafka cancels a move by taking the new replicas out of the merged
   * list.
   */
  private List<String> reordered(RunResult run) {
    Assessment last = run.lastCheck();
    List<PartitionId> changed =
        last == null || advice.goal() != Goal.CANCEL
            ? List.of()
            : last.partitions().stream()
                .filter(
                    each -> {
                      Partition now = each.partition();
                      return now != null
                          && now.replicas().sameBrokers(each.original())
                          && !now.replicas().equals(each.original())
                          && !now.replicas().equals(each.target());
                    })
                .map(PartitionStatus::id)
                .toList();
    return changed.isEmpty()
        ? List.of()
        : terminal.wrap(
            "In cancelling, Kafka has left the replicas of "
                + Words.some(changed)
                + " in another order. A rollback restores it.",
            "");
  }

  private String success(RunResult run) {
    Progress progress = run.progress();
    if (!run.isComplete()) {
      return "Paused: nothing of this plan is in flight. " + ProgressView.done(progress) + ".";
    }
    Set<String> topics = run.options().direction().topics();
    boolean forward = advice.goal() == Goal.EXECUTE;
    String moved =
        progress.partitions() == 0 && run.minIsrsSet() > 0
            ? ""
            : " "
                + Words.count(progress.done(), "partition")
                + (topics.isEmpty() ? "" : " of " + Words.some(topics))
                + (forward
                    ? " at the target, with every new replica in sync."
                    : " on the original replica lists.");
    String minIsr =
        run.minIsrsSet() == 0
            ? ""
            : " min.insync.replicas of "
                + Words.count(run.minIsrsSet(), "topic")
                + (forward ? " is as planned." : " is as it was.");
    return switch (advice.goal()) {
      case EXECUTE -> "Done:" + moved + minIsr;
      case ROLLBACK -> "Rolled back:" + moved + minIsr;
      case CANCEL -> "Cancelled: nothing of this plan is in flight.";
      case CLEANUP -> "Cleaned up.";
    };
  }

  private static String shortfall(RunResult run) {
    Progress progress = run.progress();
    StringJoiner sentences = new StringJoiner(" ");
    sentences.add(
        run.outcome() == RunResult.Outcome.FAILED ? "Failed." : "Not finished: " + run.why() + ".");
    if (run.options().direction().submitsMoves()
        && (progress.partitions() > 0 || run.minIsrLeft().isEmpty())) {
      String partWay = ", and " + Words.number(progress.partWay()) + " part of the way";
      sentences.add(ProgressView.done(progress) + (progress.partWay() > 0 ? partWay : "") + ".");
    }
    if (progress.moving() > 0) {
      sentences.add(
          Words.number(progress.moving())
              + " still in flight"
              + (run.borrowed().isEmpty() ? "." : ", throttled."));
    }
    return sentences.toString();
  }

  private List<String> nextSteps(@Nullable RunResult run) {
    TextTable table = new TextTable("ll");
    NextSteps.afterCommand(advice, outcome, run)
        .forEach(step -> table.row(step.purpose().label() + ":", step.command()));
    return table.lines();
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
        .forEach(group -> lines.add(Words.some(group.getValue()) + ": " + group.getKey()));
    if (byReason.size() > lines.size()) {
      lines.add(
          "others, for "
              + Words.count(byReason.size() - lines.size(), "more reason")
              + "; --format json lists them all");
    }
    return lines;
  }
}
