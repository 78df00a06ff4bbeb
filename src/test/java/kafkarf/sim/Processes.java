package kafkarf.sim;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Semaphore;
import kafkarf.run.Clock;

/**
 * Runs several scripts on the simulator's clock. Each has a thread, but only one runs at a time, in
 * an order that the seed decides.
 */
final class Processes implements Clock {
  private static final class Sleeper {
    final Semaphore go = new Semaphore(0);
    long wakesAt;
  }

  private final SimCluster cluster;
  private final List<Sleeper> alive = new ArrayList<>();
  private Sleeper current;
  private Throwable failure;

  Processes(SimCluster cluster) {
    this.cluster = cluster;
  }

  /** Returns when all have ended, and throws what the first to fail threw. */
  void run(List<Runnable> scripts) {
    Semaphore ended = new Semaphore(0);
    for (Runnable script : scripts) {
      Sleeper process = new Sleeper();
      alive.add(process);
      new Thread(
              () -> {
                process.go.acquireUninterruptibly();
                try {
                  script.run();
                } catch (AssertionError | RuntimeException e) {
                  failure = failure == null ? e : failure;
                }
                alive.remove(process);
                wakeNext();
                ended.release();
              })
          .start();
    }
    wakeNext();
    ended.acquireUninterruptibly(scripts.size());
    if (failure != null) {
      throw new AssertionError(failure.getMessage(), failure);
    }
  }

  @Override
  public long now() {
    return cluster.now();
  }

  /** Lets the others run until it is this one's time. */
  @Override
  public void sleep(long millis) {
    long until = cluster.now() + millis;
    Sleeper self = current;
    if (self != null) {
      self.wakesAt = until;
      wakeNext();
      self.go.acquireUninterruptibly();
      Referee.require(failure == null, "another process has failed");
    }
    cluster.sleep(Math.max(0, until - cluster.now()));
  }

  private void wakeNext() {
    current = alive.stream().min(Comparator.comparingLong(process -> process.wakesAt)).orElse(null);
    if (current != null) {
      current.go.release();
    }
  }
}
