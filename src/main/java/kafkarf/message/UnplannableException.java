package kafkarf.message;

import java.util.Collection;
import java.util.List;

/** A request cannot be planned because of some of its topics. Without those, perhaps it can. */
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
