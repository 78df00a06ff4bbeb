package kafkarf.lab;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The tests start hundreds of brokers and tools, which spend half of their start on loading the
 * same classes. This keeps those classes ready, with the JVM's class data sharing.
 */
final class ClassArchive {
  private static final String JARS =
      Stream.of(Jvm.OWN_CLASS_PATH.split(File.pathSeparator, -1))
          .filter(Jvm::isJar)
          .collect(joining(File.pathSeparator));
  private static final Path ARCHIVE =
      Path.of("target", "classes-%x.jsa".formatted((Jvm.JAVA + JARS).hashCode())).toAbsolutePath();

  /** While the sample runs: where each JVM lists the classes that it loads. */
  private static volatile Path lists;

  private ClassArchive() {}

  /** For a JVM on {@link Jvm#OWN_CLASS_PATH}. */
  static List<String> options() {
    if (lists != null) {
      return List.of("-XX:DumpLoadedClassList=" + lists.resolve("" + UUID.randomUUID()));
    }
    return Files.exists(ARCHIVE) ? List.of("-XX:SharedArchiveFile=" + ARCHIVE) : List.of();
  }

  /**
   * Has the classes of the JVMs that a sample starts ready for all later ones. The first fork to
   * get here makes the archive, and the others wait for it.
   */
  static <T> T makeFrom(Supplier<T> sample, Supplier<T> plain) {
    try (FileChannel lock =
            FileChannel.open(
                Path.of(ARCHIVE + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        FileLock held = lock.lock()) {
      if (Files.notExists(ARCHIVE)) {
        lists = TestFiles.temporaryFolder();
        try {
          T result = sample.get();
          dump();
          return result;
        } finally {
          TestFiles.delete(lists);
          lists = null;
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return plain.get();
  }

  private static void dump() throws IOException {
    // Each list numbers its classes, and the numbers of two would clash.
    String classes =
        String.join("", TestFiles.contents(lists).values()).replaceAll(" id: \\d+", "");
    Path all =
        TestFiles.write(lists.resolve("all"), classes.lines().distinct().collect(joining("\n")));
    // Under another name, so that no other fork starts a JVM from half an archive.
    Path draft = Path.of(ARCHIVE + ".draft");
    CommandResult dumped =
        CommandResult.of(
            new ProcessBuilder(
                Jvm.JAVA,
                "-Xshare:dump",
                "-XX:SharedClassListFile=" + all,
                "-XX:SharedArchiveFile=" + draft,
                "-cp",
                JARS));
    // A JVM that cannot make an archive only runs the tests more slowly.
    if (dumped.exit() == 0) {
      Files.move(draft, ARCHIVE);
    }
  }
}
