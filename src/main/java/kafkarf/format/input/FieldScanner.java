package kafkarf.format.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import kafkarf.message.Words;
import kafkarf.model.Partition;
import kafkarf.model.Replicas;
import org.jspecify.annotations.Nullable;

/** Reads the {@code Key: value} fields of one line of describe text, straight from its bytes. */
final class FieldScanner {
  /** The fields that Kafka and its vendors print, in their usual order. */
  enum Field {
    PARTITION("partition"),
    LEADER("leader"),
    REPLICAS("replicas"),
    ISR("isr"),
    ELR("elr"),
    LAST_KNOWN_ELR("lastknownelr"),
    ADDING("adding replicas"),
    REMOVING("removing replicas"),
    OFFLINE("offline"),
    OBSERVERS("observers"),
    DELETING("markedfordeletion"),
    TOPIC_ID("topicid"),
    PARTITION_COUNT("partitioncount"),
    REPLICATION_FACTOR("replicationfactor"),
    CONFIGS("configs"),
    TOPIC("topic"),
    OTHER("");

    @SuppressWarnings("ImmutableEnumChecker")
    private final byte[] key;

    Field(String key) {
      this.key = key.getBytes(US_ASCII);
    }
  }

  private static final Field[] FIELDS = Field.values();
  private static final int LONGEST_NAME = 300;

  private final byte[] text;
  private final int[] ids = new int[Replicas.MAX_SIZE];

  /**
   * A cache of recently read broker lists, by hash. The same lists occur on many rows, and sharing
   * them saves most of the memory that a large cluster would take.
   */
  private final @Nullable Replicas[] recent = new Replicas[1 << 16];

  private int at;
  private int end;
  private String name = "";
  private int nameAt;
  private boolean tight;

  FieldScanner(Input input) {
    text = input.text;
  }

  /**
   * Starts scanning a line: skips any prefix, and reads {@code Topic: NAME}. Returns false unless
   * the line goes on as a topic's header or a partition's row.
   */
  boolean open(Lines line) {
    end = line.end;
    for (int colon = line.start + Field.TOPIC.key.length; colon < end; colon++) {
      if (text[colon] == ':' && matches(Field.TOPIC, colon - Field.TOPIC.key.length, colon)) {
        at = colon + 1;
        skipBlanks();
        tight = at == colon + 1;
        int start = at;
        while (at < end && !isBlank(text[at]) && at - start < LONGEST_NAME) {
          at++;
        }
        int stop = at;
        Field next = peek();
        if (next == Field.PARTITION || next == Field.TOPIC_ID || next == Field.PARTITION_COUNT) {
          if (!Arrays.equals(text, start, stop, text, nameAt, nameAt + name.length())) {
            name = new String(text, start, stop - start, ISO_8859_1);
            nameAt = start;
          }
          return true;
        }
      }
    }
    return false;
  }

  /** Whether the topic's name followed {@code Topic:} with no space in between. */
  boolean isTight() {
    return tight;
  }

  String topic() {
    return name;
  }

  /** Returns the next field without consuming its key, or null if what comes next is not a key. */
  @Nullable Field peek() {
    skipBlanks();
    int colon = keyEnd();
    return colon < 0 ? null : fieldAt(colon);
  }

  /**
   * Consumes the next key, and returns its field. Returns null at the end of the line, where
   * closing marks such as a table's border or a quote are allowed.
   */
  @Nullable Field next() {
    skipBlanks();
    int colon = keyEnd();
    if (colon < 0) {
      if (at < end && !rest().matches("[|\u2502`\"*\\s]*")) {
        throw unexpected();
      }
      return null;
    }
    Field field = fieldAt(colon);
    at = colon + 1;
    skipBlanks();
    return field;
  }

