package kafkarf.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** File operations without checked exceptions. */
public final class TestFiles {
  private TestFiles() {}

  /** An action that may fail with a checked exception. */
  public static <T> T unchecked(Callable<T> action) {
    try {
      return action.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  public static Path temporaryFolder() {
    return unchecked(() -> Files.createTempDirectory("kafka-rf-"));
  }

  public static String read(Path file) {
    return unchecked(() -> new String(Files.readAllBytes(file), UTF_8));
  }

  public static Path write(Path file, String text) {
    unchecked(() -> Files.createDirectories(file.toAbsolutePath().getParent()));
    return unchecked(() -> Files.writeString(file, text));
  }

  /** The text of every file under a folder, by relative path. */
  public static SortedMap<String, String> contents(Path folder) {
    SortedMap<String, String> files = new TreeMap<>();
    walk(folder).stream()
        .filter(Files::isRegularFile)
        .forEach(file -> files.put(folder.relativize(file).toString(), read(file)));
    return files;
  }

  public static Path copy(Path folder, Path to) {
    contents(folder).forEach((name, text) -> write(to.resolve(name), text));
    return to;
  }

  /** Zips a folder's files, each under a prefix. */
  public static Path zip(Path folder, String prefix, Path zip) {
    return unchecked(
        () -> {
          try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip))) {
            for (var file : contents(folder).entrySet()) {
              out.putNextEntry(new ZipEntry(prefix + file.getKey()));
              out.write(file.getValue().getBytes(UTF_8));
            }
          }
          return zip;
        });
  }

  public static void delete(Path folder) {
    walk(folder).stream().sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
  }

  private static List<Path> walk(Path folder) {
    return !Files.exists(folder)
        ? List.of()
        : unchecked(
            () -> {
              try (Stream<Path> all = Files.walk(folder)) {
                return all.toList();
              }
            });
  }

  /** A hand-written reassignment file, with a layout as in {@link Topics#create}. */
  public static Path reassignment(Path folder, String topic, String layout) {
    String[] lists = layout.strip().split(" ", -1);
    return write(
        folder.resolve(topic + "-" + layout.hashCode() + ".json"),
        IntStream.range(0, lists.length)
            .mapToObj(
                p ->
                    "{\"topic\": \"%s\", \"partition\": %s, \"replicas\": [%s]}"
                        .formatted(topic, p, lists[p]))
            .collect(joining(",\n", "{\"version\": 1, \"partitions\": [", "]}")));
  }

  /** A file for partition 0 that also names log directories, such as {@code "any,/b"}. */
  public static Path reassignment(Path folder, String topic, String list, String dirs) {
    return write(
        unchecked(() -> Files.createTempFile(folder, topic, ".json")),
        "{\"partitions\":[{\"topic\":\"%s\",\"partition\":0,\"replicas\":[%s],\"log_dirs\":[\"%s\"]}]}"
            .formatted(topic, list, dirs.replace(",", "\",\"")));
  }
}
