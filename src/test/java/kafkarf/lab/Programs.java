package kafkarf.lab;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Path;

/** Programs other than Java that a test runs. */
public final class Programs {
  private Programs() {}

  /** Skips the test unless the program is installed. */
  public static void assumeInstalled(String name) {
    assumeTrue(
        CommandResult.of(new ProcessBuilder("sh", "-c", "command -v " + name)).exit() == 0,
        name + " is not installed");
  }

  /** Runs commands in a folder, with another first on PATH. */
  public static CommandResult bash(Path folder, Path bin, String commands) {
    assumeInstalled("bash");
    ProcessBuilder bash = new ProcessBuilder("bash", "-c", commands).directory(folder.toFile());
    bash.environment()
        .merge("PATH", bin.toString(), (path, first) -> first + File.pathSeparator + path);
    return CommandResult.of(bash);
  }
}
