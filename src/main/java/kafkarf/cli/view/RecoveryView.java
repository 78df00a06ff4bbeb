package kafkarf.cli.view;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import kafkarf.app.Recovery;
import kafkarf.message.Words;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.state.Direction;

/** Spells out a {@link Recovery}. */
record RecoveryView(Advice advice, Recovery recovery) {
  record AsJson(
      String direction,
      List<Integer> brokers,
      int brokersToAdd,
      List<String> notes,
      List<String> commands) {}

  AsJson json() {
    return new AsJson(
        recovery.back() ? "rollback" : "forward",
        recovery.lost(),
        recovery.lacking(),
        notes(),
        commands());
  }

  List<String> lines() {
    String aim =
        recovery.back()
            ? "restore the old replication factor"
            : "reach the plan's replication factor";
    List<String> lines =
        new ArrayList<>(
            List.of(
                "",
                "%s needs %s. If gone for good, these %s another way. Run them in turn, and after each plan the execute that it prints:"
                    .formatted(
                        recovery.back() ? "A rollback" : "The plan",
                        Words.brokers(recovery.lost()),
                        aim)));
    commands().forEach(command -> lines.add("  " + command));
    lines.addAll(notes());
    return lines;
  }

  List<String> plans() {
    return Words.all(recovery.plans().stream().map(advice::planFor).toList());
  }

  private List<String> commands() {
    List<String> commands = new ArrayList<>();
    if (recovery.cancel() != null) {
      List<Guard> lift = obstacles().keySet().stream().filter(Guard::liftable).toList();
      commands.add(advice.run(Direction.Goal.CANCEL).allowing(lift).toString());
    }
    if (!writtenOff().isEmpty() || (recovery.cancel() == null && !recovery.borrowed().isEmpty())) {
      commands.add(advice.cleanup().brokers("--forget-brokers", writtenOff()).toString());
    }
    commands.addAll(plans());
    return commands;
  }

  private List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (recovery.lacking() > 0) {
      notes.add(
          "Too few brokers are left for that: add %s before you plan."
              .formatted(Words.count(recovery.lacking(), "broker")));
    }
    if (recovery.cancel() != null && !writtenOff().isEmpty()) {
      notes.add(
          ("The cancel exits 4 if a setting cannot be put back"
                  + " without %s. The cleanup sees to that.")
              .formatted(Words.brokers(writtenOff())));
    }
    if (!recovery.leaderless().isEmpty()) {
      notes.add(
          ("They leave out what has no leader: %s. A min ISR that is held"
                  + " on such a topic stays held, and each run exits 4, until it"
                  + " has one. docs/dead-broker.md says how.")
              .formatted(Words.some(recovery.leaderless())));
    }
    obstacles()
        .forEach(
            (guard, cases) ->
                notes.add(
                    guard.liftable()
                        ? ("The cancel has a price: %s. Those partitions refuse"
                                + " acks=all writes until they are copied again.")
                            .formatted(Violation.first(cases))
                        : ("But %s. Let such moves land first;"
                                + " docs/dead-broker.md says what to do if they cannot.")
                            .formatted(Violation.first(cases))));
    return notes;
  }

  private Map<Guard, List<Violation>> obstacles() {
    return recovery.cancel() == null ? Map.of() : Violation.byGuard(recovery.cancel().violations());
  }

  private List<Integer> writtenOff() {
    // Unclean elections stay off for as long as a new replica on one of them is out of sync.
    if (recovery.borrowed().stream().anyMatch(key -> key.setting() == Setting.UNCLEAN_ELECTION)) {
      return recovery.lost();
    }
    return SettingKey.brokersOf(recovery.borrowed()).stream()
        .filter(recovery.lost()::contains)
        .toList();
  }
}
