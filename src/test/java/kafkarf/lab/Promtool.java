package kafkarf.lab;

import java.nio.file.Path;

/** Prometheus's own checker. */
public final class Promtool {
  private Promtool() {}

  /** Skips the rest of the test if it is not installed. {@code $1} in the arguments is the file. */
  public static CommandResult run(String arguments, Path file) {
    Programs.assumeInstalled("promtool");
    return CommandResult.of(
        new ProcessBuilder("sh", "-c", "promtool " + arguments, "sh", file.toString()));
  }
}
