package kafkarf.cli.view;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import kafkarf.format.OwnFiles;
import kafkarf.format.stored.JournalLineV1;
import kafkarf.message.ExplainedException;
import kafkarf.message.Words;
import kafkarf.model.SettingKey;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.status.Progress;
import kafkarf.run.Clock;
import kafkarf.store.Journal;
import org.jspecify.annotations.Nullable;

/**
 * What a run writes for when nobody is watching: its journal, from the moment that it goes ahead,
 * and its metrics.
 */
public final class RunLog {
  private static final long SAMPLE_EVERY = 30_000;
  private static final int EARLY_SAMPLES = 24;
  private static final long METRICS_EVERY = 5_000;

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
  private @Nullable Journal journal;
  private String command = "";
  private List<String> arguments = List.of();
  private boolean started;
  private @Nullable Progress progress;
  private Set<SettingKey> borrowed = Set.of();
  private int samples;
  private long sampleDue;
  private long metricsDue;

  public RunLog(Metrics metrics) {
    this.metrics = metrics;
  }

  public void keep(Journal kept, String name, List<String> words) {
    journal = kept;
    command = name;
    arguments = words;
  }

  void check() {
    requireNonNull(journal).check();
  }

  void started(Object preview) {
    started = true;
    append(
        "start",
        new StartJson(
            OwnFiles.JOURNAL_FORMAT,
            JournalLineV1.VERSION,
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

  private void append(String event, Object fields) {
    if (started) {
      requireNonNull(journal).append(event, fields);
    }
  }

  void event(Event event) {
    append(Words.name(event.kind()), EventJson.of(event));
  }

  /**
   * A setting that is no throttle shows in the metrics at once, because the process may be killed
   * before their next turn.
   */
  void borrowing(Set<SettingKey> settings) {
    metricsDue = apartFromThrottles(settings).equals(apartFromThrottles(borrowed)) ? metricsDue : 0;
    borrowed = settings;
  }

  private static Set<SettingKey> apartFromThrottles(Set<SettingKey> settings) {
    return settings.stream()
        .filter(key -> !key.setting().isRate() && !key.setting().isList())
        .collect(toSet());
  }

  void progress(Supplier<Progress> measure) {
    long now = Clock.SYSTEM.now();
    if (now < metricsDue) {
      return;
    }
    progress = measure.get();
    metrics.ofPlan(true, progress, borrowed).write(null);
    metricsDue = now + METRICS_EVERY;
    if (now >= sampleDue) {
      append("progress", new ProgressView.AsJson(progress));
      // A short run needs more samples than that for its chart.
      sampleDue = now + (++samples < EARLY_SAMPLES ? METRICS_EVERY : SAMPLE_EVERY);
    }
  }

  public void ended(RunReport report) {
    RunResult result = report.outcome().result();
    ended(report.json());
    metrics
        .ofPlan(false, result.progress(), result.borrowed().keySet())
        .leftovers(
            report.outcome().leftovers().blocking(report.outcome().options().allowed()).size())
        .write(report.ending().exitCode());
  }

  public void ended(Object end) {
    append("end", end);
  }

  public void failed(RuntimeException failure, int exit) {
    ended(
        new FailureJson(
            RunResult.Outcome.FAILED,
            exit,
            failure instanceof ExplainedException explained
                ? explained.problem()
                : failure.getClass().getSimpleName()));
    (progress == null ? metrics.asBefore() : metrics.ofPlan(false, progress, borrowed)).write(exit);
  }
}
