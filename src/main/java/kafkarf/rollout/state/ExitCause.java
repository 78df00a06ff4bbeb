package kafkarf.rollout.state;

/**
 * Why a plan is not finished, in the broad classes that decide the exit code, so that a job
 * scheduler can tell whether to retry. The names appear in JSON output.
 */
public enum ExitCause {
  /** The plan has not been started, or is still under way. */
  UNFINISHED,
  /** The run stopped early because the operator asked for that. */
  STOPPED,
  /** The plan cannot go on until the cluster recovers, or somebody acts. */
  STUCK,
  /** The process that ran the plan was ended, and another can go on at once. */
  INTERRUPTED,
  ROLLED_BACK
}
