package kafkarf.format.stored;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One line of journal.jsonl, in format version 1, with the fields that are read back. Each kind of
 * event has only some of the fields; the others are null, or zero.
 *
 * @param partitions the number of partitions in a "preview" event, and a list of their names in
 *     other events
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
