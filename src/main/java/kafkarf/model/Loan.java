package kafkarf.model;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A setting that a run has borrowed.
 *
 * @param prior the override to put back, or null if there was none
 * @param ours the values, or in a list the entries, that the run has written or is about to. If
 *     there are none, somebody else's value stands and there is nothing to put back.
 */
public record Loan(@Nullable String prior, Set<String> ours) {
  public Loan {
    ours = Set.copyOf(ours);
  }

  public boolean yielded() {
    return ours.isEmpty();
  }
}
