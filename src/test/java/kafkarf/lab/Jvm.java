package kafkarf.lab;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starts Java programs as child processes, tuned for many small JVMs on few cores. */
public final class Jvm {
  public static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();

  /** The jars come first, because a {@link ClassArchive} can cover nothing behind a folder. */
  public static final String OWN_CLASS_PATH =
      Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
          .sorted(Comparator.comparing(entry -> !isJar(entry)))
          .collect(Collectors.joining(File.pathSeparator));

  private Jvm() {}

  static boolean isJar(String classPathEntry) {
    return classPathEntry.endsWith(".jar");
  }

  public static List<String> command(String classPath, String mainClass, String... args) {
    List<String> command =
        new ArrayList<>(
            List.of(
                JAVA,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Xmx700m",
                "-Djava.net.preferIPv4Stack=true",
                "-cp",
                classPath,
                mainClass));
    if (classPath.equals(OWN_CLASS_PATH)) {
      command.addAll(1, ClassArchive.options());
    }
    command.addAll(List.of(args));
    return command;
  }

  /** Starts a process with both its streams appended to a file. */
  public static Process start(List<String> command, Path log) {
    try {
      return new ProcessBuilder(command)
          .redirectErrorStream(true)
          .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
          .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static int await(Process process) {
    try {
      if (!process.waitFor(5, TimeUnit.MINUTES)) {
        process.destroyForcibly();
        throw new IllegalStateException("process " + process.pid() + " did not end");
      }
      return process.exitValue();
    } catch (InterruptedException e) {
      process.destroyForcibly();
      throw new IllegalStateException(e);
    }
  }
}
