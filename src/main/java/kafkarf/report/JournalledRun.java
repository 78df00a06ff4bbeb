package kafkarf.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import kafkarf.format.stored.Invocation;
import kafkarf.format.stored.JournalLine;
import org.jspecify.annotations.Nullable;

/**
 * A summary of one command in a plan's journal: who ran it, how it progressed and how it ended. Dry
 * runs and refused commands are not journalled.
 *
 * @param seconds the time from its start to its last line
 * @param plannedSeconds the duration that its preview forecast, at its own throttle and under the
 *     producers' writes at that time
 * @param exitCode null if it was killed, or is still running
 */
record JournalledRun(
    String started,
    long seconds,
    String user,
    String host,
    String command,
    List<String> arguments,
    @Nullable String clusterId,
    @Nullable Long plannedSeconds,
    @Nullable Integer exitCode,
    @Nullable String cause,
    String reason,
    List<Sample> progress,
    @JsonIgnore List<Double> stalledAt) {

  /** The progress of a run at one moment, {@code seconds} after it started. */
  record Sample(double seconds, int done, int partitions, long bytesDone, long bytesTotal) {}

  /**
   * Summarizes a command from its journal lines, the first of which must be its "start" event.
   * {@code last} is the last line that the command wrote.
   */
  static JournalledRun of(List<JournalLine> lines, JournalLine last) {
    JournalLine start = lines.get(0);
    JournalLine preview =
        lines.stream().filter(line -> line.event().equals("preview")).findFirst().orElse(start);
    ToDoubleFunction<JournalLine> seconds =
        line -> Math.max(0, Duration.between(start.at(), line.at()).toMillis()) / 1000.0;
    return new JournalledRun(
        start.time(),
        Math.round(seconds.applyAsDouble(last)),
        requireNonNullElse(start.user(), "?"),
        requireNonNullElse(start.host(), "?"),
        requireNonNullElse(start.command(), "?"),
        requireNonNullElse(start.arguments(), List.of()),
        preview.clusterId(),
        preview.forecast() == null ? null : preview.forecast().seconds(),
        last.exitCode(),
        last.exitCode() == null ? null : last.cause(),
        requireNonNullElse(last.reason(), ""),
        lines.stream()
            .filter(line -> line.done() != null)
            .map(
                line ->
                    new Sample(
                        seconds.applyAsDouble(line),
                        requireNonNull(line.done()),
                        line.done() + line.moving() + line.waiting() + line.skipped(),
                        line.bytesDone(),
                        line.bytesTotal()))
            .toList(),
        lines.stream().filter(History::isStall).map(seconds::applyAsDouble).toList());
  }

  Invocation invocation() {
    return Invocation.of(command, arguments);
  }

  Instant ended() {
    return Instant.parse(started).plusSeconds(seconds);
  }

  /**
   * Whether this command completed its job, by exiting 0. Among the steps of stock-tools.sh, only
   * the final verify step counts.
   */
  boolean finishes() {
    Invocation.StockStep step = invocation().stockStep();
    return succeeded() && (step == null || step == Invocation.StockStep.PLAN_DONE);
  }

  boolean succeeded() {
    return Objects.equals(exitCode, 0);
  }
}
