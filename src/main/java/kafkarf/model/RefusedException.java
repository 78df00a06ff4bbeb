package kafkarf.model;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Guards refused a change before anything was touched. */
public final class RefusedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient List<Violation> violations;

  private final @Nullable String cure;

  public RefusedException(List<Violation> violations) {
    this(violations, null);
  }

  /** With a cure that fits the case better than the guard's own. */
  public RefusedException(List<Violation> violations, @Nullable String cure) {
    super(violations.get(0).sentence());
    this.cure = cure;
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

  public @Nullable String cure() {
    return cure;
  }
}
