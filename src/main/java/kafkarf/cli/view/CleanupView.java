package kafkarf.cli.view;

import java.util.ArrayList;
import java.util.List;
import kafkarf.app.Preview;
import kafkarf.cli.advice.Advice;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.SettingKey;
import kafkarf.rollout.records.PlanNeeds;
import kafkarf.rollout.status.LeftoverSettings;
import org.jspecify.annotations.Nullable;

/**
 * Builds the preview of a cleanup: the settings that it will reset or put back, with warnings where
 * it cannot be sure of them.
 */
final class CleanupView {
  record PreviewJson(
      String command,
      boolean dryRun,
      String bootstrapServer,
      @Nullable String clusterId,
      List<LeftoversView.ResetJson> resets,
      List<LeftoversView.BorrowedJson> borrowed,
      List<Integer> forgottenBrokers) {}

  private CleanupView() {}

  static RunPreview.Shown preview(
      Advice advice, Preview preview, Preview.Cleanup cleanup, boolean dryRun) {
    List<Integer> forgotten = SettingKey.brokersOf(cleanup.writtenOff());
    TextTable table = new TextTable("lll");
    cleanup
        .resets()
        .forEach(
            reset ->
                table.row(
                    "Reset",
                    reset.key(),
                    LeftoversView.shown(reset.now()) + " -> " + LeftoversView.shown(reset.to())));
    preview
        .toPutBack()
        .forEach(
            (key, record) ->
                table.row(
                    "Put back",
                    key,
                    "to " + LeftoversView.shown(record.original()) + ", as it was"));
    table.rowIf(!forgotten.isEmpty(), "Write off", "the rates of " + Words.brokers(forgotten), "");
    List<Notice> warnings = new ArrayList<>();
    if (!cleanup.resets().isEmpty()) {
      warnings.add(
          Problem.RESET_UNRECORDED.notice(
              "No record says who set what is reset.",
              PlanNeeds.isPath(advice.plan())
                  ? "If somebody did so on purpose since the plan was made, keep it with --allow"
                      + " lowered-min-isr, changed-rates or unclean-election."
                  : "If the rates are meant to stay, keep them with --allow changed-rates."));
    }
    if (!cleanup.unattended().isEmpty()) {
      warnings.add(
          Problem.STILL_IN_USE.notice(
              "Copies of "
                  + Words.some(cleanup.unattended())
                  + " are in flight, so what they need stays borrowed."));
    }
    List<SettingKey> inferred =
        cleanup.resets().stream()
            .filter(reset -> !reset.known())
            .map(LeftoverSettings.Reset::key)
            .toList();
    if (!inferred.isEmpty()) {
      warnings.add(
          Problem.SETTINGS_UNKNOWN.notice(
              "The plan did not note the "
                  + Words.some(inferred)
                  + ". It cannot tell a value of the topic's own from an inherited one, nor which"
                  + " entries for its replicas were there before."));
    }
    if (!cleanup.inUse().isEmpty()) {
      warnings.add(
          Problem.STILL_IN_USE.notice(
              "A reassignment in flight uses the rates of "
                  + Words.brokers(SettingKey.brokersOf(cleanup.inUse()))
                  + ", so they are left until it has finished."));
    }

    String clusterId = preview.preflight().seen().clusterId();
    var json =
        new PreviewJson(
            "cleanup",
            dryRun,
            advice.connection().address(),
            clusterId,
            LeftoversView.ResetJson.of(cleanup.resets()),
            LeftoversView.BorrowedJson.of(preview.toPutBack()),
            forgotten);
    String idle = preview.needsConsent() ? "" : ": nothing to change";
    return new RunPreview.Shown(
        json,
        table.under("Clean up after " + advice.planAndCluster(preview.preflight().seen()) + idle),
        warnings);
  }
}
