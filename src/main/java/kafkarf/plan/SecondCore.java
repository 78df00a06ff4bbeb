package kafkarf.plan;

import java.util.concurrent.ForkJoinTask;
import java.util.function.Supplier;

/**
 * Works out a value on another processor core while the caller goes on. This is the planner's only
 * use of threads. The work may only read, so that the result is the same as on one core.
 */
final class SecondCore {
  private SecondCore() {}

  /** Starts the work. The supplier that is returned waits for the result. */
  static <T> Supplier<T> start(Supplier<T> work) {
    ForkJoinTask<T> task = ForkJoinTask.adapt(work::get).fork();
    return task::join;
  }
}
