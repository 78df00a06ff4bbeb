package kafkarf.run;

import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Steering;

/** Lets one process run a plan, and others ask it to stop, pause or adjust. */
public interface RunControl extends Signals {
  /** Whether some process is running the plan. */
  boolean isLocked();

  /** Becomes the runner, unless there is one. */
  boolean acquire();

  /**
   * Asks the runner to stop, for a rollback or a cancel, and takes its place. False if it has not
   * stopped in time.
   */
  boolean takeOver(Direction.Goal goal);

  /**
   * Hands a request to the runner. False if that has ended without taking it, and this process is
   * now the runner.
   */
  boolean steer(Steering steering);
}
