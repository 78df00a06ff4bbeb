package kafkarf.run;

import kafkarf.rollout.state.Steering;
import kafkarf.rollout.state.StopReason;
import org.jspecify.annotations.Nullable;

/** The requests that reach a run from outside: to stop, to pause, or to change its limits. */
public interface Signals {
  Signals NONE = () -> null;

  /** Why the runner should stop now, or null. */
  @Nullable StopReason stopRequest();

  /**
   * Takes the operator's next request to pause the run or adjust its limits, and acknowledges the
   * request to its sender. Null if there is none.
   */
  default @Nullable Steering steering() {
    return null;
  }
}
