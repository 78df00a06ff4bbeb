package kafkarf.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.DoubleFunction;
import java.util.function.ToLongFunction;
import kafkarf.message.Words;
import org.jspecify.annotations.Nullable;

/**
 * The progress of one run over time, on a plane of 1,000 by 100.
 *
 * @param planned where its forecast ends, or null
 * @param bytes with {@code partitions}, the points of a line
 */
record Timeline(
    String caption,
    String middle,
    String end,
    @Nullable Long planned,
    List<Long> stalls,
    String bytes,
    String partitions) {
  private static final int WIDTH = 1000;

  static Timeline of(String caption, Run run) {
    long planned = requireNonNullElse(run.plannedSeconds(), 0L);
    long half = Math.max(planned, run.seconds()) / 2 + 1;
    long span = 2 * half;
    DoubleFunction<Long> x = seconds -> Math.min(WIDTH, Math.round(WIDTH * seconds / span));
    return new Timeline(
        caption,
        Words.duration(half),
        Words.duration(span),
        planned == 0 ? null : x.apply((double) planned),
        run.stalledAt().stream().map(x::apply).distinct().toList(),
        line(run, x, Run.Sample::bytesDone, Run.Sample::bytesTotal),
        line(run, x, Run.Sample::done, Run.Sample::partitions));
  }

  /** One point for each step across, however long the run was. */
  private static String line(
      Run run,
      DoubleFunction<Long> x,
      ToLongFunction<Run.Sample> done,
      ToLongFunction<Run.Sample> total) {
    SortedMap<Long, String> points = new TreeMap<>();
    for (Run.Sample sample : run.progress()) {
      if (total.applyAsLong(sample) > 0) {
        double share = Math.min(1, (double) done.applyAsLong(sample) / total.applyAsLong(sample));
        points.put(x.apply(sample.seconds()), Words.decimal(100 - 100 * share));
      }
    }
    return points.entrySet().stream()
        .map(p -> p.getKey() + "," + p.getValue())
        .collect(joining(" "));
  }
}
