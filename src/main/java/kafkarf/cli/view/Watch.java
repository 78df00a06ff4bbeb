package kafkarf.cli.view;

import java.util.ArrayList;
import java.util.List;
import kafkarf.app.Watcher;
import kafkarf.message.Notice;
import kafkarf.rollout.status.Progress;

/**
 * What --watch prints meanwhile: a live block on a terminal, timestamped lines in a pipe, or JSON
 * events.
 */
abstract class Watch<T> implements Watcher<T> {
  final Terminal terminal;
  final boolean json;
  final Metrics metrics;
  final LiveBlock block;

  Watch(Terminal terminal, boolean json, Metrics metrics) {
    this.terminal = terminal;
    this.json = json;
    this.metrics = metrics;
    block = new LiveBlock(terminal);
  }

  /** {@code state} stands in for a pace that is unknown. */
  final void show(Object data, Progress progress, String state, boolean unattended) {
    List<String> stalls =
        progress.stalls().stream().map(stall -> stall.reason().text()).distinct().sorted().toList();
    if (json) {
      terminal.event("status", data);
    } else if (terminal.columns() > 0) {
      List<String> lines = new ArrayList<>(ProgressView.block(terminal, progress));
      stalls.stream().limit(3).forEach(why -> lines.add("Stalled: " + why));
      lines.addAll(
          unattended ? List.of("No kafka-rf is known to be running this plan.") : List.of());
      block.draw(lines);
    } else {
      String pace = ProgressView.pace(progress);
      List<String> parts =
          new ArrayList<>(List.of(ProgressView.line(progress), pace.isEmpty() ? state : pace));
      parts.addAll(stalls);
      parts.addAll(unattended ? List.of("no kafka-rf is known to be running it") : List.of());
      terminal.toStdout(Terminal.timestamp() + " " + String.join("; ", parts));
    }
  }

  @Override
  public final void warn(Notice warning) {
    block.clear();
    terminal.warn(warning);
  }

  /** Whether the pipe that it prints to has been closed. */
  @Override
  public final boolean hasGone() {
    return terminal.out().checkError();
  }
}
