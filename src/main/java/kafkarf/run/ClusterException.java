package kafkarf.run;

import kafkarf.message.ExplainedException;

/**
 * Thrown when the cluster cannot be read. It carries no cause: the Kafka client's own message may
 * contain a secret, and a stack trace would show it.
 */
public final class ClusterException extends ExplainedException {
  private static final long serialVersionUID = 1;

  private final boolean passing;

  public ClusterException(String problem, String cure, boolean passing) {
    super(problem, cure);
    this.passing = passing;
  }

  /** A failure that trying again will not cure. */
  public static ClusterException lasting(String problem, String cure) {
    return new ClusterException(problem, cure, false);
  }

  /** Whether the same call may well succeed later. If not, it is forbidden or unsupported. */
  public boolean passing() {
    return passing;
  }
}
