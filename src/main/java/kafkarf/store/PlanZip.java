package kafkarf.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import kafkarf.format.OwnFiles;
import kafkarf.format.input.Input;
import kafkarf.message.InputException;
import kafkarf.message.Words;

/** Opens a zipped plan folder for reading, without unpacking anything to disk. */
final class PlanZip {
  static final long MOST_BYTES = 100_000_000;
  static final long MOST_UNPACKED = 1_000_000_000;

  private static final String CURE =
      "Zip one folder that kafka-rf plan wrote, or pass the folder itself.";

  private PlanZip() {}

  static boolean isNamed(Path given) {
    return given.toString().toLowerCase(Locale.ROOT).endsWith(".zip") && !Files.isDirectory(given);
  }

  /** Whether a path is inside a zip. */
  static boolean holds(Path path) {
    return !path.getFileSystem().equals(FileSystems.getDefault());
  }

  /**
   * Opens a zip, and returns the path of the one plan folder in it, at any depth. The zip is left
   * open, so that the path stays usable.
   */
  static Path folderIn(Path zip) {
    try {
      requireWithin(zip, "is", Files.size(zip), MOST_BYTES);
      List<Path> files;
      try (Stream<Path> all = Files.walk(FileSystems.newFileSystem(zip).getPath("/"))) {
        files = all.filter(Files::isRegularFile).toList();
      }
      long unpacked = 0;
      for (Path file : files) {
        unpacked += Math.min(MOST_UNPACKED + 1, Files.size(file));
      }
      requireWithin(zip, "unpacks to", unpacked, MOST_UNPACKED);
      List<Path> manifests =
          files.stream().filter(file -> file.endsWith(OwnFiles.MANIFEST)).toList();
      if (manifests.size() != 1) {
        throw new InputException(
            zip
                + (manifests.isEmpty()
                    ? " is not a plan: it has no " + OwnFiles.MANIFEST + "."
                    : " holds " + manifests.size() + " plans."),
            CURE);
      }
      return requireNonNull(manifests.get(0).getParent());
    } catch (IOException e) {
      throw new InputException("cannot read " + zip + " as a zip: " + Input.reason(e) + ".", CURE);
    } catch (ProviderNotFoundException e) {
      throw new InputException(zip + " is not a zip.", CURE);
    }
  }

  private static void requireWithin(Path zip, String verb, long size, long most) {
    if (size > most) {
      throw new InputException(
          zip + " " + verb + " more than the limit of " + Words.bytes(most) + ".", CURE);
    }
  }
}
