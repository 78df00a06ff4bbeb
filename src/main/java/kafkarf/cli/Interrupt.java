package kafkarf.cli;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Turns Ctrl-C, or a request to terminate, into a request that the run can finish its step for. */
final class Interrupt implements AutoCloseable {
  /**
   * The record is always ahead of the cluster, so giving up on a run that will not stop loses
   * nothing.
   */
  private static final long PATIENCE_SECONDS = 30;

  private final Terminal terminal;
  private final Thread hook = new Thread(this::awaitRun, "interrupt");
  private final CountDownLatch finished = new CountDownLatch(1);
  private volatile boolean requested;
  private volatile int exit = Exit.NOT_FINISHED;

  Interrupt(Terminal terminal) {
    this.terminal = terminal;
    Runtime.getRuntime().addShutdownHook(hook);
  }

  boolean requested() {
    return requested;
  }

  /** Notes the code to exit with if the process is already shutting down. */
  int exit(int code) {
    exit = code;
    return code;
  }

  private void awaitRun() {
    requested = true;
    try {
      if (!finished.await(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
        terminal.note(
            "Interrupted. Copies in flight go on, throttled; kafka-rf status says what is left.");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    Runtime.getRuntime().halt(exit);
  }

  @Override
  public void close() {
    finished.countDown();
    if (!requested) {
      Runtime.getRuntime().removeShutdownHook(hook);
    }
  }
}
