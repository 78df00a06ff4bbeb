package kafkarf.cli.view;

import static java.util.stream.Collectors.groupingBy;
import static kafkarf.message.Words.bytes;
import static kafkarf.message.Words.count;
import static kafkarf.message.Words.some;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import kafkarf.app.PlanStatus;
import kafkarf.cli.advice.Advice;
import kafkarf.cli.advice.CommandText;
import kafkarf.cli.advice.NextStep;
import kafkarf.cli.advice.NextSteps;
import kafkarf.message.Words;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.plan.WrongLeader;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.records.PlanGoal;
import kafkarf.rollout.state.ExitCause;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.status.Assessment;
import kafkarf.rollout.status.Hold;
import kafkarf.rollout.status.LeftoverSettings;
import kafkarf.rollout.status.PartitionStatus;
import kafkarf.rollout.status.PartitionStatus.State;
import kafkarf.rollout.status.Progress;
import kafkarf.rollout.status.SlowedReplicas;
import org.jspecify.annotations.Nullable;

/** Prints where a plan stands. */
record StatusReport(Terminal terminal, Advice advice, PlanStatus status) {
  StatusReport {
    advice = advice.asLastRun(status);
  }

  private static final int MOST_ROWS = 15;
  private static final String HOLD_CURE =
      "Start any broker that is down, and wait until every partition of the topic has a leader and"
          + " an empty ELR.";
  private static final String MIN_ISR_CURE =
      "Start any broker that is down, and wait until every partition of the topic has a leader, an"
          + " empty ELR and its replicas in sync. Then run it again. A broker that is gone for good"
          + " has to be replaced first, with --replace-brokers at the present factor."
          + " docs/safety.md says how to get a dropped replica out of an ELR.";

  record StatusJson(
      PlanStatus.State state,
      @Nullable ExitCause cause,
      String direction,
      boolean running,
      boolean unattended,
      List<String> undone,
      List<String> supersededBy,
      List<MinIsrView.AsJson> minIsrChanges,
      List<Hold> heldMinIsr,
      @JsonUnwrapped ProgressView.AsJson progress,
      List<StallJson> stalls,
      List<SlowedJson> slowedReplicas,
      List<WrongLeader> wrongLeaders,
      @JsonUnwrapped LeftoversView.AsJson leftovers,
      List<String> withoutLostBrokers,
      RecoveryView.@Nullable AsJson recovery,
      List<Cause> blocked,
      List<String> notShown,
      @Nullable String override,
      @Nullable String next) {}

  record WholeJson(
      String event, @JsonUnwrapped StatusJson status, List<PartitionJson> partitions) {}

  record StallJson(
      PartitionId partition, Stall.Cause cause, int broker, String message, String cure) {}

  record SlowedJson(List<PartitionId> partitions, String setting, String message, String command) {}

  record Cause(String message, String cure) {}

  record PartitionJson(
      PartitionId partition,
      State state,
      int stage,
      Replicas original,
      Replicas target,
      @Nullable Replicas replicas,
      @Nullable Replicas isr,
      List<Progress.Copy> copies) {
    static PartitionJson of(PartitionStatus e, List<Progress.Copy> copies) {
      Partition now = e.partition();
      Replicas replicas = now == null ? null : now.replicas();
      Replicas isr = now == null ? null : now.isr();
      return new PartitionJson(
          e.id(), e.state(), e.stage(), e.original(), e.target(), replicas, isr, copies);
    }
  }

  StatusJson json() {
    CommandText resume = afterStall();
    return new StatusJson(
        status.state(),
        status.cause(),
        status.assessment().direction().isBack() ? "rollback" : "forward",
        status.running(),
        status.unattended(),
        List.copyOf(status.assessment().undone()),
        List.copyOf(status.superseded().keySet()),
        MinIsrView.json(status.assessment().minIsrs()),
        status.holds(),
        new ProgressView.AsJson(status.progress()),
        status.progress().stalls().stream().map(s -> json(s, resume)).toList(),
        slowed(),
        status.wrongLeaders(),
        leftovers(status.assessment().leftovers()).json(),
        status.back() == null ? List.of() : new RecoveryView(advice, status.back()).plans(),
        recovery().map(RecoveryView::json).orElse(null),
        causes(),
        status.unseen(),
        override(),
        next());
  }

  private StallJson json(Stall s, CommandText resume) {
    return new StallJson(
        s.id(), s.cause(), s.broker(), s.reason().text(), advice.cure(s, resume, status.running()));
  }

