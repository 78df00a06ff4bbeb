package kafkarf.store;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import kafkarf.format.OwnFiles;

/**
 * A plan folder that is being written under a temporary name. Unless {@link #moveTo} puts it in
 * place, it is deleted on close, or when the process is told to end.
 */
final class FolderDraft implements AutoCloseable {
  /** The entry that the root of a new volume has. A folder with only this entry counts as empty. */
  private static final String NOT_CONTENT = "lost+found";

  private final Path path;
  private final List<Path> createdParents = new ArrayList<>();
  private final Thread onExit = new Thread(this::discard);

  /**
   * Chooses the draft's temporary path. It is inside the target folder {@code near} if that exists
   * and is writable, because a rename cannot cross a mount point; otherwise it is beside the
   * target.
   */
  FolderDraft(Path near) throws IOException {
    Path real = resolved(near);
    path =
        DurableFiles.draftBeside(
            Files.isDirectory(real) && Files.isWritable(real)
                ? real.resolve(OwnFiles.MANIFEST)
                : real);
    for (Path parent = path.getParent();
        parent != null && !Files.exists(parent);
        parent = parent.getParent()) {
      createdParents.add(parent);
    }
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  private static Path resolved(Path path) throws IOException {
    return Files.exists(path) ? path.toRealPath() : path.toAbsolutePath().normalize();
  }

  Path create() throws IOException {
    return Files.createDirectories(path);
  }

  boolean fits(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return !Files.exists(folder);
    }
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.allMatch(
          entry -> entry.endsWith(path.getFileName()) || entry.endsWith(NOT_CONTENT));
    }
  }

  /**
   * Puts the draft in place as the given folder. If that folder exists, the files are moved into it
   * one by one, with plan.json last, so that the folder counts as a plan only once it is complete.
   */
  synchronized void moveTo(Path folder) throws IOException {
    if (Files.isDirectory(folder)) {
      try (Stream<Path> entries = Files.list(path)) {
        for (Path entry :
            entries
                .sorted(Comparator.comparing(each -> each.endsWith(OwnFiles.MANIFEST)))
                .toList()) {
          Files.move(entry, folder.resolve(entry.getFileName()));
        }
      }
      DurableFiles.forceFolder(folder);
    } else {
      DurableFiles.rename(path, resolved(folder));
    }
    createdParents.clear();
  }

  /**
   * Deletes the draft, and any parent folders that were created for it. It tries repeatedly,
   * because other threads may still be adding files. Failures are ignored, so that they do not hide
   * the error that led here.
   */
  private synchronized void discard() {
    for (int tries = 0; tries < 100 && Files.exists(path); tries++) {
      delete(path.toFile());
    }
    createdParents.forEach(parent -> parent.toFile().delete());
  }

  private static void delete(File file) {
    Stream.of(requireNonNullElse(file.listFiles(), new File[0])).forEach(FolderDraft::delete);
    file.delete();
  }

  @Override
  public void close() {
    discard();
    try {
      Runtime.getRuntime().removeShutdownHook(onExit);
    } catch (IllegalStateException ending) {
      // The hook is running already.
    }
  }
}
