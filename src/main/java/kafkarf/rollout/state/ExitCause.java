package kafkarf.rollout.state;

/** Why a plan is not finished, as far as a scheduler cares. The names appear in JSON output. */
public enum ExitCause {
  /** Not started, or on its way. */
  UNFINISHED,
  /** As the operator asked. */
  STOPPED,
  /** It needs the cluster to recover, or somebody to act. */
  STUCK,
  /** Its runner was ended, and another can go on at once. */
  INTERRUPTED,
  ROLLED_BACK
}
