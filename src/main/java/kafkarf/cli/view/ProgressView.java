package kafkarf.cli.view;

import static kafkarf.message.Words.bytes;
import static kafkarf.message.Words.count;
import static kafkarf.message.Words.duration;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import kafkarf.message.Words;
import kafkarf.model.PartitionId;
import kafkarf.rollout.status.Progress;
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
    StringJoiner pace = new StringJoiner(", ");
    if (progress.bytesTotal() > 0) {
      pace.add(
          bytes(progress.bytesDone())
              + " of "
              + bytes(progress.bytesTotal())
              + (progress.rate() > 0 ? " at " + bytes(progress.rate()) + "/s" : ""));
    }
    if (progress.secondsLeft() > 0) {
      pace.add("about " + duration(progress.secondsLeft()) + " left");
    }
    return pace.toString();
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

  record AsJson(
      int done,
      int moving,
      int waiting,
      int partWay,
      int skipped,
      long bytesDone,
      long bytesTotal,
      long bytesPerSecond,
      @Nullable Long secondsLeft,
      List<CopyJson> slowest) {}

  record CopyJson(PartitionId partition, int broker, long bytesDone, long bytesTotal) {}

  static AsJson json(Progress p) {
    return new AsJson(
        p.done(),
        p.moving(),
        p.waiting(),
        p.partWay(),
        p.skipped(),
        p.bytesDone(),
        p.bytesTotal(),
        p.rate(),
        p.secondsLeft() < 0 ? null : p.secondsLeft(),
        copies(p.slowest()));
  }

  static List<CopyJson> copies(List<Progress.Copy> copies) {
    return copies.stream()
        .map(copy -> new CopyJson(copy.id(), copy.broker(), copy.copied(), copy.total()))
        .toList();
  }
}
