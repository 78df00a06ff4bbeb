package kafkarf.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Predicate;
import kafkarf.format.input.Input;
import kafkarf.message.InputException;

/**
 * A file that a command is asked to write with --out, such as a report or a snapshot. It never
 * overwrites a file of another kind, which may be somebody's only rollback.
 */
public record OutputFile(Path path) {
  private static final int START = 400;
  static final String CHOOSE_WRITABLE =
      "Nothing was written. Choose a place that you can write to with --out.";

  /**
   * Returns an output file for the path, after checking that it is safe to write: the path must be
   * unused, or hold an empty file or an earlier file of the same kind.
   *
   * @param kind the name of this kind of file, for the error
   * @param starts tells from the start of a file whether it is of this kind
   */
  public static OutputFile forA(String kind, Path path, Predicate<String> starts) {
    if (Files.exists(path)
        && !(Files.isRegularFile(path)
            && (path.toFile().length() == 0 || starts.test(startOf(path))))) {
      throw new InputException(
          path + " exists and is not a " + kind + ".", "Choose another name with --out.");
    }
    return new OutputFile(path);
  }

  /** Returns the first 400 bytes of a file as text, or "" if it cannot be read. */
  static String startOf(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(START), UTF_8);
    } catch (IOException e) {
      return "";
    }
  }

  public void write(String text) {
    try {
      DurableFiles.replace(path, text);
    } catch (IOException e) {
      throw new InputException(
          "cannot write " + path + ": " + Input.reason(e) + ".", CHOOSE_WRITABLE);
    }
  }
}
