package kafkarf.cli.view;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.IntSupplier;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kafkarf.app.ClusterStatus;
import kafkarf.audit.Finding;
import kafkarf.message.InputException;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.rollout.status.Hold;
import kafkarf.rollout.status.Progress;
import kafkarf.store.MetricsFile;
import kafkarf.store.RunPlaces;
import org.jspecify.annotations.Nullable;

/**
 * Gathers gauges, and writes them in Prometheus's text format. Every series names its command and
 * its plan or cluster, so that the files of several commands can share a collector.
 */
public final class Metrics {
  private static final Pattern OWED =
      Pattern.compile(
          "(?m)^kafka_rf_(min_isr_held|borrowed_settings|leftover_settings)\\{.*?(?:,topic=\"([\\w.-]+)\")?}"
              + " (\\d{1,9})$");

  private final Terminal terminal;
  private final String command;
  private @Nullable MetricsFile file;
  private String subject = "";

  /** The sample lines gathered for each gauge, keyed by the gauge's HELP and TYPE lines. */
  private final Map<String, List<String>> gauges = new LinkedHashMap<>();

  private boolean warned;

  public Metrics(Terminal terminal, @Nullable MetricsFile file, String command) {
    this.terminal = terminal;
    this.file = file;
    this.command = command;
  }

  public Metrics withoutFile() {
    file = null;
    return this;
  }

  public Metrics aboutPlan(String path) {
    subject = "," + label("plan", path);
    return this;
  }

  /**
   * Labels the gauges that follow with a cluster: its id or, until that is known, its address or
   * file. Null changes nothing.
   */
  public Metrics aboutCluster(@Nullable String name) {
    subject = name == null ? subject : "," + label("cluster", name);
    return this;
  }

  /**
   * Checks that the metrics file can be used, and throws if not. With {@code regardless}, it warns
   * instead, and goes on without the file.
   */
  public Metrics checked(boolean regardless) {
    try {
      if (file != null) {
        file.check();
      }
      return this;
    } catch (InputException e) {
      if (!regardless) {
        throw e;
      }
      terminal.warn(List.of(RunPlaces.passedOver(e.problem())));
      return withoutFile();
    }
  }

  public static List<String> heldTopics(Set<SettingKey> borrowed) {
    return borrowed.stream()
        .filter(key -> key.setting() == Setting.MIN_ISR)
        .map(SettingKey::owner)
        .sorted()
        .toList();
  }

  public Metrics ofPlan(boolean running, Progress progress, Set<SettingKey> borrowed) {
    running(running);
    String byState = "The plan's partitions, by state.";
    gauge("partitions", byState, progress.done(), "state", "done");
    gauge("partitions", byState, progress.moving(), "state", "moving");
    gauge("partitions", byState, progress.waiting(), "state", "waiting");
    gauge("partitions", byState, progress.skipped(), "state", "skipped");
    gauge(
        "stalled_partitions",
        "Partitions that a fault of the cluster, or the writes, keep from being done.",
        progress.stalls().size());
    gauge("copied_bytes", "What has been copied.", progress.bytesDone());
    gauge("planned_bytes", "What there is to copy in all.", progress.bytesTotal());
    if (running) {
      remaining(progress);
    }
    borrowed(borrowed.size());
    return held(heldTopics(borrowed));
  }

  private void remaining(Progress progress) {
    if (progress.secondsLeft() != null) {
      gauge("remaining_seconds", "The estimated time left.", progress.secondsLeft());
    }
  }

  Metrics ofCluster(ClusterStatus status) {
    aboutCluster(status.seen().clusterId());
    if (!status.hasRunner()) {
      remaining(status.progress());
    }
    gauge(
        "unfinished_runs", "Runs that are going on, or have stopped short.", status.runs().size());
    gauge(
        "other_throttles",
        "Throttle rates and lists that no run has borrowed.",
        status.settings().size() - status.borrowed().size());
    return ofPlan(status.hasRunner(), status.progress(), status.borrowed());
  }

