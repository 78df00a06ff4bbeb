package kafkarf.cli.view;

import java.util.ArrayList;
import java.util.List;
import kafkarf.app.Watcher;
import kafkarf.message.Notice;
import kafkarf.rollout.status.Progress;

/**
 * Prints the updates of {@code status --watch}: as a live block on a terminal, as timestamped lines
 * in a pipe, or as JSON events.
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

  /**
   * Prints one update. In a pipe, {@code state} is printed where there are no bytes copied or time
   * left to show.
   */
  final void show(Object data, Progress progress, String state, boolean unattended) {
    List<String> stalls =
        progress.stalls().stream().map(stall -> stall.reason().text()).distinct().sorted().toList();
    if (json) {
      terminal.event("status", data);
    } else if (terminal.columns() > 0) {
      List<String> lines = new ArrayList<>(ProgressView.block(terminal, progress));
      stalls.stream().limit(3).forEach(why -> lines.add("Stalled: " + why));
      if (unattended) {
        lines.add("No kafka-rf is known to be running this plan.");
      }
      block.draw(lines);
    } else {
      String pace = ProgressView.pace(progress);
      List<String> parts =
          new ArrayList<>(List.of(ProgressView.line(progress), pace.isEmpty() ? state : pace));
      parts.addAll(stalls);
      if (unattended) {
        parts.add("no kafka-rf is known to be running it");
      }
      terminal.toStdout(Terminal.timestamp() + " " + String.join("; ", parts));
    }
  }

  @Override
  public final void warn(Notice warning) {
    block.clear();
    terminal.warn(warning);
  }

  /** Whether stdout has been closed, as when the reader of a pipe has exited. */
  @Override
  public final boolean hasGone() {
    return terminal.out().checkError();
  }
}
