package kafkarf.cli;

import static kafkarf.model.Words.some;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import kafkarf.format.Json;
import kafkarf.model.Words;
import kafkarf.rollout.Ending;
import kafkarf.rollout.Event;
import kafkarf.rollout.Progress;
import kafkarf.run.Clock;
import kafkarf.run.Runner;
import org.jspecify.annotations.Nullable;

/**
 * Follows a run: live on a terminal, in timestamped lines in a pipe, or as one JSON event to a
 * line.
 */
final class RunView implements Runner.Watcher {
  private static final long LIVE_EVERY = 200;
  private static final long LINE_EVERY = 5_000;

  private final Terminal terminal;
  private final boolean json;
  private final boolean live;
  private final Advice advice;
  private final String resume;
  private final Supplier<@Nullable String> stop;
  private final LiveBlock block;
  private final Set<String> advised = new HashSet<>();
  private long dueAt = Clock.SYSTEM.now();

  RunView(RunReport report, Supplier<@Nullable String> stop) {
    terminal = report.terminal();
    json = report.json();
    advice = report.advice();
    resume = advice.command(Words.name(report.orders().goal()));
    this.stop = stop;
    live = !json && terminal.columns() > 0;
    block = new LiveBlock(terminal);
  }

  /** Runs something, and takes the live display away however it ends. */
  Ending follow(Supplier<Ending> run) {
    try {
      return run.get();
    } finally {
      block.clear();
    }
  }

  @Override
  public void event(Event event) {
    if (json) {
      terminal.event(
          Json.object(
              "event", event.kind(), "partitions", event.partitions(), "message", event.message()));
    } else if (!live
        || (event.kind() != Event.Kind.STARTED && event.kind() != Event.Kind.FINISHED)) {
      String subject =
          event.partitions().isEmpty()
              ? ""
              : Words.name(event.kind())
                  + " "
                  + some(event.partitions())
                  + (event.message().isEmpty() ? "" : ": ");
      say(subject + event.message());
    }
  }

  private void say(String message) {
    block.clear();
    terminal.note(Terminal.timestamp() + " " + message);
    dueAt = live ? Clock.SYSTEM.now() : dueAt;
  }

  @Override
  public void progress(Supplier<Progress> measure) {
    if (Clock.SYSTEM.now() < dueAt) {
      return;
    }
    Progress progress = measure.get();
    if (json) {
      Map<String, @Nullable Object> event = Json.object("event", "progress");
      event.putAll(ProgressView.json(progress));
      terminal.event(event);
    } else {
      progress.stalls().stream()
          .filter(stall -> advised.add(stall.reason()))
          .forEach(stall -> say("because " + stall.reason() + ": " + advice.cure(stall, resume)));
      String pace = ProgressView.pace(progress);
      if (live) {
        block.draw(ProgressView.block(terminal, progress));
      } else {
        say(ProgressView.line(progress) + (pace.isEmpty() ? "" : "; " + pace));
      }
    }
    dueAt = Clock.SYSTEM.now() + (live ? LIVE_EVERY : LINE_EVERY);
  }

  @Override
  public @Nullable String stopRequest() {
    return stop.get();
  }
}
