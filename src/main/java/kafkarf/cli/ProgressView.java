package kafkarf.cli;

import static kafkarf.model.Words.bytes;
import static kafkarf.model.Words.count;
import static kafkarf.model.Words.duration;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import kafkarf.format.Json;
import kafkarf.model.Words;
import kafkarf.rollout.Progress;
import org.jspecify.annotations.Nullable;

/** Shows progress: as a live block on a terminal, as one line, or as JSON. */
final class ProgressView {
  private static final int BAR = 30;

  private ProgressView() {}

  static String line(Progress progress) {
    return Words.number(progress.done())
        + " of "
        + count(progress.partitions(), "partition")
        + " done, "
        + Words.number(progress.moving())
        + " moving, "
        + Words.number(progress.waiting())
        + " waiting"
        + (progress.partWay() > 0
            ? " (" + Words.number(progress.partWay()) + " part of the way)"
            : "")
        + (progress.skipped() > 0 ? ", " + Words.number(progress.skipped()) + " skipped" : "");
  }

  static String pace(Progress progress) {
    return (progress.bytesTotal() > 0
            ? bytes(progress.bytesDone())
                + " of "
                + bytes(progress.bytesTotal())
                + (progress.rate() > 0 ? " at " + bytes(progress.rate()) + "/s" : "")
            : "")
        + (progress.secondsLeft() > 0
            ? (progress.bytesTotal() > 0 ? ", " : "")
                + "about "
                + duration(progress.secondsLeft())
                + " left"
            : "");
  }

  /** The bar goes by bytes, or by partitions where there are no bytes left to copy. */
  static List<String> block(Terminal terminal, Progress progress) {
    double share =
        progress.bytesDone() < progress.bytesTotal()
            ? (double) progress.bytesDone() / progress.bytesTotal()
            : (double) progress.done() / Math.max(1, progress.partitions());
    List<String> lines =
        new ArrayList<>(
            List.of(
                terminal.bar(share, 1, 1, BAR) + " " + (int) (100 * share) + "%  " + pace(progress),
                line(progress)));
    Table slowest = new Table("lllr");
    progress
        .slowest()
        .forEach(
            copy ->
                slowest.row(
                    copy.id().toString(),
                    "to broker " + copy.broker(),
                    terminal.bar(
                        (double) copy.copied(),
                        (double) copy.total(),
                        (double) copy.total(),
                        BAR / 3),
                    bytes(copy.left()) + " left"));
    lines.addAll(slowest.lines());
    return lines;
  }

  static Map<String, @Nullable Object> json(Progress progress) {
    return Json.object(
        "done",
        progress.done(),
        "moving",
        progress.moving(),
        "waiting",
        progress.waiting(),
        "part_way",
        progress.partWay(),
        "skipped",
        progress.skipped(),
        "bytes_done",
        progress.bytesDone(),
        "bytes_total",
        progress.bytesTotal(),
        "bytes_per_second",
        progress.rate(),
        "seconds_left",
        progress.secondsLeft() < 0 ? null : progress.secondsLeft(),
        "slowest",
        copies(progress.slowest()));
  }

  static Iterable<Object> copies(List<Progress.Copy> copies) {
    return Json.each(
        copies,
        copy ->
            Json.object(
                "partition",
                copy.id(),
                "broker",
                copy.broker(),
                "bytes_done",
                copy.copied(),
                "bytes_total",
                copy.total()));
  }
}
