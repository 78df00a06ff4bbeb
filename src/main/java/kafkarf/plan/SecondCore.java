package kafkarf.plan;

import java.util.concurrent.ForkJoinTask;
import java.util.function.Supplier;

/**
 * Works out a value on another processor core while the caller goes on. This is the only use of
 * threads in planning and auditing. The work may only read, so that the result is the same as on
 * one core.
 */
public final class SecondCore {
  private SecondCore() {}

  /** Starts the work. The supplier that is returned waits for the result. */
  public static <T> Supplier<T> start(Supplier<T> work) {
    ForkJoinTask<T> task = ForkJoinTask.adapt(work::get).fork();
    return task::join;
  }
}
