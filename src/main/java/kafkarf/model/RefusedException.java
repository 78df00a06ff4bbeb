package kafkarf.model;

import java.util.List;
import java.util.Set;

/** Guards refused a change before anything was touched. */
public final class RefusedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient List<Violation> violations;

  public RefusedException(List<Violation> violations) {
    super(violations.get(0).sentence());
    this.violations = List.copyOf(violations);
  }

  /** Throws if any of the violations is not lifted. */
  public static void unlessLifted(List<Violation> violations, Set<Guard> allowed) {
    List<Violation> standing = violations.stream().filter(v -> !v.liftedBy(allowed)).toList();
    if (!standing.isEmpty()) {
      throw new RefusedException(standing);
    }
  }

  public List<Violation> violations() {
    return violations;
  }
}
