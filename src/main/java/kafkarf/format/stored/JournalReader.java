package kafkarf.format.stored;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import kafkarf.format.Json;
import kafkarf.format.input.Input;
import kafkarf.message.InputException;
import org.jspecify.annotations.Nullable;

/** Reads journal.jsonl a piece at a time, because that of a large run has hundreds of megabytes. */
public final class JournalReader {
  /** How every line starts. A crash can cut one short, and the next then starts afresh. */
  static final byte[] START = "{\"time\":".getBytes(UTF_8);

  private static final int UP_TO_SECONDS = "1970-01-01T00:00:00".length();
  private static final Pattern MILLIS = Pattern.compile("\\.\\d{3}Z");
  private static final int PIECE = 1 << 18;
  private static final int LONGEST_LINE = 1 << 28;
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private interface LineConsumer {
    void accept(byte[] buffer, int from, int to);
  }

  private final FrequentLines frequent = new FrequentLines();

  private String validTime = "1970-01-01T00:00:00Z";

  private JournalReader() {}

  /** Hands over each line in turn: null for one that is damaged, or was cut short by a crash. */
  public static void read(Path file, Consumer<@Nullable JournalLineV1> each) {
    JournalReader reader = new JournalReader();
    forEachLine(
        file,
        (buffer, from, to) -> {
          JournalLineV1 line = reader.parse(buffer, from, to);
          if (line != null || !new String(buffer, from, to - from, UTF_8).isBlank()) {
            each.accept(line);
          }
        });
  }

  private @Nullable JournalLineV1 parse(byte[] buffer, int from, int to) {
    try {
      JournalLineV1 line = frequent.read(buffer, from, to);
      line = line != null ? line : Json.read(buffer, from, to, JournalLineV1.class);
      if (line != null) {
        requireValid(line.time());
      }
      return line;
    } catch (IOException | DateTimeParseException e) {
      return null;
    }
  }

  /** Parsing a time costs more than the rest of its line, so it is done once for each second. */
  private void requireValid(String time) {
    if (!time.equals(validTime)
        && !(time.regionMatches(0, validTime, 0, UP_TO_SECONDS)
            && MILLIS.matcher(time).region(UP_TO_SECONDS, time.length()).matches())) {
      var unused = Instant.parse(time);
    }
    validTime = time;
  }

  /** Refuses a file that is not safe to append to, and says whether its last line lacks its end. */
  public static boolean endsInMidLine(Path file) {
    return forEachLine(
        file,
        (buffer, from, to) -> {
          int length = Math.min(to - from, START.length);
          if (!Arrays.equals(buffer, from, from + length, START, 0, length)) {
            throw new InputException(
                file + ": it is damaged: it has a line that kafka-rf did not write.",
                "It was left as it is. Move it aside and run the command again; a new one is"
                    + " started.");
          }
        });
  }

  /** Leaves empty lines out, and returns whether the last one lacks its end. */
  private static boolean forEachLine(Path file, LineConsumer each) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] buffer = new byte[PIECE];
      int kept = 0;
      // No more than the stated size is read: a run may be appending, and a zip can understate it.
      long left = Files.size(file);
      while (left > 0) {
        int room = buffer.length - kept;
        int read = in.readNBytes(buffer, kept, (int) Math.min(left, room));
        left = read < room ? 0 : left - read;
        int end = kept + read;
        int from = 0;
        for (int to; (to = indexOfEither('\n', '\r', buffer, from, end)) < end; from = to + 1) {
          if (to > from) {
            each.accept(buffer, from, to);
          }
        }
        kept = end - from;
        System.arraycopy(buffer, from, buffer, 0, kept);
        if (kept == LONGEST_LINE) {
          break;
        } else if (kept == buffer.length) {
          buffer = Arrays.copyOf(buffer, 2 * kept);
        }
      }
      if (kept > 0) {
        each.accept(buffer, 0, kept);
      }
      return kept > 0;
    } catch (IOException e) {
      throw Input.unreadable(file.toString(), e);
    }
  }

  /** Eight bytes, the first of them lowest. */
  static long word(byte[] buffer, int at) {
    return (long) WORDS.get(buffer, at);
  }

  /** Where either character first occurs, or {@code to}. It looks at eight bytes at a time. */
  static int indexOfEither(char one, char other, byte[] buffer, int from, int to) {
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      long word = word(buffer, at);
      long found = firstZero(word ^ (one * EACH_BYTE)) | firstZero(word ^ (other * EACH_BYTE));
      if (found != 0) {
        return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
      }
    }
    while (at < to && buffer[at] != one && buffer[at] != other) {
      at++;
    }
    return at;
  }

  /** Sets the top bit of the lowest byte that is zero, and of none below it. */
  private static long firstZero(long word) {
    return (word - EACH_BYTE) & ~word & (EACH_BYTE << 7);
  }
}
