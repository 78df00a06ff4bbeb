package kafkarf.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.DoubleFunction;
import java.util.function.ToLongFunction;
import kafkarf.message.Words;
import org.jspecify.annotations.Nullable;

/**
 * A chart of the progress of a change or a rollback over time, in SVG coordinates 1,000 wide and
 * 100 high.
 *
 * @param middle the label at the middle of the time axis
 * @param end the label at the end of the time axis
 * @param planned the x at which the first run was forecast to end, or null
 * @param gaps the periods between runs
 * @param stalls the x of each stall
 * @param bytes the points of the line for bytes copied
 * @param partitions the points of the line for partitions done
 */
record Timeline(
    String caption,
    String middle,
    String end,
    @Nullable Long planned,
    List<Gap> gaps,
    List<Long> stalls,
    String bytes,
    String partitions) {
  private static final int WIDTH = 1000;

  record Gap(long x, long width) {}

  static Timeline of(String caption, Attempt attempt) {
    long planned = requireNonNullElse(attempt.runs().get(0).plannedSeconds(), 0L);
    long half = Math.max(planned, attempt.seconds()) / 2 + 1;
    long span = 2 * half;
    DoubleFunction<Long> x = seconds -> Math.min(WIDTH, Math.round(WIDTH * seconds / span));
    List<Gap> gaps = new ArrayList<>();
    List<Long> stalls = new ArrayList<>();
    long reached = 0;
    for (JournalledRun run : attempt.runs()) {
      double start = (double) attempt.startOf(run);
      if (x.apply(start) > reached) {
        gaps.add(new Gap(reached, x.apply(start) - reached));
      }
      reached = x.apply(start + run.seconds());
      run.stalledAt().forEach(seconds -> stalls.add(x.apply(start + seconds)));
    }
    return new Timeline(
        caption,
        Words.duration(half),
        Words.duration(span),
        planned == 0 ? null : x.apply((double) planned),
        gaps,
        stalls.stream().distinct().toList(),
        line(attempt, x, JournalledRun.Sample::bytesDone, JournalledRun.Sample::bytesTotal),
        line(attempt, x, JournalledRun.Sample::done, JournalledRun.Sample::partitions));
  }

  /**
   * Returns the points of one progress line, as an SVG polyline takes them. There is at most one
   * point for each x, however long the attempt took. A resumed run may count only the remaining
   * work as its total, so the height is computed from the work that is left.
   */
  private static String line(
      Attempt attempt,
      DoubleFunction<Long> x,
      ToLongFunction<JournalledRun.Sample> done,
      ToLongFunction<JournalledRun.Sample> total) {
    long whole =
        attempt.runs().stream()
            .flatMap(run -> run.progress().stream())
            .mapToLong(total)
            .max()
            .orElse(0);
    if (whole == 0) {
      return "";
    }
    SortedMap<Long, String> points = new TreeMap<>();
    for (JournalledRun run : attempt.runs()) {
      for (JournalledRun.Sample sample : run.progress()) {
        long left = Math.max(0, total.applyAsLong(sample) - done.applyAsLong(sample));
        points.put(
            x.apply(attempt.startOf(run) + sample.seconds()), Words.decimal(100.0 * left / whole));
      }
    }
    return points.entrySet().stream()
        .map(p -> p.getKey() + "," + p.getValue())
        .collect(joining(" "));
  }
}
