package kafkarf.lab;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** A running process whose output can be read while it runs. Closing it kills it. */
public final class ChildProcess implements AutoCloseable {
  private final Process process;
  private final Path streams = TestFiles.temporaryFolder();

  public ChildProcess(ProcessBuilder command) {
    try {
      process =
          command
              .redirectOutput(streams.resolve("out").toFile())
              .redirectError(streams.resolve("err").toFile())
              .start();
      process.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String output() {
    return TestFiles.read(streams.resolve("out")) + TestFiles.read(streams.resolve("err"));
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public void awaitOutput(String text) {
    Wait.until(
        "the process prints '" + text + "'", () -> !process.isAlive() || output().contains(text));
    assertThat(output()).contains(text);
  }

  public CommandResult await() {
    return new CommandResult(
        Jvm.await(process),
        TestFiles.read(streams.resolve("out")),
        TestFiles.read(streams.resolve("err")));
  }

  /**
   * What Ctrl-C sends. A build that was started in the background ignores that, and so do its
   * children; they get SIGTERM, which Java treats alike.
   */
  public void interrupt() {
    String ignored =
        CommandResult.of(new ProcessBuilder("sh", "-c", "kill -INT $$; echo ignored")).out();
    CommandResult.of(
            new ProcessBuilder(
                "sh", "-c", "kill -" + (ignored.isEmpty() ? "INT " : "TERM ") + process.pid()))
        .expect(0);
  }

  /** kill -9. */
  public void kill() {
    Jvm.await(process.destroyForcibly());
  }

  @Override
  public void close() {
    kill();
    TestFiles.delete(streams);
  }
}