  WholeJson wholeJson() {
    return new WholeJson(
        "status",
        json(),
        status.assessment().partitions().stream()
            .map(each -> PartitionJson.of(each, copies(each)))
            .toList());
  }

  private List<Progress.Copy> copies(PartitionStatus each) {
    return each.state() == State.MOVING
        ? Progress.Copy.of(each.id(), status.assessment().seen())
        : List.of();
  }

  String state() {
    if (!status.superseded().isEmpty()) {
      return "changed since by a later plan";
    }
    if (status.assessment().isOnlyDegraded()) {
      return (status.assessment().direction().isBack() ? "rolled back" : "in force")
          + ", but degraded";
    }
    PlanGoal goal = status.assessment().records().goal();
    if (status.state() == PlanStatus.State.NOT_STARTED && goal.wasExecuted()) {
      return "rolled back by other means since it ran";
    }
    String state = Words.name(status.state()).replace('-', ' ');
    if (!goal.isCancelled() || status.assessment().isSettled()) {
      return state;
    }
    return status.assessment().isUntouched()
        ? "cancelled, with nothing changed"
        : "cancelled, and " + state;
  }

  List<String> lines() {
    String runner = "";
    if (status.running()) {
      runner = ", and a kafka-rf is running it";
    } else if (status.unattended()) {
      runner = ", and no kafka-rf is known to be running it";
    }
    return Stream.concat(Stream.of(advice.plan() + ": " + state() + runner), details().stream())
        .toList();
  }

  /** The lines of the status text that follow its headline. */
  List<String> details() {
    Progress progress = status.progress();
    List<String> lines = new ArrayList<>();
    String where =
        status.assessment().direction().isBack() ? " on the original lists" : " at the target";
    if (status.superseded().isEmpty()
        && (progress.partitions() > 0 || status.assessment().minIsrs().isEmpty())) {
      lines.addAll(
          status.assessment().isSettled()
              ? List.of(count(progress.done(), "partition") + where + ", all in sync.")
              : ProgressView.block(terminal, progress).subList(0, 2));
    }
    lines.addAll(MinIsrView.lines(status.assessment().minIsrs()));
    lines.addAll(unfinished());
    WrongLeader.lines(status.wrongLeaders())
        .forEach(line -> lines.addAll(terminal.wrap(line, "  ")));
    if (status.unattended() && progress.moving() > 0) {
      lines.add(
          "Copies are in flight. Another tool, or a kafka-rf with another state folder, may be"
              + " running it. If not, they will land, but nothing more starts and no setting is put"
              + " back.");
    }
    status
        .superseded()
        .forEach(
            (later, ids) ->
                lines.add("The later plan %s has since moved %s.".formatted(later, some(ids))));
    if (!status.assessment().undone().isEmpty()) {
      lines.add(
          "Rolled back, and left alone by execute until --topic names them: "
              + some(status.assessment().undone())
              + ".");
    }
    for (Hold hold : status.holds()) {
      lines.add(
          "min.insync.replicas of %s is held at %s, in place of %s, by %s%s."
              .formatted(
                  hold.topic(),
                  hold.now(),
                  hold.own(),
                  hold.holder(),
                  hold.running() || hold.plan() == null ? "" : ", which nobody is running"));
    }
    for (Map.Entry<String, List<Stall>> same : stalls().entrySet()) {
      String partitions = some(same.getValue().stream().map(Stall::id).toList());
      lines.addAll(List.of("", "Stalled because " + same.getKey() + ": " + partitions));
      lines.add("  " + advice.cure(same.getValue().get(0), afterStall(), status.running()));
    }
    slowed()
        .forEach(slowed -> lines.addAll(List.of("", slowed.message(), "  " + slowed.command())));
    causes().forEach(cause -> lines.addAll(List.of("", cause.message(), "  " + cause.cure())));
    if (override() != null) {
      lines.add("  To go ahead anyway: " + override());
    }
    recovery().ifPresent(view -> lines.addAll(view.lines()));
    lines.addAll(
        leftovers(progress.moving() == 0 ? status.assessment().leftovers() : LeftoverSettings.NONE)
            .lines());
    if (!status.unseen().isEmpty()) {
      lines.addAll(List.of("", "The input cannot show:"));
      status.unseen().forEach(what -> lines.addAll(terminal.wrap("  - " + what, "    ")));
    }
    if (next() != null) {
      lines.addAll(List.of("", "Next: " + next()));
    }
    return lines;
  }

