package kafkarf.run;

import kafkarf.model.ExplainedException;
import org.jspecify.annotations.Nullable;

/** The cluster could not be read. */
public final class ClusterException extends ExplainedException {
  private static final long serialVersionUID = 1;

  private final boolean passing;

  public ClusterException(String problem, String cure, boolean passing, @Nullable Throwable cause) {
    super(problem, cure, cause);
    this.passing = passing;
  }

  /** Whether the same call may well succeed later. If not, it is forbidden or unsupported. */
  public boolean passing() {
    return passing;
  }
}
