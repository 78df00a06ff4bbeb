package kafkarf.app;

import java.util.function.Supplier;
import kafkarf.message.Notice;
import kafkarf.model.Timeouts;
import kafkarf.run.ClusterReader;
import org.jspecify.annotations.Nullable;

/** Receives each new status of a plan or a cluster under {@code --watch}. */
public interface Watcher<T> {
  void update(T status);

  void warn(Notice warning);

  /** Whether nobody reads the updates any more, so that the watch should end. */
  boolean hasGone();

  /**
   * Observes the cluster. With a watcher, it retries through a controller's restart or a network
   * fault. Without one, the first failure is thrown.
   */
  static <R> R throughOutage(
      @Nullable Watcher<?> watcher, ClusterReader reader, Supplier<R> observe) {
    return watcher == null
        ? observe.get()
        : reader.throughOutage(observe, Timeouts.LONG, watcher::hasGone, watcher::warn);
  }
}