  private List<String> unfinished() {
    List<PartitionStatus> entries = new ArrayList<>();
    Stream.of(State.DRIFTED, State.OUT_OF_SYNC, State.MOVING, State.WAITING)
        .forEach(state -> entries.addAll(status.assessment().in(state)));
    boolean back = status.assessment().direction().isBack();
    TextTable table = new TextTable("lrllllr");
    boolean sized = status.unseen().isEmpty();
    String leftTitle = sized && status.progress().moving() > 0 ? "Left" : "";
    table.row("Partition", "Stage", "State", "Now", "ISR", back ? "Original" : "Target", leftTitle);
    for (PartitionStatus entry : entries.subList(0, Math.min(MOST_ROWS, entries.size()))) {
      Partition now = entry.partition();
      table.row(
          entry.id(),
          Integer.toString(entry.stage()),
          Words.name(entry.state()),
          now == null ? "deleted or recreated" : now.replicas(),
          now == null ? "" : now.inSync(),
          entry.goal(),
          !sized || copies(entry).isEmpty()
              ? ""
              : bytes(copies(entry).stream().mapToLong(Progress.Copy::left).sum()));
    }
    List<String> lines = new ArrayList<>(table.under(""));
    if (entries.size() > MOST_ROWS) {
      lines.add(Terminal.omitted(Words.number(entries.size() - MOST_ROWS) + " more"));
    }
    return entries.isEmpty() ? List.of() : lines;
  }

  /** The stalled partitions, grouped by the text of their reason. */
  private Map<String, List<Stall>> stalls() {
    Map<String, List<Stall>> stalls = new TreeMap<>();
    status.progress().stalls().stream()
        .collect(groupingBy(Stall::reason))
        .forEach((reason, same) -> stalls.put(reason.text(), same));
    return stalls;
  }

  private LeftoversView leftovers(LeftoverSettings settings) {
    Assessment plan = status.assessment();
    return new LeftoversView(advice, plan.options(), plan.unplanned(), plan.borrowed(), settings);
  }

  private Optional<RecoveryView> recovery() {
    return Optional.ofNullable(status.recovery()).map(way -> new RecoveryView(advice, way));
  }

  private List<SlowedJson> slowed() {
    return status.slowed().stream().map(this::json).toList();
  }

  private SlowedJson json(SlowedReplicas slowed) {
    String harm =
        "The %s throttles an old replica of %s that is out of sync. Under writes it may never catch up, and one more loss can stop acks=all writes. "
            .formatted(slowed.list(), some(slowed.partitions()));
    String cure =
        slowed.ours()
            ? "A run takes that entry out at once, but none is going on:"
            : "The entry is not kafka-rf's. Unless somebody's move needs it, take it out:";
    CommandText command =
        slowed.ours()
            ? NextSteps.resume(advice, status)
            : advice.connection().setting(slowed.list(), slowed.rest());
    return new SlowedJson(
        slowed.partitions(), slowed.list().setting().key(), harm + cure, command.toString());
  }

  private CommandText afterStall() {
    return NextSteps.afterStall(advice, status);
  }

  private List<Cause> causes() {
    List<Cause> causes = new ArrayList<>();
    Preflight next = status.nextRun().preflight();
    if (status.isBlocked()) {
      Violation.byGuard(status.nextRun().blockers())
          .forEach(
              (guard, cases) -> {
                CommandText plan = advice.planForRealRacks(cases);
                causes.add(
                    new Cause(
                        Violation.blocked(guard, cases),
                        plan == null ? guard.cure() : Advice.realRacks(plan.toString())));
              });
      next.blockedHolds()
          .forEach(
              (topic, obstacle) ->
                  causes.add(new Cause(MinIsrView.cannotHold(topic, obstacle), HOLD_CURE)));
    }
    next.blockedMinIsrs()
        .forEach(
            (topic, obstacle) ->
                causes.add(new Cause(MinIsrView.cannotChange(topic, obstacle), MIN_ISR_CURE)));
    return causes;
  }

  private @Nullable String override() {
    return commandOf(NextSteps.override(advice, status));
  }

  private @Nullable String next() {
    return commandOf(NextSteps.forPlan(advice, status));
  }

  static @Nullable String commandOf(@Nullable NextStep step) {
    return step == null ? null : step.command().toString();
  }
}
