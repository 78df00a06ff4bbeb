package kafkarf.model;

import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The operator's options for racks: whether to ignore them, which rack each broker is in, and how
 * to read rack names.
 *
 * @param ignored whether placement ignores racks
 * @param given racks by broker id, which replace the racks that those brokers report
 * @param levels a regular expression whose groups split a rack's name into levels, such as site and
 *     rack
 */
public record RackRules(boolean ignored, Map<Integer, String> given, @Nullable String levels) {
  public static final RackRules NONE = new RackRules(false, Map.of(), null);

  /**
   * Throws IllegalArgumentException unless {@code levels} is null, or a regular expression with at
   * least two groups.
   */
  public RackRules {
    if (levels != null && Pattern.compile(levels).matcher("").groupCount() < 2) {
      throw new IllegalArgumentException("it has fewer than two groups");
    }
  }

  /**
   * Returns the brokers with the given racks and levels applied, even if {@code ignored} is set.
   */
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
