package kafkarf.format.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;
import kafkarf.message.InputException;

/**
 * The text of an input file or stream, as UTF-8 and cleaned by {@link TextCleaner}, with the name
 * that errors use for it.
 */
public final class Input {
  /** The size limit for an input. It allows describe text of about ten million partitions. */
  public static final int MAX_BYTES = 1 << 30;

  /** The size limit for files that people write themselves: a policy, or a table of racks. */
  static final int SMALL = 16 << 20;

  /**
   * How many bytes are read first. Unless the input is one that people write, the rest is read only
   * if these bytes look like a known form, so a large wrong file is refused early.
   */
  private static final int START = 4 << 20;

  private static final Pattern SIGN =
      Pattern.compile(
          "Topic:\\s{0,9}\\S{1,300}\\s{1,99}(?:TopicId|Partition)|Metadata for |configs for"
              + " (?:topic|broker)|\"(?:partitions|topics|brokers)\"\\s{0,9}:\\s{0,9}\\[|\"kafka-rf");

  private final String name;
  final byte[] text;
  final int length;

  private Input(String name, byte[] raw) {
    this.name = name;
    text = toUtf8(raw);

    length = TextCleaner.clean(text);
    if (length < 0) {
      throw notText();
    }
  }

  /** Wraps bytes that are already UTF-8, without cleaning them. */
  Input(String name, byte[] text, int length) {
    this.name = name;
    this.text = text;
    this.length = length;
  }

  /**
   * Converts UTF-16 or UTF-32 text to UTF-8, and returns other text unchanged. Jackson detects the
   * encoding: its parser uses a {@code Reader} only for those two.
   */
  private byte[] toUtf8(byte[] raw) {
    try (JsonParser parser = JsonDocuments.FACTORY.createParser(raw)) {
      if (!(parser.getInputSource() instanceof Reader wide)) {
        return raw;
      }
      StringWriter decoded = new StringWriter();
      wide.transferTo(decoded);
      return decoded.toString().getBytes(UTF_8);
    } catch (IOException e) {
      throw notText();
    }
  }

  private InputException notText() {
    return error(
        "this is not text.",
        "Unpack it, or save it as plain text. A spreadsheet has to be saved as CSV.");
  }

  public static Input of(String name, byte[] raw) {
    return new Input(name, raw.clone());
  }

  public static Input read(Path file) {
    return new Input(file.toString(), bytesOf(file));
  }

  public static Input read(String name, InputStream stream) {
    try {
      return new Input(name, bounded(name, stream, 0, MAX_BYTES));
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  public static Input readSmall(Path file) {
    return new Input(file.toString(), bytesOf(file, SMALL));
  }

  /**
   * Reads a file's raw bytes, with no decoding or cleaning. It refuses a file above {@link
   * #MAX_BYTES}.
   */
  public static byte[] bytesOf(Path file) {
    return bytesOf(file, MAX_BYTES);
  }

  private static byte[] bytesOf(Path file, int limit) {
    try (InputStream stream = Files.newInputStream(file)) {
      return bounded(
          file.toString(), stream, Files.isRegularFile(file) ? Files.size(file) : 0, limit);
    } catch (IOException e) {
      throw unreadable(file.toString(), e);
    }
  }

  /** Returns the bytes without their leading UTF-8 byte-order mark, if they have one. */
  public static byte[] withoutMark(byte[] raw) {
    return TextCleaner.hasUtf8Mark(raw) ? Arrays.copyOfRange(raw, 3, raw.length) : raw;
  }

  /**
   * Reads a stream into memory. It refuses a stream that exceeds the limit or Java's memory, and a
   * large one whose start is in no known form.
   *
   * @param size the stated size, or 0 if unknown. No more than this is read, because a zip can
   *     understate the size of an entry.
   */
  private static byte[] bounded(String name, InputStream stream, long size, int limit)
      throws IOException {
    requireWithin(name, size, limit);
    byte[] start = stream.readNBytes((int) Math.min(START, size == 0 ? START : size));
    if (start.length < START) {
      return start;
    }
    Input shown = Input.of(name, start);
    if (limit > SMALL && !SIGN.matcher(new String(shown.text, 0, shown.length, UTF_8)).find()) {
      throw shown.error(
          "its first 4 MiB show no topics, partitions or brokers in any form that is read here.",
          "Check that it is the right file.");
    }
    long room = Runtime.getRuntime().maxMemory() / 2;
    byte[] rest = size > 0 ? new byte[0] : stream.readNBytes((int) Math.min(limit, room / 2));
    long all = size > 0 ? size : (long) START + rest.length;
    requireWithin(name, all, limit);
    if (all > room || (size == 0 && stream.read() >= 0)) {
      throw new InputException(
          name + " is too large for the memory that Java has.",
          "Check that it is the right file. If it is, give Java more, as in: KAFKA_RF_OPTS=-Xmx4g"
              + " kafka-rf ...");
    }
    byte[] content = Arrays.copyOf(start, (int) all);
    System.arraycopy(rest, 0, content, START, rest.length);
    int length =
        START
            + rest.length
            + stream.readNBytes(content, START + rest.length, content.length - START - rest.length);
    return length == all ? content : Arrays.copyOf(content, length);
  }

  private static void requireWithin(String name, long size, int limit) {
    if (size > limit) {
      throw new InputException(
          name + " is larger than the limit of " + (limit > SMALL ? "1 GiB." : "16 MiB."),
          "Check that it is the right file.");
    }
  }

  public static InputException unreadable(String name, IOException e) {
    return new InputException(
        "cannot read " + name + ": " + reason(e) + ".", "Check the path and its permissions.");
  }

  /**
   * Says why a file operation failed, in words for an error message and without Java's class names.
   */
  public static String reason(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (e instanceof FileAlreadyExistsException exists) {
      return exists.getFile() + " is in the way";
    }
    String reason = e instanceof FileSystemException system ? system.getReason() : e.getMessage();
    return reason == null ? "input/output error" : reason.toLowerCase(Locale.ROOT);
  }

  public String name() {
    return name;
  }

  /**
   * Returns this input with everything before an offset replaced by spaces. Line breaks are kept,
   * so that errors give the original line numbers.
   */
  Input from(int offset) {
    byte[] rest = offset == 0 ? text : text.clone();
    for (int at = 0; at < offset; at++) {
      rest[at] = rest[at] == '\n' ? rest[at] : (byte) ' ';
    }
    return new Input(name, rest, length);
  }

  /**
   * Returns the offset at which an ASCII string first occurs, at or after {@code from}; -1 if it
   * does not.
   */
  int indexOf(String ascii, int from) {
    for (int at = from; at <= length - ascii.length(); at++) {
      int i = 0;
      while (i < ascii.length() && text[at + i] == ascii.charAt(i)) {
        i++;
      }
      if (i == ascii.length()) {
        return at;
      }
    }
    return -1;
  }

  public InputException error(String problem, String cure) {
    return new InputException(name + ": " + problem, cure);
  }

  public InputStream stream() {
    return new ByteArrayInputStream(text, 0, length);
  }

  InputException error(int line, String problem, String cure) {
    return new InputException(name + ":" + line + ": " + problem, cure);
  }
}
