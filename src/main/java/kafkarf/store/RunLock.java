package kafkarf.store;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import kafkarf.format.Json;
import kafkarf.format.OwnFiles;
import kafkarf.format.input.Input;
import kafkarf.message.ExplainedException;
import kafkarf.message.InputException;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Steering;
import kafkarf.rollout.state.StopReason;
import kafkarf.run.Clock;
import kafkarf.run.RunControl;
import org.jspecify.annotations.Nullable;

/**
 * The lock that lets only one process, the runner, use a folder, and through which other processes
 * ask the runner to stop, pause or adjust.
 *
 * <p>Being the runner and each kind of request are locks on different bytes of one empty file, so
 * they end when their process dies. A request to pause or adjust also writes a request file, which
 * counts only while its sender holds the sender's lock. The runner deletes that file to acknowledge
 * it.
 */
final class RunLock implements RunControl, AutoCloseable {
  private static final int RUNNER = 0;
  private static final int STOP_REQUEST = 1;
  private static final int SENDER = 2;
  private static final int FOR_ROLLBACK = 3;
  private static final long STEER_WITHIN = 60_000;
  private static final long POLL = 50;
  private static final long TAKE_OVER_WITHIN = 120_000;

  private final Clock clock;
  private final Path folder;
  private @Nullable FileChannel channel;
  private boolean owned;

  /**
   * Prepares a lock on a folder. Neither the folder nor the lock file is created until a lock is
   * first tried.
   */
  RunLock(Path folder, Clock clock) {
    this.folder = folder;
    this.clock = clock;
  }

  RunLock(Path folder) {
    this(folder, Clock.SYSTEM);
  }

  private FileChannel channel() {
    try {
      if (channel == null) {
        Files.createDirectories(folder);
        channel = FileChannel.open(folder.resolve(OwnFiles.LOCK), CREATE, READ, WRITE);
      }
      return channel;
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  /**
   * Whether any process, including this one, holds the runner's lock. The check creates nothing, so
   * it works on a read-only folder.
   */
  @Override
  public boolean isLocked() {
    // Closing a second channel would release this process's locks.
    if (owned || !Files.exists(folder.resolve(OwnFiles.LOCK))) {
      return owned;
    }
    try (FileChannel file = FileChannel.open(folder.resolve(OwnFiles.LOCK), READ)) {
      return file.tryLock(RUNNER, 1, true) == null;
    } catch (OverlappingFileLockException e) {
      return true;
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private InputException unusable(IOException e) {
    Path file = folder.resolve(OwnFiles.LOCK);
    return Files.exists(file)
        ? new InputException(
            "cannot open the lock file " + file + ": " + Input.reason(e) + ".",
            "Another user may have left it. If nobody is running the plan, delete it; otherwise"
                + " mend its permissions.")
        : new InputException(
            "cannot write to " + folder + ": " + Input.reason(e) + ".",
            "A run keeps its lock and its record there. Make room, or mend the permissions.");
  }

  /**
   * Takes the runner's lock, and returns false if another process holds it. It tries twice, because
   * another process's {@link #isLocked} takes the lock for an instant.
   */
  @Override
  public boolean acquire() {
    if (tryAcquire()) {
      return true;
    }
    clock.sleep(POLL);
    return tryAcquire();
  }

  boolean tryAcquire() {
    owned = owned || lock(RUNNER) != null;
    return owned;
  }

  @Override
  public boolean takeOver(Direction.Goal goal) {
    FileLock purpose = null;
    FileLock request = null;
    for (long since = clock.now();
        !tryAcquire() && clock.now() - since < TAKE_OVER_WITHIN;
        clock.sleep(POLL)) {
      if (purpose == null && goal == Direction.Goal.ROLLBACK) {
        purpose = lock(FOR_ROLLBACK);
      }
      if (request == null) {
        request = lock(STOP_REQUEST);
      }
    }
    release(request);
    release(purpose);
    return owned;
  }

  @Override
  public @Nullable StopReason stopRequest() {
    if (!isLocked(STOP_REQUEST)) {
      return null;
    }
    return isLocked(FOR_ROLLBACK) ? StopReason.ROLLING_BACK : StopReason.TAKEN_OVER;
  }

  private boolean isLocked(int position) {
    FileLock probe = lock(position);
    release(probe);
    return probe == null;
  }

  @Override
  public boolean steer(Steering steering) {
    Path file = folder.resolve(OwnFiles.REQUEST);
    FileLock sender = null;
    try {
      for (long since = clock.now(); clock.now() - since < STEER_WITHIN; clock.sleep(POLL)) {
        if (sender == null && (sender = lock(SENDER)) != null) {
          DurableFiles.replace(file, Json.line(steering));
        }
        if (sender != null && Files.notExists(file)) {
          return true;
        }
        if (tryAcquire()) {
          return sender != null && !Files.deleteIfExists(file);
        }
      }
      if (sender != null && !Files.deleteIfExists(file)) {
        return true;
      }
      throw noAnswer(folder.toString());
    } catch (IOException e) {
      throw unlockable(e);
    } finally {
      release(sender);
    }
  }

  @Override
  public @Nullable Steering steering() {
    Path file = folder.resolve(OwnFiles.REQUEST);
    if (Files.notExists(file)) {
      return null;
    }
    FileLock abandoned = lock(SENDER);
    try {
      Steering steering =
          abandoned == null ? Json.read(Files.readAllBytes(file), Steering.class) : null;
      return Files.deleteIfExists(file) ? steering : null;
    } catch (IOException e) {
      // A request that cannot be read must not end the run. Its sender gets no answer, and says so.
      return null;
    } finally {
      release(abandoned);
    }
  }

  private @Nullable FileLock lock(int position) {
    try {
      return channel().tryLock(position, 1, false);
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
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      throw unlockable(e);
    }
  }

  static ExplainedException noAnswer(String plan) {
    return new ExplainedException(
        "the kafka-rf that is running %s did not take the request, and goes on as it was."
            .formatted(plan),
        "It may be waiting for the cluster. Stop it with Ctrl-C, and run this again.");
  }
}
