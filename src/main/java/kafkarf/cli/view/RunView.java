package kafkarf.cli.view;

import static kafkarf.message.Words.some;

import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import kafkarf.app.Operator;
import kafkarf.app.Preview;
import kafkarf.cli.advice.Advice;
import kafkarf.message.Notice;
import kafkarf.message.Words;
import kafkarf.model.SettingKey;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.state.WaitReason;
import kafkarf.rollout.status.Progress;
import kafkarf.run.Clock;

/**
 * Shows a run's preview, asks for approval, and then shows the run's progress: live on a terminal,
 * as timestamped lines in a pipe, or as one JSON event to a line.
 */
public final class RunView implements Operator, AutoCloseable {
  private static final long LIVE_EVERY = 200;
  private static final long LINE_EVERY = 5_000;

  private final Terminal terminal;
  private final boolean json;
  private final Advice advice;
  private final Consent consent;
  private final boolean live;
  private final LiveBlock block;
  private final RunLog log;
  private final Set<WaitReason> advised = new HashSet<>();
  private long dueAt = Clock.SYSTEM.now();

  public RunView(Terminal terminal, boolean json, Advice advice, Consent consent, RunLog log) {
    this.log = log;
    this.terminal = terminal;
    this.json = json;
    this.advice = advice;
    this.consent = consent;
    live = !json && terminal.columns() > 0;
    block = new LiveBlock(terminal);
  }

  private RunPreview.Shown shown(Preview preview) {
    boolean dryRun = consent == Consent.WITHHELD;
    if (preview.detail() instanceof Preview.Steer steer) {
      return SteeringView.preview(advice, preview, steer, dryRun);
    }
    return preview.detail() instanceof Preview.Cleanup cleanup
        ? CleanupView.preview(advice, preview, cleanup, dryRun)
        : new RunPreview(terminal, advice, preview).shown(dryRun);
  }

  @Override
  public void begin(Preview preview) {
    RunPreview.Shown shown = shown(preview);
    log.started(Terminal.withWarnings(shown.json(), shown.warnings()));
  }

  @Override
  public boolean approve(Preview preview) {
    return consent.obtain(
        terminal, json, shown(preview), preview.needsConsent(), preview.foreseen());
  }

  @Override
  public void warn(Notice warning) {
    block.clear();
    terminal.warn(warning);
    log.event(Event.of(Event.Kind.NOTICE, warning.text()));
  }

  @Override
  public void tell(String message) {
    block.clear();
    terminal.toStderr(message);
    log.event(Event.of(Event.Kind.NOTICE, message));
  }

  @Override
  public void event(Event event) {
    String message = Objects.toString(event.message(), "");
    log.event(event);
    if (json) {
      terminal.event(event.kind().id(), EventJson.of(event));
    } else if (event.kind() == Event.Kind.BORROWED || event.kind() == Event.Kind.RETURNED) {
      // These are not printed: there are several for each broker and topic, too many to read.
      return;
    } else if (event.partitions().isEmpty()) {
      say(message);
    } else if (!live
        || (event.kind() != Event.Kind.STARTED && event.kind() != Event.Kind.FINISHED)) {
      say(
          Words.name(event.kind())
              + " "
              + some(event.partitions())
              + (message.isEmpty() ? "" : ": " + message));
    }
  }

  private void say(String message) {
    block.clear();
    terminal.toStderr(Terminal.timestamp() + " " + message);
    if (live) {
      dueAt = Clock.SYSTEM.now();
    }
  }

  @Override
  public void progress(Supplier<Progress> measure, Set<SettingKey> borrowed) {
    log.progress(measure, borrowed);
    // One step of a larger change has no progress that means anything to the operator.
    if (Clock.SYSTEM.now() < dueAt || consent == Consent.GIVEN_EARLIER) {
      return;
    }
    Progress progress = measure.get();
    if (json) {
      terminal.event("progress", new ProgressView.AsJson(progress));
    } else if (progress.partitions() > 0) {
      for (Stall stall : progress.stalls()) {
        if (advised.add(stall.reason())) {
          String cure = advice.cure(stall, advice.run(advice.goal()), true);
          say("because " + stall.reason() + ": " + cure);
        }
      }
      String pace = ProgressView.pace(progress);
      if (live) {
        block.draw(ProgressView.block(terminal, progress));
      } else {
        say(ProgressView.line(progress) + (pace.isEmpty() ? "" : "; " + pace));
      }
    }
    dueAt = Clock.SYSTEM.now() + (live ? LIVE_EVERY : LINE_EVERY);
  }

  /** Takes the live display away. */
  @Override
  public void close() {
    block.clear();
  }
}
