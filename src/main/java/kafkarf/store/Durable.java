package kafkarf.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.SplittableRandom;
import java.util.zip.CheckedOutputStream;
import kafkarf.format.Digest;

/** Writes that survive a crash, and appear whole or not at all. */
public final class Durable {
  /** Produces a file's bytes. */
  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private Durable() {}

  /** Creates a file, forces it to disk, and returns its digest. */
  static String create(Path file, Content content) throws IOException {
    Digest digest = new Digest();
    try (FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      content.writeTo(new CheckedOutputStream(Channels.newOutputStream(channel), digest));
      channel.force(false);
    }
    return digest.toString();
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
    // Windows cannot open a folder, and does not need to.
    if (File.separatorChar == '/') {
      try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
        channel.force(true);
      }
    }
  }
}
