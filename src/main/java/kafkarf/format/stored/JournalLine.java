package kafkarf.format.stored;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is read back of a line of journal.jsonl, in version 1. Each event has only some of the
 * fields; the others are null, or zero.
 *
 * @param partitions a count in a preview, and otherwise their names
 */
public record JournalLine(
    String time,
    String event,
    long pid,
    int version,
    @Nullable String user,
    @Nullable String host,
    @Nullable String command,
    @Nullable List<String> arguments,
    @Nullable String clusterId,
    @Nullable ForecastV1 forecast,
    @Nullable Object partitions,
    @Nullable String message,
    @Nullable String topic,
    @Nullable Integer broker,
    @Nullable String setting,
    @Nullable String value,
    @Nullable String prior,
    @Nullable Integer done,
    int moving,
    int waiting,
    int skipped,
    long bytesDone,
    long bytesTotal,
    @Nullable Integer exitCode,
    @Nullable String cause,
    @Nullable String reason) {
  public static final int VERSION = 1;

  public record ForecastV1(@Nullable Long seconds) {}

  public JournalLine {
    requireNonNull(event);
    var unused = Instant.parse(time);
  }

  public Instant at() {
    return Instant.parse(time);
  }
}
