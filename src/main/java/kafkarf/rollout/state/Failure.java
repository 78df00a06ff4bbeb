package kafkarf.rollout.state;

/**
 * Why the cluster did not confirm a request, or one item of a request.
 *
 * @param lacksAcl whether the request was denied for want of a permission, and not by a policy
 */
public record Failure(Kind kind, String message, boolean lacksAcl) {
  public Failure(Kind kind, String message) {
    this(kind, message, false);
  }

  /** Whether the failed request may have been applied, and whether trying again can help. */
  public enum Kind {
    /** A timeout or a passing fault. The request may or may not have been applied: read again. */
    UNKNOWN,
    /** Not applied, because of the state that the partition was in. */
    REJECTED,
    /** Not applied, and never will be: no permission, a policy, or a broker that is too old. */
    DENIED
  }
}
