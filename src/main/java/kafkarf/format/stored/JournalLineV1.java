package kafkarf.format.stored;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import kafkarf.format.Json;
import org.jspecify.annotations.Nullable;

/**
 * What is read back of a line of journal.jsonl, in version 1. Each event has only some of the
 * fields; the others are null, or zero.
 *
 * @param partitions a count in a preview, and otherwise their names
 */
public record JournalLineV1(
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

  private static final JsonFactory PARSERS = new JsonFactory();
  private static final Set<String> FREQUENT = Set.of("started", "finished", "borrowed", "returned");

  public record ForecastV1(@Nullable Long seconds) {}

  public JournalLineV1 {
    requireNonNull(event);
    requireNonNull(time);
  }

  public Instant at() {
    return Instant.parse(time);
  }

  /** Hands over each line in turn: null for one that is damaged, or was cut short by a crash. */
  public static void readAll(byte[] journal, Consumer<@Nullable JournalLineV1> each) {
    // Parsing a time costs more than the rest of its line, and a burst of lines shares a few.
    Map<String, Instant> times = new HashMap<>();
    for (int from = 0, to = 0; from < journal.length; from = ++to) {
      while (to < journal.length && journal[to] != '\n' && journal[to] != '\r') {
        to++;
      }
      JournalLineV1 line = read(journal, from, to, times);
      if (line != null || !new String(journal, from, to - from, UTF_8).isBlank()) {
        each.accept(line);
      }
    }
  }

  private static @Nullable JournalLineV1 read(
      byte[] journal, int from, int to, Map<String, Instant> times) {
    try {
      JournalLineV1 line = readIfFrequent(journal, from, to);
      line = line != null ? line : Json.read(journal, from, to, JournalLineV1.class);
      if (line != null) {
        times.computeIfAbsent(line.time, Instant::parse);
      }
      return line;
    } catch (IOException | DateTimeParseException e) {
      return null;
    }
  }

  /**
   * Reads the events that come for each partition or setting, and gives null for any other line.
   * They are nearly all of a large journal, and data binding takes three times as long over them.
   */
  private static @Nullable JournalLineV1 readIfFrequent(byte[] journal, int from, int to)
      throws IOException {
    String time = null;
    String event = "";
    long pid = 0;
    String topic = null;
    Integer broker = null;
    String setting = null;
    String value = null;
    String prior = null;
    try (JsonParser json = PARSERS.createParser(journal, from, to - from)) {
      json.nextToken();
      for (String field; (field = json.nextFieldName()) != null; json.skipChildren()) {
        boolean absent = json.nextToken() == JsonToken.VALUE_NULL;
        switch (absent ? "" : field) {
          case "time" -> time = json.getText();
          case "event" -> event = json.getText();
          case "pid" -> pid = json.getLongValue();
          case "topic" -> topic = json.getText();
          case "broker" -> broker = json.getIntValue();
          case "setting" -> setting = json.getText();
          case "value" -> value = json.getText();
          case "prior" -> prior = json.getText();
          default -> {}
        }
      }
      return time == null || !FREQUENT.contains(event) || json.nextToken() != null
          ? null
          : new JournalLineV1(
              time, event, pid, 0, null, null, null, null, null, null, null, null, topic, broker,
              setting, value, prior, null, 0, 0, 0, 0, 0, null, null, null);
    }
  }
}
