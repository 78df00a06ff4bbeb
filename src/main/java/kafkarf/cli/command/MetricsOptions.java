package kafkarf.cli.command;

import java.nio.file.Path;
import kafkarf.store.MetricsFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that names a textfile to write Prometheus metrics to. */
public final class MetricsOptions {
  @Option(
      names = "--metrics-file",
      paramLabel = "FILE",
      description = "Keep this Prometheus textfile up to date.")
  private @Nullable Path file;

  public @Nullable MetricsFile file() {
    return file == null ? null : new MetricsFile(file);
  }
}
