package kafkarf.store;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import kafkarf.format.Input;
import kafkarf.model.ExplainedException;
import kafkarf.model.InputException;
import kafkarf.run.Clock;
import org.jspecify.annotations.Nullable;

/**
 * Lets one process run a plan folder, and another ask it to stop. Both are locks on a byte of one
 * empty file, so both die with their process and nothing stale is ever left behind.
 */
public final class RunLock implements AutoCloseable {
  static final String NAME = ".lock";
  private static final int RUNNER = 0;
  private static final int STOP_REQUEST = 1;
  private static final long POLL = 50;

  private final Path folder;
  private final FileChannel channel;

  public RunLock(Path folder) {
    this.folder = folder;
    try {
      channel =
          FileChannel.open(
              folder.resolve(NAME),
              StandardOpenOption.CREATE,
              StandardOpenOption.READ,
              StandardOpenOption.WRITE);
    } catch (IOException e) {
      throw new InputException(
          "cannot write to " + folder + ": " + Input.reason(e) + ".",
          "A run keeps its record there. Copy the folder to a place that you can write to.",
          e);
    }
  }

  /**
   * Whether some process is running the folder. It creates nothing, so it works on a folder that is
   * read-only.
   */
  public static boolean isHeld(Path folder) {
    try (FileChannel file = FileChannel.open(folder.resolve(NAME), StandardOpenOption.READ)) {
      return file.tryLock(RUNNER, 1, true) == null;
    } catch (OverlappingFileLockException e) {
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /**
   * Becomes the runner, unless there is one. It tries twice, because {@link #isHeld} takes the lock
   * for an instant.
   */
  public boolean acquire(Clock clock) {
    if (lock(RUNNER) != null) {
      return true;
    }
    clock.sleep(POLL);
    return lock(RUNNER) != null;
  }

  /** Asks the runner to stop, and takes its place. False if it has not stopped in time. */
  public boolean takeOver(Clock clock, long patience) {
    FileLock request = null;
    for (long since = clock.now(); clock.now() - since < patience; clock.sleep(POLL)) {
      request = request != null ? request : lock(STOP_REQUEST);
      if (lock(RUNNER) != null) {
        release(request);
        return true;
      }
    }
    release(request);
    return false;
  }

  public boolean stopRequested() {
    FileLock probe = lock(STOP_REQUEST);
    release(probe);
    return probe == null;
  }

  private @Nullable FileLock lock(int position) {
    try {
      return channel.tryLock(position, 1, false);
    } catch (OverlappingFileLockException e) {
      return null;
    } catch (IOException e) {
      throw unlockable(e);
    }
  }

  private void release(@Nullable FileLock lock) {
    try {
      if (lock != null) {
        lock.release();
      }
    } catch (IOException e) {
      throw unlockable(e);
    }
  }

  private ExplainedException unlockable(IOException e) {
    return new ExplainedException(
        "cannot lock " + folder + ": " + Input.reason(e) + ".",
        "Move the folder to a file system that supports locks, such as a local disk.",
        e);
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw unlockable(e);
    }
  }
}
