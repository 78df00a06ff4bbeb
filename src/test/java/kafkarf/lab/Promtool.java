package kafkarf.lab;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;

/** Prometheus's own checker. */
public final class Promtool {
  private Promtool() {}

  /** Skips the rest of the test if it is not installed. {@code $1} in the arguments is the file. */
  public static CommandResult run(String arguments, Path file) {
    assumeTrue(
        CommandResult.of(new ProcessBuilder("sh", "-c", "command -v promtool")).exit() == 0,
        "promtool is not installed");
    return CommandResult.of(
        new ProcessBuilder("sh", "-c", "promtool " + arguments, "sh", file.toString()));
  }
}
