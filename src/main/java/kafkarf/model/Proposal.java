package kafkarf.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A plan with everything that is written about it.
 *
 * @param options the options that shaped it, by flag name, as JSON-like values
 * @param allowed the guards that fired and were lifted
 */
public record Proposal(
    Plan plan,
    Figures figures,
    Map<String, @Nullable Object> options,
    List<LeftAlone> leftAlone,
    List<Guard> allowed,
    List<String> warnings) {

  /** Selected partitions of one topic that do not change. */
  public record LeftAlone(String topic, int partitions, Reason reason) {}

  /** Why a selected partition does not change. */
  public enum Reason {
    AT_TARGET("already at the target"),
    ABOVE_TARGET("above the target; --lower lowers them"),
    INTERNAL("internal and above the target; they are lowered only by name"),
    LEADERLESS("without a leader"),
    MARKED_FOR_DELETION("marked for deletion");

    private final String why;

    Reason(String why) {
      this.why = why;
    }

    public String why() {
      return why;
    }
  }
}
