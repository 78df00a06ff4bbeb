package kafkarf.message;

import java.util.Collection;
import java.util.List;

/**
 * Thrown when a request cannot be planned because of certain topics, which it names. A request
 * without those topics may succeed.
 */
public final class UnplannableException extends InputException {
  private static final long serialVersionUID = 1;

  private final transient List<String> topics;

  public UnplannableException(Collection<String> topics, String problem, String cure) {
    super(problem, cure);
    this.topics = List.copyOf(topics);
  }

  public List<String> topics() {
    return topics;
  }
}
