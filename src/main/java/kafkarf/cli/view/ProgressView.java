package kafkarf.cli.view;

import static kafkarf.message.Words.bytes;
import static kafkarf.message.Words.count;
import static kafkarf.message.Words.duration;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import java.util.StringJoiner;
import kafkarf.message.Words;
import kafkarf.rollout.status.Progress;

/** Shows progress: as a live block on a terminal, as one line, or as JSON. */
final class ProgressView {
  private static final int BAR = 30;

  private ProgressView() {}

  static String done(Progress p) {
    return Words.number(p.done()) + " of " + count(p.partitions(), "partition") + " done";
  }

  static String line(Progress p) {
    return "%s, %s moving, %s waiting"
            .formatted(done(p), Words.number(p.moving()), Words.number(p.waiting()))
        + (p.partWay() > 0 ? " (" + Words.number(p.partWay()) + " part of the way)" : "")
        + (p.skipped() > 0 ? ", " + Words.number(p.skipped()) + " skipped" : "");
  }

  static String pace(Progress progress) {
    StringJoiner pace = new StringJoiner(", ");
    if (progress.bytesTotal() > 0) {
      long rate = progress.bytesPerSecond();
      String copied = bytes(progress.bytesDone()) + " of " + bytes(progress.bytesTotal());
      pace.add(copied + (rate > 0 ? " at " + bytes(rate) + "/s" : ""));
    }
    if (progress.secondsLeft() != null && progress.secondsLeft() > 0) {
      pace.add("about " + duration(progress.secondsLeft()) + " left");
    }
    return pace.toString();
  }

  /**
   * The lines of the live display: a progress bar, the counts, and the slowest copies. The bar goes
   * by bytes, or by partitions where there are no bytes left to copy.
   */
  static List<String> block(Terminal terminal, Progress progress) {
    double share =
        progress.bytesDone() < progress.bytesTotal()
            ? (double) progress.bytesDone() / progress.bytesTotal()
            : (double) progress.done() / Math.max(1, progress.partitions());
    String whole = terminal.bar(share, 1, 1, BAR) + " " + (int) (100 * share) + "%  ";
    TextTable slowest = new TextTable("lllr");
    for (Progress.Copy copy : progress.slowest()) {
      double total = (double) copy.bytesTotal();
      String bar = terminal.bar((double) copy.bytesDone(), total, total, BAR / 3);
      slowest.row(
          copy.partition(), "to broker " + copy.broker(), bar, bytes(copy.left()) + " left");
    }
    return slowest.under(whole + pace(progress), line(progress));
  }

  /**
   * Progress as JSON, without its stalls: a run reports those as events of their own, and {@code
   * status} lists them with their cures.
   */
  record AsJson(@JsonUnwrapped @JsonIgnoreProperties("stalls") Progress progress) {}
}
