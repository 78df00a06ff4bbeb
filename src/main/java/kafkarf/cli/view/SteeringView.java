package kafkarf.cli.view;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import kafkarf.app.Adjusting;
import kafkarf.app.Changing;
import kafkarf.app.Operator;
import kafkarf.message.Words;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.records.Limits;
import org.jspecify.annotations.Nullable;

/** Shows what adjust or pause is about to do, and what came of it. */
public record SteeringView(Terminal terminal, boolean json, Advice advice) {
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
      @Nullable String clusterId,
      boolean running,
      @JsonUnwrapped LimitsJson limits,
      List<String> warnings) {}

  record EndJson(
      RunResult.Outcome result,
      @JsonUnwrapped Ending ending,
      String reason,
      boolean running,
      int moving,
      @JsonUnwrapped LimitsJson limits) {}

  /** Returns it as JSON. */
  PreviewJson preview(Operator.SteeringPreview preview, boolean dryRun) {
    Preflight run = preview.preflight();
    Limits before = preview.before();
    Limits after = run.options().limits();
    boolean pause = preview.steering().pause();
    List<String> warnings = ForecastView.warnings(run.forecast(), after.throttle());
    Table table = new Table("ll");
    table.rowIf(
        pause,
        "Pause",
        "start nothing more, let the copies in flight finish, put every setting back");
    change(table, "Throttle", throttle(before), throttle(after));
    change(table, "Partitions at once", before.maxPartitions(), after.maxPartitions());
    change(table, "Per broker", before.maxPerBroker(), after.maxPerBroker());
    change(table, "Fullest disk", before.maxDiskPercent() + "%", after.maxDiskPercent() + "%");
    List<String> lines =
        table.under(
            "%s %s on cluster %s, which %s is running"
                .formatted(
                    pause ? "Pause" : "Adjust",
                    advice.plan(),
                    run.seen().clusterId(),
                    preview.running() ? "a kafka-rf" : "nobody"));
    PreviewJson data =
        new PreviewJson(
            pause ? "pause" : "adjust",
            dryRun,
            run.seen().clusterId(),
            preview.running(),
            LimitsJson.of(after),
            warnings);
    if (json) {
      terminal.event("preview", data);
    }
    RunPreview.show(terminal, lines, warnings, json, dryRun);
    return data;
  }

  private static void change(Table table, String name, Object before, Object after) {
    table.rowIf(!before.equals(after), name, before + " -> " + after);
  }

  private static String throttle(Limits limits) {
    return limits.throttled() ? Words.bytes(limits.throttle()) + "/s" : "NOT THROTTLED";
  }

  /** Returns it as JSON. */
  public Object print(Adjusting.Outcome outcome, boolean pause, Ending ending) {
    boolean running = outcome.ownRun() == null;
    String inFlight = Words.count(outcome.inFlight(), "partition") + " in flight";
    String said;
    if (pause) {
      said =
          "Pausing: the runner starts nothing more. Once its "
              + inFlight
              + " have landed, it puts every setting back and exits.";
    } else if (!outcome.otherRates().isEmpty()) {
      said =
          "Not in force: the "
              + Words.some(outcome.otherRates())
              + " did not change. A rate that another reassignment uses is left as it is.";
    } else if (!outcome.achieved()) {
      said = "Not in force: the run has not recorded the new limits.";
    } else if (running || outcome.inFlight() > 0) {
      said =
          "Adjusted: the new limits are in force, with "
              + inFlight
              + "."
              + (running
                  ? ""
                  : " Nobody is running the plan, so nothing more starts, and the throttles stay.");
    } else {
      said = "Adjusted: nothing is running or in flight. The next run has the new limits.";
    }
    RunResult.Outcome result =
        outcome.achieved() ? RunResult.Outcome.COMPLETE : RunResult.Outcome.STOPPED;
    EndJson data =
        new EndJson(
            result, ending, said, running, outcome.inFlight(), LimitsJson.of(outcome.limits()));
    if (json) {
      terminal.event("end", data);
      return data;
    }
    terminal.result(terminal.wrap(said, ""));
    Changing.Outcome own = outcome.ownRun();
    terminal.result(
        new Table("ll")
            .row(
                own == null ? "Follow:" : "Resume:",
                own == null
                    ? advice.status().with("--watch")
                    : advice.run(own.options().direction().goal()))
            .lines());
    return data;
  }
}
