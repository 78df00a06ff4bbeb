package kafkarf.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Path;

/** Programs other than Java that a test runs. */
public final class Programs {
  private Programs() {}

  /**
   * Skips the test unless the shell command works. In CI nothing may be missing, so there it fails.
   */
  public static void require(String command) {
    boolean works = CommandResult.of(new ProcessBuilder("sh", "-c", command)).exit() == 0;
    assumeTrue(works || System.getenv("CI") != null, "needs " + command);
    assertThat(works).as("'%s' works", command).isTrue();
  }

  /** Runs commands in a folder, with another first on PATH. */
  public static CommandResult bash(Path folder, Path bin, String commands) {
    require("bash --version");
    ProcessBuilder bash = new ProcessBuilder("bash", "-c", commands).directory(folder.toFile());
    bash.environment()
        .merge("PATH", bin.toString(), (path, first) -> first + File.pathSeparator + path);
    return CommandResult.of(bash);
  }
}
