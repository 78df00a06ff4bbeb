package kafkarf.message;

import org.jspecify.annotations.Nullable;

/**
 * A failure that is shown to the operator as a problem and what to do about it (the cure), with no
 * stack trace.
 */
public class ExplainedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String cure;

  public ExplainedException(String problem, String cure, @Nullable Throwable cause) {
    super(problem, cause);
    this.cure = cure;
  }

  public ExplainedException(String problem, String cure) {
    this(problem, cure, null);
  }

  public String problem() {
    return String.valueOf(getMessage());
  }

  public String cure() {
    return cure;
  }
}