  private void running(boolean running) {
    gauge("running", "1 if a kafka-rf is running the plan.", running ? 1 : 0);
  }

  private void borrowed(int settings) {
    gauge("borrowed_settings", "Settings that are still to be put back.", settings);
  }

  private Metrics held(List<String> topics) {
    topics.forEach(
        topic ->
            gauge(
                "min_isr_held",
                "1 for a topic whose min.insync.replicas a run has lowered.",
                1,
                "topic",
                topic));
    return this;
  }

  public Metrics leftovers(int settings) {
    gauge(
        "leftover_settings",
        "Settings that are not as the plan found them, and that no record accounts for.",
        settings);
    return this;
  }

  public Metrics ofAudit(List<Finding> findings, List<Hold> holds) {
    Map<List<String>, Integer> subjects = new LinkedHashMap<>();
    findings.forEach(
        f ->
            subjects.merge(
                List.of(f.name(), Words.name(f.severity())), f.subjects().size(), Integer::sum));
    subjects.forEach(
        (key, count) ->
            gauge(
                "finding_subjects",
                "The topics, partitions or brokers that have a finding.",
                count,
                "finding",
                key.get(0),
                "severity",
                key.get(1)));
    return held(holds.stream().map(Hold::topic).toList());
  }

  /** Adds one sample of a gauge. {@code labels} are names and values in turn. */
  private void gauge(String name, String help, long value, String... labels) {
    StringJoiner series = new StringJoiner(",", "kafka_rf_" + name + "{", "} " + value + "\n");
    series.add(label("command", command) + subject);
    for (int i = 0; i < labels.length; i += 2) {
      series.add(label(labels[i], labels[i + 1]));
    }
    String head = "# HELP kafka_rf_%1$s %2$s\n# TYPE kafka_rf_%1$s gauge\n".formatted(name, help);
    gauges.computeIfAbsent(head, h -> new ArrayList<>()).add(series.toString());
  }

  private static String label(String name, String value) {
    return name
        + "=\""
        + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n")
        + "\"";
  }

  /**
   * Carries over, from the existing file, the gauges of borrowed, leftover and lowered min ISR
   * settings. A command that fails before it has read the cluster has put nothing back, and must
   * not clear the alerts on them.
   */
  public Metrics asBefore() {
    for (Matcher line = OWED.matcher(file == null ? "" : file.read()); line.find(); ) {
      switch (line.group(1)) {
        case "min_isr_held" -> held(List.of(requireNonNullElse(line.group(2), "")));
        case "leftover_settings" -> leftovers(Integer.parseInt(line.group(3)));
        default -> {
          borrowed(Integer.parseInt(line.group(3)));
          running(false);
        }
      }
    }
    return this;
  }

  /**
   * Writes the metrics file with the gauges gathered since the last write. {@code exit} is the
   * command's exit code, or null while the command is still running.
   */
  public void write(@Nullable Integer exit) {
    gauge(
        "updated_timestamp_seconds", "When this file was written.", Instant.now().getEpochSecond());
    if (exit != null) {
      gauge("exit_code", "How the command ended; absent while it goes on.", exit);
    }
    StringBuilder text = new StringBuilder();
    gauges.forEach((head, samples) -> text.append(head).append(String.join("", samples)));
    gauges.clear();
    try {
      if (file != null) {
        file.write(text.toString());
      }
    } catch (InputException e) {
      if (!warned) {
        terminal.warn(Problem.FILE_UNUSABLE.notice(e.problem()));
      }
      warned = true;
    }
  }

  /**
   * Runs a read-only command, writes the metrics file whether the command returns or throws, and
   * returns the exit code. After an exception, the file gets the gauges of {@link #asBefore} in
   * place of those gathered.
   */
  public int around(IntSupplier work, ToIntFunction<Exception> exitOf) {
    try {
      int exit = work.getAsInt();
      write(exit);
      return exit;
    } catch (RuntimeException e) {
      gauges.clear();
      asBefore().write(exitOf.applyAsInt(e));
      throw e;
    }
  }
}
