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
  private static volatile Supplier<List<String>> options = List::of;

  private ClassArchive() {}

  /** For a JVM on {@link Jvm#OWN_CLASS_PATH}. */
  static List<String> options() {
    return options.get();
  }

  /**
   * Has the classes of the JVMs that a sample starts ready for all later ones. The first fork to
   * get here makes the archive, and the others wait for it.
   */
  static <T> T makeFrom(Supplier<T> sample, Supplier<T> plain) {
    String jars =
        Stream.of(Jvm.OWN_CLASS_PATH.split(File.pathSeparator, -1))
            .filter(Jvm::isJar)
            .collect(joining(File.pathSeparator));
    Path archive =
        Path.of("target", "classes-%x.jsa".formatted((Jvm.JAVA + jars).hashCode()))
            .toAbsolutePath();
    String use = "-XX:SharedArchiveFile=" + archive;
    T result = null;
    try (FileChannel lock =
            FileChannel.open(
                Path.of(archive + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        FileLock held = lock.lock()) {
      if (Files.notExists(archive)) {
        Path lists = TestFiles.temporaryFolder();
        options = () -> List.of("-XX:DumpLoadedClassList=" + lists.resolve("" + UUID.randomUUID()));
        result = sample.get();
        // Each list numbers its classes, and the numbers of two would clash.
        String classes =
            String.join("", TestFiles.contents(lists).values()).replaceAll(" id: \\d+", "");
        Path all = TestFiles.write(lists.resolve("all"), classes);
        // A JVM that cannot make an archive only runs the tests more slowly.
        CommandResult.of(
            new ProcessBuilder(
                Jvm.JAVA, "-Xshare:dump", "-XX:SharedClassListFile=" + all, use, "-cp", jars));
        TestFiles.delete(lists);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    options = Files.exists(archive) ? () -> List.of(use) : List::of;
    return result != null ? result : plain.get();
  }
}
