package kafkarf.plan.guard;

import static java.util.stream.Collectors.groupingBy;

import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import kafkarf.message.Words;
import kafkarf.model.Move;
import kafkarf.model.Replicas;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a guard objects to, such as a partition that would fall below min ISR.
 *
 * @param subject a {@link PartitionId}, or words such as "broker 4"
 * @param detail what is wrong, in words that follow the subject's name
 * @param move the move at fault, where a cure depends on it
 */
public record Violation(Guard guard, Object subject, String detail, @Nullable Move move) {
  public static final String NONE_OF_THE_TOPICS =
      "has none of the plan's topics, or only others of the same names";
  public static final String ALLOWS_UNCLEAN =
      "allows unclean elections, so losing a leader during a copy can lose records";

  public Violation(Guard guard, Object subject, String detail) {
    this(guard, subject, detail, null);
  }

  public static String inFlight(Replicas source, Replicas target) {
    return "has a reassignment in progress, from %s to %s".formatted(source, target);
  }

  public boolean liftedBy(Set<Guard> allowed) {
    return guard.liftable() && allowed.contains(guard);
  }

  public static SortedMap<Guard, List<Violation>> byGuard(List<Violation> violations) {
    return violations.stream()
        .collect(groupingBy(Violation::guard, TreeMap::new, Collectors.toList()));
  }

  /** Describes the first violation, and says how many more there are. */
  public static String first(List<Violation> cases) {
    return cases.get(0)
        + (cases.size() > 1 ? ", and " + Words.number(cases.size() - 1) + " more" : "");
  }

  public static String blocked(Guard guard, List<Violation> cases) {
    return "Blocked by %s: %s.".formatted(guard.id(), first(cases));
  }

  @Override
  public String toString() {
    return subject + " " + detail;
  }
}
