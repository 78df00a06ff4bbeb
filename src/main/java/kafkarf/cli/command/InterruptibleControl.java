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
 * Adds Ctrl-C, and a request to terminate, to what stops a run in good order once it has the lock.
 */
final class InterruptibleControl extends RunLocks {
  /**
   * The record is always ahead of the cluster, so giving up on a run that will not stop loses
   * nothing.
   */
  private static final long STOP_WITHIN_SECONDS = 30;

  private final Terminal terminal;
  private final Thread hook = new Thread(this::awaitRun, "interrupt");
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile boolean requested;
  private volatile int exit;

  /** {@code exit} is the code for a run that does not stop in time. */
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

  /** Notes the code to exit with if the process is already shutting down. */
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
