package kafkarf.run;

import kafkarf.rollout.state.StopReason;
import org.jspecify.annotations.Nullable;

/** Lets one process run a plan, and others ask it to stop. */
public interface RunControl {
  /** Whether some process is running the plan. */
  boolean isHeld();

  /** Becomes the runner, unless there is one. */
  boolean acquire();

  /** Asks the runner to stop, and takes its place. False if it has not stopped in time. */
  boolean takeOver();

  /** Why the runner should stop now, or null. */
  @Nullable StopReason stopRequest();
}
