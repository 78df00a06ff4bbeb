package kafkarf.lab;

import java.nio.file.Path;

/** Prometheus's own checker. */
public final class Promtool {
  private Promtool() {}

  /** {@code $1} in the arguments is the file. */
  public static CommandResult run(String arguments, Path file) {
    Programs.require("promtool --version");
    return CommandResult.of(
        new ProcessBuilder("sh", "-c", "promtool " + arguments, "sh", file.toString()));
  }
}
