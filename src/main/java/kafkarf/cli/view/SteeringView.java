package kafkarf.cli.view;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import kafkarf.app.Adjusting;
import kafkarf.app.Outcome;
import kafkarf.app.Preview;
import kafkarf.cli.advice.Advice;
import kafkarf.message.Notice;
import kafkarf.message.Words;
import kafkarf.rollout.records.Limits;
import org.jspecify.annotations.Nullable;

/** Shows what adjust or pause is about to do, and what came of it. */
final class SteeringView {
  record LimitsJson(
      @Nullable Long throttle, int maxPartitions, int maxPerBroker, int maxDiskPercent) {
    static LimitsJson of(Limits l) {
      return new LimitsJson(
          l.throttled() ? l.throttle() : null,
          l.maxPartitions(),
          l.maxPerBroker(),
          l.maxDiskPercent());
    }
  }

  record PreviewJson(
      String command,
      boolean dryRun,
      String bootstrapServer,
      @Nullable String clusterId,
      boolean running,
      @JsonUnwrapped LimitsJson limits) {}

  record EndJson(
      @JsonUnwrapped RunReport.Ending ending,
      boolean running,
      int moving,
      @JsonUnwrapped LimitsJson limits) {}

  private SteeringView() {}

  static RunPreview.Shown preview(
      Advice advice, Preview preview, Preview.Steer steer, boolean dryRun) {
    Limits before = steer.before();
    Limits after = preview.preflight().options().limits();
    boolean pause = steer.steering().pause();
    List<Notice> warnings = ForecastView.warnings(preview.preflight().forecast(), after.throttle());
    TextTable table = new TextTable("ll");
    table.rowIf(
        pause,
        "Pause",
        "start nothing more, let the copies in flight finish, put every setting back");
    change(table, "Throttle", throttle(before), throttle(after));
    change(table, "Partitions at once", before.maxPartitions(), after.maxPartitions());
    change(table, "Per broker", before.maxPerBroker(), after.maxPerBroker());
    change(table, "Fullest disk", before.maxDiskPercent() + "%", after.maxDiskPercent() + "%");
    String clusterId = preview.preflight().seen().clusterId();
    String title =
        "%s %s, %s"
            .formatted(
                pause ? "Pause" : "Adjust",
                advice.planAndCluster(preview.preflight().seen()),
                preview.running()
                    ? "which a kafka-rf is running"
                    : "which no kafka-rf is known to be running");
    var json =
        new PreviewJson(
            pause ? "pause" : "adjust",
            dryRun,
            advice.connection().address(),
            clusterId,
            preview.running(),
            LimitsJson.of(after));
    return new RunPreview.Shown(json, table.under(title), warnings);
  }

  private static void change(TextTable table, String name, Object before, Object after) {
    table.rowIf(!before.equals(after), name, before + " -> " + after);
  }

  private static String throttle(Limits limits) {
    return limits.throttled() ? Words.bytes(limits.throttle()) + "/s" : "NOT THROTTLED";
  }

  /** Says in a sentence or two what the pause or the adjustment has achieved. */
  static String said(Outcome outcome, Adjusting.Effect effect, boolean pause) {
    String inFlight = Words.count(effect.inFlight(), "partition") + " in flight";
    if (effect.cancelled() && effect.inFlight() == 0) {
      return "The run was cancelled, and nothing is in flight."
          + (pause || outcome.why() != null ? "" : " The next run has the new limits.");
    }
    if (pause) {
      return "Pausing: the run starts nothing more. Once its "
          + inFlight
          + " have landed, it puts every setting back and exits.";
    }
    if (outcome.why() != null) {
      return effect.otherRates().isEmpty()
          ? "Not in force: the run has not recorded the new limits."
          : "Not in force: the "
              + Words.some(effect.otherRates())
              + " did not change. "
              + (effect.cancelled()
                  ? "The run was cancelled."
                  : "A rate that another reassignment uses is left as it is.");
    }
    if (outcome.run() != null && effect.inFlight() == 0) {
      return "Adjusted: nothing is running or in flight. The next run has the new limits.";
    }
    return "Adjusted: the new limits are in force, with "
        + inFlight
        + "."
        + (outcome.run() == null
            ? ""
            : " Nobody is running the plan, so nothing more starts, and the throttles stay.");
  }
}
