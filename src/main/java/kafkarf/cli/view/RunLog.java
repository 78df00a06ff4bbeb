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
 * What a run writes for when nobody is watching: its journal, from the moment that it goes ahead,
 * and its metrics.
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
   * Past a limit, the events that come for every partition and every throttle are left out. What is
   * recorded as borrowed is always recorded as returned.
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
   * A setting that is no throttle shows in the metrics at once, because the process may be killed
   * before their next turn.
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
      // A short run needs more samples than that for its chart.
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
    (progress == null ? metrics.asBefore() : metrics.ofPlan(false, progress, borrowed)).write(exit);
  }
}
