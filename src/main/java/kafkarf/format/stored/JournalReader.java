package kafkarf.format.stored;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Scanner;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import kafkarf.format.Json;
import kafkarf.format.input.Input;
import org.jspecify.annotations.Nullable;

/** Reads journal.jsonl, a line at a time. */
public final class JournalReader {
  /**
   * Matches one line of up to 256 MiB. A longer line, such as the zeros that a power cut leaves, is
   * read in pieces.
   */
  private static final Pattern LINE = Pattern.compile("[^\r\n]{1," + (1 << 28) + "}+");

  private JournalReader() {}

  /**
   * Parses the journal, and passes each line to {@code each} in order. It passes null for a line
   * that is damaged, or was cut short by a crash.
   */
  public static void read(Path file, Consumer<@Nullable JournalLine> each) {
    try (Scanner text = new Scanner(Files.newInputStream(file), ISO_8859_1)) {
      for (String line; (line = text.findWithinHorizon(LINE, 0)) != null; ) {
        if (!line.isBlank()) {
          each.accept(parse(line.getBytes(ISO_8859_1)));
        }
      }
      if (text.ioException() != null) {
        throw text.ioException();
      }
    } catch (IOException e) {
      throw Input.unreadable(file.toString(), e);
    }
  }

  private static @Nullable JournalLine parse(byte[] line) {
    try {
      return Json.read(line, JournalLine.class);
    } catch (IOException damaged) {
      return null;
    }
  }
}
