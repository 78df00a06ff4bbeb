package kafkarf.plan.guard;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Guards refused a change before anything was touched. */
public final class RefusedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient List<Violation> violations;

  private final transient Map<Guard, String> cures;

  public RefusedException(List<Violation> violations) {
    this(violations, Map.of());
  }

  /** With cures that fit the case better than the guards' own. */
  public RefusedException(List<Violation> violations, Map<Guard, String> cures) {
    super(violations.get(0).toString());
    this.cures = Map.copyOf(cures);
    this.violations = List.copyOf(violations);
  }

  /** The id is null for describe text. */
  public static RefusedException wrongCluster(@Nullable String id, String detail) {
    return new RefusedException(
        List.of(
            new Violation(
                Guard.WRONG_CLUSTER, id == null ? "the input" : "cluster " + id, detail)));
  }

  /** Throws if any of the violations is not lifted. */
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
