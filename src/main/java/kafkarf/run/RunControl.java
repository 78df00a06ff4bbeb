package kafkarf.run;

import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Steering;

/** Lets one process run a plan, and others ask it to stop, pause or adjust. */
public interface RunControl extends Signals {
  /** Whether some process is running the plan. */
  boolean isLocked();

  /**
   * Takes the plan's lock, which makes this process the plan's runner. Returns false if another
   * process has the lock.
   */
  boolean acquire();

  /**
   * Asks the process that is running the plan to stop, for a rollback or a cancel, and takes its
   * lock. Returns false if that process has not stopped in time.
   */
  boolean takeOver(Direction.Goal goal);

  /**
   * Hands a request to pause or adjust to the process that is running the plan. Returns false if
   * that process ended without taking the request; this process then has the lock.
   */
  boolean steer(Steering steering);
}
