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
    /** The cluster refused the request because of the state that the partition was in. */
    REJECTED,
    /**
     * The cluster refused the request, and trying again cannot help: a permission is missing, a
     * policy forbids it, or a broker is too old.
     */
    DENIED
  }
}
