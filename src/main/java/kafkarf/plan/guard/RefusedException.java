package kafkarf.plan.guard;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Thrown when guards refuse a change, before anything has been touched. */
public final class RefusedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient List<Violation> violations;

  private final transient Map<Guard, String> cures;

  public RefusedException(List<Violation> violations) {
    this(violations, Map.of());
  }

  /**
   * A refusal with advice of its own for some guards, which takes the place of their usual {@link
   * Guard#cure}.
   */
  public RefusedException(List<Violation> violations, Map<Guard, String> cures) {
    super(violations.get(0).toString());
    this.cures = Map.copyOf(cures);
    this.violations = List.copyOf(violations);
  }

  /**
   * The refusal for a cluster that is not the expected one. The cluster id is null if the input is
   * describe text.
   */
  public static RefusedException wrongCluster(@Nullable String id, String detail) {
    return new RefusedException(
        List.of(
            new Violation(
                Guard.WRONG_CLUSTER, id == null ? "the input" : "cluster " + id, detail)));
  }

  /**
   * Refuses the change by throwing, unless the operator has waived every violated guard. {@code
   * allowed} has the waived guards; some guards cannot be waived.
   */
  public static void unlessLifted(List<Violation> violations, Set<Guard> allowed) {
    List<Violation> refusing = violations.stream().filter(v -> !v.liftedBy(allowed)).toList();
    if (!refusing.isEmpty()) {
      throw new RefusedException(refusing);
    }
  }

  public List<Violation> violations() {
    return violations;
  }

  public Map<Guard, String> cures() {
    return cures;
  }
}
