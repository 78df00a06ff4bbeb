package kafkarf.app;

import java.util.function.Supplier;
import kafkarf.message.Notice;
import kafkarf.rollout.state.Timeouts;
import kafkarf.run.ClusterReader;
import org.jspecify.annotations.Nullable;

/** Who follows a plan or a cluster under --watch. */
public interface Watcher<T> {
  void update(T status);

  void warn(Notice warning);

  boolean hasGone();

  /** A watch outlasts a controller's restart or a network fault. A single look does not. */
  static <R> R throughOutage(
      @Nullable Watcher<?> watcher, ClusterReader reader, Supplier<R> observe) {
    return watcher == null
        ? observe.get()
        : reader.throughOutage(observe, Timeouts.LONG, watcher::hasGone, watcher::warn);
  }
}
