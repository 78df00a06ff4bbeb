package kafkarf.lab;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.nio.file.Path;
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

  /** Notes the classes of the JVMs that a sample starts, and has them ready for all later ones. */
  static <T> T makeFrom(Supplier<T> sample) {
    Path lists = TestFiles.temporaryFolder();
    options = () -> List.of("-XX:DumpLoadedClassList=" + lists.resolve("" + UUID.randomUUID()));
    T result = sample.get();
    options = List::of;

    // Each list numbers its classes, and the numbers of two would clash.
    String classes =
        String.join("", TestFiles.contents(lists).values()).replaceAll(" id: \\d+", "");
    Path all = TestFiles.write(lists.resolve("all"), classes);
    Path archive = lists.resolveSibling(lists.getFileName() + ".jsa");
    archive.toFile().deleteOnExit();
    String jars =
        Stream.of(Jvm.OWN_CLASS_PATH.split(File.pathSeparator, -1))
            .filter(Jvm::isJar)
            .collect(joining(File.pathSeparator));
    String use = "-XX:SharedArchiveFile=" + archive;
    var dump =
        new ProcessBuilder(
            Jvm.JAVA, "-Xshare:dump", "-XX:SharedClassListFile=" + all, use, "-cp", jars);
    // A JVM that cannot make an archive only runs the tests more slowly.
    if (CommandResult.of(dump).exit() == 0) {
      options = () -> List.of(use);
    }
    TestFiles.delete(lists);
    return result;
  }
}
