package kafkarf.cli.view;

import java.util.ArrayList;
import java.util.List;
import kafkarf.app.Recovery;
import kafkarf.cli.advice.Advice;
import kafkarf.cli.advice.NextSteps;
import kafkarf.message.Words;
import kafkarf.plan.guard.Violation;

/**
 * Shows a {@link Recovery}: the commands that finish or undo a change without brokers that are gone
 * for good, and their caveats.
 */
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
    return NextSteps.waysOut(advice, recovery).stream()
        .map(step -> step.command().toString())
        .toList();
  }

  private List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (recovery.lacking() > 0) {
      notes.add(
          "Too few brokers are left for that: add %s before you plan."
              .formatted(Words.count(recovery.lacking(), "broker")));
    }
    if (recovery.cancel() != null && !recovery.writtenOff().isEmpty()) {
      notes.add(
          ("The cancel exits 4 if a setting cannot be put back"
                  + " without %s. The cleanup sees to that.")
              .formatted(Words.brokers(recovery.writtenOff())));
    }
    if (!recovery.leaderless().isEmpty()) {
      notes.add(
          ("They leave out what has no leader: %s. A min ISR that is held"
                  + " on such a topic stays held, and each run exits 4, until it"
                  + " has one. docs/dead-broker.md says how.")
              .formatted(Words.some(recovery.leaderless())));
    }
    recovery
        .obstacles()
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
}
