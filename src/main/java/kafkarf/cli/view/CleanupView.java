package kafkarf.cli.view;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import kafkarf.app.Cleaning;
import kafkarf.message.Words;
import kafkarf.model.SettingKey;
import kafkarf.plan.guard.Guard;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.status.LeftoverSettings;
import org.jspecify.annotations.Nullable;

/** Shows what cleanup is about to do and what it cannot know, and then what came of it. */
public record CleanupView(Terminal terminal, boolean json, Advice advice) {
  record PreviewJson(
      String command,
      boolean dryRun,
      @Nullable String clusterId,
      List<LeftoversView.ResetJson> resets,
      List<LeftoversView.BorrowedJson> borrowed,
      List<Integer> forgottenBrokers,
      List<String> warnings) {}

  /** Returns it as JSON. */
  PreviewJson preview(Cleaning.Preview preview, boolean dryRun) {
    List<Integer> forgotten = brokersOf(preview.writtenOff());
    Table table = new Table("lll");
    preview
        .resets()
        .forEach(
            reset ->
                table.row(
                    "Reset",
                    reset.key().toString(),
                    shown(reset.now()) + " -> " + shown(reset.to())));
    preview
        .owed()
        .forEach(
            (key, loan) ->
                table.row(
                    "Put back", key.toString(), "to " + shown(loan.prior()) + ", as recorded"));
    if (!forgotten.isEmpty()) {
      table.row("Write off", "the rates of " + Words.brokers(forgotten), "");
    }
    List<String> warnings = new ArrayList<>();
    if (!preview.resets().isEmpty()) {
      warnings.add(
          "No record says who changed what is reset. If somebody did so on purpose since the plan"
              + " was made, keep it with --allow lowered-min-isr, changed-rates or"
              + " unclean-election.");
    }
    List<SettingKey> inferred =
        preview.resets().stream()
            .filter(reset -> !reset.known())
            .map(LeftoverSettings.Reset::key)
            .toList();
    if (!inferred.isEmpty()) {
      warnings.add(
          "The plan did not note the "
              + Words.some(inferred)
              + ". It cannot tell a value of the topic's own from an inherited one, nor which"
              + " entries for its replicas were there before.");
    }
    if (!preview.unknown().isEmpty()) {
      warnings.add(
          "The plan did not note the rates of "
              + Words.brokers(brokersOf(preview.unknown()))
              + ", so they are left as they are.");
    }
    if (!preview.inUse().isEmpty()) {
      warnings.add(
          "A reassignment in flight uses the rates of "
              + Words.brokers(brokersOf(preview.inUse()))
              + ", so they are left until it has finished.");
    }
    if (!preview.unread().isEmpty()) {
      warnings.add("The rates of " + Words.brokers(preview.unread()) + " cannot be read.");
    }
    PreviewJson data =
        new PreviewJson(
            "cleanup",
            dryRun,
            preview.clusterId(),
            LeftoversView.ResetJson.of(preview.resets()),
            LeftoversView.BorrowedJson.of(preview.owed()),
            forgotten,
            warnings);
    if (json) {
      terminal.event("preview", data);
    }
    String idle = preview.changesAnything() ? "" : ": nothing to change";
    RunPreview.show(
        terminal,
        table.under(
            "Clean up after " + advice.plan() + " on cluster " + preview.clusterId() + idle),
        warnings,
        json,
        dryRun);
    return data;
  }

  static String shown(@Nullable String value) {
    return value == null ? "unset" : Words.quote(value);
  }

  static List<Integer> brokersOf(Collection<SettingKey> keys) {
    return keys.stream()
        .filter(key -> key.setting().isRate())
        .map(SettingKey::broker)
        .distinct()
        .sorted()
        .toList();
  }

  public void print(Cleaning.Preview preview, RunReport report, Set<Guard> allowed) {
    if (json) {
      report.print(true);
      return;
    }
    RunResult result = report.outcome().result();
    List<String> lines =
        new ArrayList<>(
            terminal.wrap(
                result.isComplete()
                    ? "Cleaned up." + report.borrowing()
                    : "Not finished: " + result.why() + ".",
                ""));
    lines.addAll(report.leftovers().lines());
    CommandText again = advice.cleanup().allowing(allowed);
    Table next = new Table("ll");
    next.rowIf(!result.isComplete(), "Afterwards:", again);
    next.rowIf(
        !preview.unknown().isEmpty(),
        "If those rates are meant:",
        again.allowing(Set.of(Guard.CHANGED_RATES)));
    List<Integer> down =
        result.why() == StopReason.SETTINGS_OWED
            ? brokersOf(result.borrowed().keySet())
            : preview.unread();
    next.rowIf(!down.isEmpty(), "If gone for good:", again.brokers("--forget-brokers", down));
    lines.addAll(next.lines());
    terminal.result(lines);
  }
}