  private int keyEnd() {
    int stop = lettersEnd(at);
    if (stop > at && stop < end && text[stop] == ' ') {
      int second = lettersEnd(stop + 1);
      stop =
          matches(Field.ADDING, at, second) || matches(Field.REMOVING, at, second) ? second : stop;
    }
    return stop > at && stop < end && text[stop] == ':' ? stop : -1;
  }

  private int lettersEnd(int from) {
    int stop = from;
    while (stop < end && (text[stop] | 0x20) >= 'a' && (text[stop] | 0x20) <= 'z') {
      stop++;
    }
    return stop;
  }

  private Field fieldAt(int colon) {
    for (Field field : FIELDS) {
      if (matches(field, at, colon)) {
        return field;
      }
    }
    return Field.OTHER;
  }

  private boolean matches(Field field, int from, int to) {
    if (to - from != field.key.length) {
      return false;
    }
    for (int i = from; i < to; i++) {
      if ((text[i] | 0x20) != field.key[i - from]) {
        return false;
      }
    }
    return true;
  }

  int number() {
    int value = digits();
    requireValueEnd();
    return value;
  }

  int leader() {
    if (atDigit()) {
      return number();
    }
    String word = word();
    if (!word.equalsIgnoreCase("none") && !word.equals("-1")) {
      throw new IllegalArgumentException("its leader is " + Words.quote(word));
    }
    return Partition.NO_LEADER;
  }

  /**
   * Reads a comma-separated list of broker ids. A missing value or {@code N/A} gives an empty list.
   */
  Replicas list() {
    if (!atDigit()) {
      if (end - at >= 3 && text[at] == 'N' && text[at + 1] == '/' && text[at + 2] == 'A') {
        at += 3;
      }
      return Replicas.NONE;
    }
    int size = 0;
    int hash = 0;
    while (true) {
      if (size == ids.length) {
        throw new IllegalArgumentException("a list has more than " + ids.length + " brokers");
      }
      ids[size] = digits();
      hash = (hash + ids[size++] + 1) * 0x9E3779B1;
      if (at == end || text[at] != ',') {
        break;
      }
      at += at + 1 < end && text[at + 1] == ' ' ? 2 : 1;
    }
    requireValueEnd();
    return shared(hash >>> 16, size);
  }

  private Replicas shared(int slot, int size) {
    Replicas known = recent[slot];
    int same = 0;
    while (known != null && known.size() == size && same < size && known.get(same) == ids[same]) {
      same++;
    }
    if (known == null || same < size) {
      known = Replicas.firstOf(ids, size);
      recent[slot] = known;
    }
    return known;
  }

  /**
   * Reads a value up to the next blank. Returns "" if the next key follows with no value before it.
   */
  String word() {
    int start = at;
    if (keyEnd() < 0) {
      while (at < end && !isBlank(text[at])) {
        at++;
      }
    }
    return new String(text, start, at - start, UTF_8);
  }

  /** Returns the rest of the line, without consuming it. */
  String rest() {
    return new String(text, at, end - at, UTF_8);
  }

  private int digits() {
    if (!atDigit()) {
      throw at == end
          ? new IllegalArgumentException("it ends where a number should follow")
          : unexpected();
    }
    long value = 0;
    while (atDigit()) {
      value = value * 10 + (text[at++] - '0');
      if (value > Integer.MAX_VALUE) {
        throw new IllegalArgumentException("a number is too large");
      }
    }
    return (int) value;
  }

  private void requireValueEnd() {
    if (at < end && !isBlank(text[at]) && text[at] != '`' && text[at] != '"') {
      throw unexpected();
    }
  }

  private IllegalArgumentException unexpected() {
    return new IllegalArgumentException("it has the unexpected text " + Words.quote(rest()));
  }

  private boolean atDigit() {
    return at < end && text[at] >= '0' && text[at] <= '9';
  }

  private void skipBlanks() {
    while (at < end && isBlank(text[at])) {
      at++;
    }
  }

  private static boolean isBlank(byte b) {
    return b == ' ' || b == '\t';
  }
}
