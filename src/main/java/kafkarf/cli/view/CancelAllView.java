package kafkarf.cli.view;

import static java.util.stream.Collectors.toSet;
import static kafkarf.message.Words.count;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import java.util.Set;
import kafkarf.app.ClusterStatus;
import kafkarf.app.RecordedRun;
import kafkarf.cli.advice.ConnectionFlags;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.Move;
import kafkarf.model.PartitionId;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.state.StopReason;
import org.jspecify.annotations.Nullable;

/** Shows what {@code cancel --all} is about to do, and its result. */
public record CancelAllView(
    Terminal terminal, boolean json, ConnectionFlags connection, Set<Guard> allowed) {
  record PreviewJson(
      String command,
      boolean dryRun,
      String bootstrapServer,
      @Nullable String clusterId,
      int cancels,
      List<String> runners) {}

  record EndJson(@JsonUnwrapped RunReport.Ending ending, ClusterView.StatusJson status) {}

  /**
   * Shows what would be stopped, cancelled and put back, asks if necessary, and returns whether to
   * go ahead.
   */
  public boolean approve(ClusterStatus status, Consent consent) {
    List<Violation> kept = status.keptFromCancel(allowed);
    Set<Object> staying = kept.stream().map(Violation::subject).collect(toSet());
    List<PartitionId> cancels =
        status.moves().moves().stream().map(Move::id).filter(id -> !staying.contains(id)).toList();
    List<String> runners =
        status.runs().stream()
            .map(ClusterStatus.UnfinishedRun::recorded)
            .filter(RecordedRun::running)
            .map(RecordedRun::path)
            .toList();
    TextTable table =
        new TextTable("ll")
            .rowIf(
                !runners.isEmpty(), "Stop", "the kafka-rf that is running " + Words.some(runners))
            .rowIf(
                !cancels.isEmpty(),
                "Cancel",
                count(cancels.size(), "reassignment")
                    + ", whoever started them: "
                    + Words.some(cancels))
            .rowIf(
                !status.borrowed().isEmpty(),
                "Put back",
                count(status.borrowed().size(), "borrowed setting"));
    String id = status.seen().clusterId();
    List<Notice> warnings = blocked(kept);
    var shown =
        new RunPreview.Shown(
            new PreviewJson(
                "cancel",
                consent == Consent.WITHHELD,
                connection.address(),
                id,
                cancels.size(),
                runners),
            table.under(
                "Cancel everything on "
                    + connection.cluster(id)
                    + (status.isAtRest() ? ": nothing to change" : "")),
            warnings);
    return consent.obtain(
        terminal,
        json,
        shown,
        !status.isAtRest(),
        kept.isEmpty()
            ? null
            : StopReason.Name.BLOCKED.because("some moves cannot be cancelled safely"));
  }

  private static List<Notice> blocked(List<Violation> kept) {
    return Violation.byGuard(kept).entrySet().stream()
        .map(
            each ->
                Problem.BLOCKED.notice(
                    Violation.blocked(each.getKey(), each.getValue()),
                    each.getKey().liftable() ? "To cancel anyway: " + each.getKey().flag() : null))
        .toList();
  }

  public void print(ClusterStatus status, @Nullable StopReason why, int exit) {
    ClusterView view =
        new ClusterView(terminal, json, connection, new Metrics(terminal, null, "cancel"));
    terminal.warn(blocked(status.keptFromCancel(allowed)));
    if (json) {
      terminal.event("end", new EndJson(RunReport.Ending.of(why, exit, ""), view.json(status)));
    } else {
      terminal.toStdout(
          why == null
              ? "Cancelled every reassignment. Another tool may submit its moves again."
              : "Not finished: " + why + ".");
      terminal.toStdout(view.lines(status));
    }
  }
}
