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
import kafkarf.message.InputException;

/** Text that somebody saved, decoded and cleaned, with the name to use for it in errors. */
public final class Input {
  /** About ten million partitions of describe text. */
  public static final int MAX_BYTES = 1 << 30;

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

  /** Takes UTF-8 as it is, with nothing cleaned. */
  Input(String name, byte[] text, int length) {
    this.name = name;
    this.text = text;
    this.length = length;
  }

  /** Jackson tells UTF-16 and UTF-32 from UTF-8, and reads those two through a {@code Reader}. */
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
      return new Input(name, bounded(name, stream));
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  /** A file as it is, within the size limit. */
  public static byte[] bytesOf(Path file) {
    try (InputStream stream = Files.newInputStream(file)) {
      long size = Files.size(file);
      if (size > MAX_BYTES) {
        throw tooLarge(file.toString());
      }
      if (size == 0 || !Files.isRegularFile(file)) {
        return bounded(file.toString(), stream);
      }
      // No more than the stated size is read, because a zip can understate it.
      byte[] content = new byte[(int) size];
      int length = stream.readNBytes(content, 0, content.length);
      return length == size ? content : Arrays.copyOf(content, length);
    } catch (IOException e) {
      throw unreadable(file.toString(), e);
    }
  }

  /** The bytes after a UTF-8 byte-order mark, if there is one. */
  public static byte[] withoutMark(byte[] raw) {
    return TextCleaner.hasUtf8Mark(raw) ? Arrays.copyOfRange(raw, 3, raw.length) : raw;
  }

  private static byte[] bounded(String name, InputStream stream) throws IOException {
    byte[] raw = stream.readNBytes(MAX_BYTES);
    if (raw.length == MAX_BYTES && stream.read() >= 0) {
      throw tooLarge(name);
    }
    return raw;
  }

  private static InputException tooLarge(String name) {
    return new InputException(
        name + " is larger than the limit of 1 GiB.", "Check that it is the right file.");
  }

  public static InputException unreadable(String name, IOException e) {
    return new InputException(
        "cannot read " + name + ": " + reason(e) + ".", "Check the path and its permissions.");
  }

  /** Why a file operation failed, without Java's class names. */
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

  /** Where ASCII text first occurs at or after an offset, or -1. */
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
