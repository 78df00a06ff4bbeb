package kafkarf.cli.command;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import kafkarf.cli.view.Terminal;
import kafkarf.rollout.state.StopReason;
import kafkarf.run.Clock;
import kafkarf.store.RunLocks;
import kafkarf.store.RunPlaces;
import org.jspecify.annotations.Nullable;

/**
 * A plan's locks, with Ctrl-C and SIGTERM handled: once the lock has been asked for, either signal
 * makes the run stop in good order before the process exits.
 */
final class InterruptibleControl extends RunLocks {
  /**
   * How long to wait for an interrupted run to stop before exiting anyway. Giving up loses nothing,
   * because a run saves its record before each change to the cluster.
   */
  private static final long STOP_WITHIN_SECONDS = 30;

  private final Terminal terminal;
  private final Thread hook = new Thread(this::awaitRun, "interrupt");
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile boolean requested;
  private volatile int exit;

  /**
   * Makes the control for one run. {@code exit} is the exit code to use if an interrupted run does
   * not stop in time.
   */
  InterruptibleControl(RunPlaces places, Clock clock, Terminal terminal, int exit) {
    super(places, clock);
    this.exit = exit;
    this.terminal = terminal;
  }

  @Override
  public boolean acquire() {
    Runtime.getRuntime().addShutdownHook(hook);
    return super.acquire();
  }

  @Override
  public @Nullable StopReason stopRequest() {
    return requested ? StopReason.INTERRUPTED : super.stopRequest();
  }

  /** Sets the code to exit with if a signal is already shutting the process down. */
  void exitWith(int code) {
    exit = code;
  }

  private void awaitRun() {
    requested = true;
    try {
      if (!closed.await(STOP_WITHIN_SECONDS, TimeUnit.SECONDS)) {
        terminal.toStderr(
            "Interrupted. Copies in flight go on, throttled; kafka-rf status says what is left.");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    Runtime.getRuntime().halt(exit);
  }

  @Override
  public void close() {
    closed.countDown();
    if (!requested) {
      Runtime.getRuntime().removeShutdownHook(hook);
    }
    super.close();
  }
}
