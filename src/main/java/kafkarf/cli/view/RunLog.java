package kafkarf.cli.view;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.net.InetAddress;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import kafkarf.format.OwnFiles;
import kafkarf.format.stored.JournalLine;
import kafkarf.message.ExplainedException;
import kafkarf.model.SettingKey;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.status.Progress;
import kafkarf.run.Clock;
import kafkarf.store.Journal;
import org.jspecify.annotations.Nullable;

/**
 * Writes a run's journal and its metrics file, for when nobody is watching. The journal starts once
 * the run has been approved.
 */
public final class RunLog {
  private static final long SAMPLE_EVERY = 30_000;
  private static final int EARLY_SAMPLES = 24;
  private static final long METRICS_EVERY = 5_000;
  private static final long MOST_ROUTINE_BYTES = 3_000_000;

  record StartJson(
      String format,
      int version,
      String user,
      @Nullable String host,
      String directory,
      String command,
      List<String> arguments) {}

  record FailureJson(RunResult.Outcome result, int exitCode, String reason) {}

  private final Metrics metrics;
  private final Clock clock;
  private @Nullable Journal journal;
  private String command = "";
  private List<String> arguments = List.of();
  private boolean started;
  private @Nullable Progress progress;
  private Set<SettingKey> borrowed = Set.of();
  private final Set<SettingKey> listed = new HashSet<>();
  private long routineBytes;
  private int samples;
  private long sampleDue;
  private long metricsDue;

  public RunLog(Metrics metrics, Clock clock) {
    this.clock = clock;
    this.metrics = metrics;
  }

  public Metrics metrics() {
    return metrics;
  }

  public void keep(Journal kept, String name, List<String> words) {
    started = false;
    journal = kept;
    command = name;
    arguments = words;
  }

  void started(Object preview) {
    started = true;
    append(
        "start",
        new StartJson(
            OwnFiles.JOURNAL_FORMAT,
            JournalLine.VERSION,
            System.getProperty("user.name"),
            host(),
            System.getProperty("user.dir"),
            command,
            arguments));
    append("preview", preview);
  }

  private static @Nullable String host() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (IOException e) {
      return null;
    }
  }

  private int append(String event, Object fields) {
    return started ? requireNonNull(journal).append(event, fields) : 0;
  }

  /**
   * Writes an event to the journal. Once the routine events, about single moves and
   * throttled-replicas lists, have reached a size limit, further ones are left out. A list that the
   * journal shows as borrowed is still shown as put back.
   */
  void event(Event event) {
    SettingKey key = event.about() == null ? null : event.about().key();
    boolean routine =
        event.kind() == Event.Kind.STARTED
            || event.kind() == Event.Kind.FINISHED
            || event.kind() == Event.Kind.CANCELLED
            || (key != null && key.setting().isList());
    boolean full = routineBytes > MOST_ROUTINE_BYTES;
    if (!routine || !full || (event.kind() == Event.Kind.RETURNED && listed.contains(key))) {
      int length = append(event.kind().id(), EventJson.of(event));
      routineBytes += routine ? length : 0;
      if (key != null && routine && !listed.remove(key) && event.kind() == Event.Kind.BORROWED) {
        listed.add(key);
      }
    }
    if (!full && routineBytes > MOST_ROUTINE_BYTES) {
      event(
          Event.of(
              Event.Kind.NOTICE,
              "from here on, the journal leaves out single moves and throttled-replicas lists"));
    }
  }

  private static Set<SettingKey> apartFromThrottles(Set<SettingKey> settings) {
    return settings.stream()
        .filter(key -> !key.setting().isRate() && !key.setting().isList())
        .collect(toSet());
  }

  /**
   * Updates the metrics, and adds a progress sample to the journal, when each is due. Borrowing or
   * putting back a setting other than a throttle updates the metrics at once, because the process
   * may be killed before the next update.
   */
  void progress(Supplier<Progress> measure, Set<SettingKey> settings) {
    long now = clock.now();
    boolean same = apartFromThrottles(settings).equals(apartFromThrottles(borrowed));
    borrowed = settings;
    if (same && now < metricsDue) {
      return;
    }
    progress = measure.get();
    metrics.ofPlan(true, progress, borrowed).write(null);
    metricsDue = now + METRICS_EVERY;
    if (now >= sampleDue) {
      append("progress", new ProgressView.AsJson(progress));
      // The first samples come faster, so that a short run has enough for the report's chart.
      sampleDue = now + (++samples < EARLY_SAMPLES ? METRICS_EVERY : SAMPLE_EVERY);
    }
  }

  public void ended(RunReport report) {
    append("end", report.json());
    RunResult run = report.run();
    if (run != null) {
      metrics
          .ofPlan(false, run.progress(), run.borrowed().keySet())
          .leftovers(run.leftovers().unaccepted(run.options().allowed()).size())
          .write(report.exitCode());
    }
  }

  public void failed(RuntimeException failure, int exit) {
    append(
        "end",
        new FailureJson(
            RunResult.Outcome.FAILED,
            exit,
            failure instanceof ExplainedException explained
                ? explained.problem()
                : failure.getClass().getSimpleName()));
    if (progress == null) {
      metrics.asBefore().write(exit);
    } else {
      metrics.ofPlan(false, progress, borrowed).write(exit);
    }
  }
}
