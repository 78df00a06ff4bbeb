package kafkarf.lab;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;

/** Waits on conditions. */
public final class Wait {
  private Wait() {}

  /** An exception counts as "not yet", but a failed assertion fails the test. */
  public static void until(String what, Callable<Boolean> condition) {
    until(what, Duration.ofMinutes(2), condition);
  }

  public static void until(String what, Duration most, Callable<Boolean> condition) {
    Awaitility.await(what)
        .atMost(most)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .ignoreExceptionsInstanceOf(Exception.class)
        .until(condition);
  }

  public static <T> T on(Future<T> future) {
    return TestFiles.unchecked(() -> future.get(2, TimeUnit.MINUTES));
  }
}
