package kafkarf.format.stored;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the journal's events that come for each partition or setting, straight from their bytes. A
 * large run writes half a million of them, over which a JSON parser takes seconds. It knows only
 * the exact layout that a run writes, and leaves any other line to that parser.
 */
final class FrequentLines {
  private static final Set<String> EVENTS = Set.of("started", "finished", "borrowed", "returned");
  private static final byte[] EVENT = ascii(",\"event\":");
  private static final byte[] PID = ascii(",\"pid\":");
  private static final byte[] PARTITIONS = ascii(",\"partitions\":[");
  private static final byte[] MESSAGE = ascii("],\"message\":");
  private static final byte[] TOPIC = ascii(",\"topic\":");
  private static final byte[] BROKER = ascii(",\"broker\":");
  private static final byte[] SETTING = ascii(",\"setting\":");
  private static final byte[] VALUE = ascii(",\"value\":");
  private static final byte[] PRIOR = ascii(",\"prior\":");

  /** Times, topics and settings repeat, and sharing them saves most of the memory. */
  private final String[] recent = new String[1 << 16];

  private final byte[][] recentBytes = new byte[1 << 16][];

  private byte[] text = {};
  private int at;
  private int end;
  private boolean fits;

  private static byte[] ascii(String literal) {
    return literal.getBytes(UTF_8);
  }

  /** Null for a line of another kind or layout. */
  @Nullable JournalLineV1 read(byte[] buffer, int from, int to) {
    text = buffer;
    at = from;
    end = to;
    fits = true;
    String time = string(JournalReader.START, true);
    String event = string(EVENT, true);
    if (time == null || event == null || !EVENTS.contains(event)) {
      return null;
    }
    expect(PID);
    int pid = number();
    expect(PARTITIONS);
    for (boolean more = at < end && text[at] != ']'; more; more = skip(',')) {
      skipString();
    }
    expect(MESSAGE);
    skipString();
    String topic = string(TOPIC, true);
    boolean ofSetting = at < end - 1;
    Integer broker = ofSetting && present(BROKER) ? number() : null;
    String setting = ofSetting ? string(SETTING, true) : null;
    String value = ofSetting ? string(VALUE, false) : null;
    String prior = ofSetting ? string(PRIOR, false) : null;
    return fits && skip('}') && at == end
        ? new JournalLineV1(
            time, event, pid, 0, null, null, null, null, null, null, null, null, topic, broker,
            setting, value, prior, null, 0, 0, 0, 0, 0, null, null, null)
        : null;
  }

  private void expect(byte[] literal) {
    int to = at + literal.length;
    fits = fits && to <= end && Arrays.equals(text, at, to, literal, 0, literal.length);
    at = fits ? to : end;
  }

  private boolean skip(char mark) {
    boolean found = at < end && text[at] == mark;
    at += found ? 1 : 0;
    return found;
  }

  /** Moves past a key, and past its value too if that is null. */
  private boolean present(byte[] key) {
    expect(key);
    if (!skip('n')) {
      return fits;
    }
    fits = skip('u') && skip('l') && skip('l');
    return false;
  }

  private int number() {
    int start = at;
    int value = 0;
    while (at < end && at - start < 9 && text[at] >= '0' && text[at] <= '9') {
      value = value * 10 + (text[at++] - '0');
    }
    fits &= at > start;
    return value;
  }

  /** A string with an escape in it does not fit. */
  private void skipString() {
    fits &= skip('"');
    at = JournalReader.indexOfEither('"', '\\', text, at, end);
    fits &= skip('"');
  }

  private @Nullable String string(byte[] key, boolean repeats) {
    if (!present(key)) {
      return null;
    }
    int from = at + 1;
    skipString();
    return !fits
        ? null
        : repeats ? shared(from, at - 1) : new String(text, from, at - 1 - from, UTF_8);
  }

  private String shared(int from, int to) {
    int slot =
        (int)
            (((JournalReader.word(text, to - Long.BYTES) + to - from) * 0x9E3779B97F4A7C15L)
                >>> 48);
    byte[] seen = recentBytes[slot];
    if (seen == null || !Arrays.equals(text, from, to, seen, 0, seen.length)) {
      recentBytes[slot] = Arrays.copyOfRange(text, from, to);
      recent[slot] = new String(text, from, to - from, UTF_8);
    }
    return recent[slot];
  }
}
