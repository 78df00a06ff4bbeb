package kafkarf.model;

import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the operator has said about racks.
 *
 * @param ignored whether placement is to pay no heed to them
 * @param given racks that stand in for those which the brokers report
 * @param levels a regular expression whose groups are the levels of a rack's name
 */
public record RackRules(boolean ignored, Map<Integer, String> given, @Nullable String levels) {
  public static final RackRules NONE = new RackRules(false, Map.of(), null);

  /** Throws IllegalArgumentException. */
  public RackRules {
    if (levels != null && Pattern.compile(levels).matcher("").groupCount() < 2) {
      throw new IllegalArgumentException("it has fewer than two groups");
    }
  }

  /** The brokers with these racks and levels, whether or not those are ignored. */
  public Brokers over(Brokers brokers) {
    return given.isEmpty() && levels == null
        ? brokers
        : new Brokers(
            brokers.all().stream()
                .map(b -> given.containsKey(b.id()) ? b.withRack(given.get(b.id())) : b)
                .toList(),
            levels == null ? null : Pattern.compile(levels));
  }
}
