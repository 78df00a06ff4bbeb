package kafkarf.cli.view;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.ArrayList;
import java.util.List;
import kafkarf.cli.advice.ConnectionFlags;
import kafkarf.message.Words;
import kafkarf.model.PartitionId;
import kafkarf.plan.WrongLeader;
import kafkarf.rollout.state.StopReason;
import org.jspecify.annotations.Nullable;

/**
 * Shows the preview and the result of an apply that only has to elect leaders, because the replica
 * lists are right already.
 */
public record ElectionView(Terminal terminal, boolean json, ConnectionFlags connection) {
  record PreviewJson(String command, boolean dryRun, List<PartitionId> elections) {}

  record EndJson(@JsonUnwrapped RunReport.Ending ending, List<WrongLeader> wrongLeaders) {}

  /** Shows the elections that are due, asks if necessary, and returns whether to go ahead. */
  public boolean approve(List<WrongLeader> wrong, @Nullable String clusterId, Consent consent) {
    List<PartitionId> due = WrongLeader.electable(wrong);
    List<String> lines =
        List.of(
            "The replica lists are right on "
                + connection.cluster(clusterId)
                + ", but not every leader is.",
            "  Elect  the preferred leader of "
                + Words.count(due.size(), "partition")
                + ": "
                + Words.some(due));
    return consent.obtain(
        terminal,
        json,
        new RunPreview.Shown(
            new PreviewJson("elect", consent == Consent.WITHHELD, due), lines, List.of()),
        true,
        due.size() < wrong.size() ? StopReason.WRONG_LEADERS : null);
  }

  public void end(List<WrongLeader> wrong, @Nullable StopReason why, int exit) {
    if (json) {
      terminal.event("end", new EndJson(RunReport.Ending.of(why, exit, ""), wrong));
      return;
    }
    List<String> lines =
        new ArrayList<>(
            terminal.wrap(
                why == null
                    ? "Done: every partition is led as was asked."
                    : "Not finished: " + why + ".",
                ""));
    WrongLeader.lines(wrong).forEach(line -> lines.addAll(terminal.wrap("  " + line, "    ")));
    terminal.toStdout(lines);
  }
}
