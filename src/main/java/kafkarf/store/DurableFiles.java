package kafkarf.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.SplittableRandom;
import kafkarf.format.stored.Digests;

/**
 * Writes files so that they survive a crash. A file that is replaced changes whole or not at all.
 */
public final class DurableFiles {

  private DurableFiles() {}

  /** Creates a file, forces it to disk, and returns its digest. */
  static String create(Path file, Digests.Content content) throws IOException {
    try (FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      String digest = Digests.writeV1(content, Channels.newOutputStream(channel));
      channel.force(false);
      return digest;
    }
  }

  static String create(Path file, String text) throws IOException {
    return create(file, out -> out.write(text.getBytes(UTF_8)));
  }

  /** Replaces a file, so that a reader sees the old text or the new one. */
  public static void replace(Path file, String text) throws IOException {
    Path draft = draftBeside(file);
    try {
      create(draft, text);
      rename(draft, file);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /**
   * Whether a folder is writable or, if it does not exist, could be created. This check creates
   * nothing.
   */
  static boolean canWriteIn(Path folder) {
    Path nearest = folder.toAbsolutePath();
    while (!Files.exists(nearest) && nearest.getParent() != null) {
      nearest = nearest.getParent();
    }
    return Files.isDirectory(nearest) && Files.isWritable(nearest);
  }

  static Path draftBeside(Path path) {
    return path.toAbsolutePath()
        .resolveSibling(
            ".kafka-rf-" + Long.toHexString(new SplittableRandom().nextLong()) + ".tmp");
  }

  static void rename(Path draft, Path target) throws IOException {
    Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    forceFolder(requireNonNull(draft.getParent()));
  }

  static void forceFolder(Path folder) throws IOException {
    // Windows cannot open a folder to force it to disk, and does not need to.
    if (File.separatorChar == '/') {
      try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
        channel.force(true);
      }
    }
  }
}
