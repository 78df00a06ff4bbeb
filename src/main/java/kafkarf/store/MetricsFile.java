package kafkarf.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import kafkarf.format.input.Input;
import kafkarf.message.InputException;

/** A file for the textfile collector of Prometheus's node exporter, replaced whole each time. */
public record MetricsFile(Path file) {
  private static final String START = "# HELP kafka_rf_";

  /**
   * Throws if the file cannot be written, or already holds something other than kafka-rf's metrics.
   */
  public void check() {
    Path folder = requireNonNullElse(file.toAbsolutePath().getParent(), file);
    if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
      throw new InputException(
          "cannot write " + file + ".",
          "Choose a file in a folder that exists, and that you can write to.");
    }
    if (Files.exists(file)
        && !(Files.isRegularFile(file) && isOurs(new String(Input.bytesOf(file), UTF_8)))) {
      throw new InputException(
          file + " exists, and does not hold metrics of kafka-rf.", "Choose another name.");
    }
  }

  private static boolean isOurs(String text) {
    return text.isEmpty() || text.startsWith(START);
  }

  /** Returns the file's current text, or "" if it cannot be read. */
  public String read() {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      return "";
    }
  }

  public void write(String text) {
    try {
      DurableFiles.replace(file, text);
    } catch (IOException e) {
      throw new InputException(
          "cannot write " + file + ": " + Input.reason(e) + ".",
          "Make room, or mend the permissions.");
    }
  }
}
