package kafkarf.message;

import org.jspecify.annotations.Nullable;

/** A failure that can be told to the operator as a cause and a cure, with no stack trace. */
public class ExplainedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Reason problem;
  private final transient Reason cure;

  public ExplainedException(Reason problem, Reason cure, @Nullable Throwable cause) {
    super(problem instanceof Reason.Text text ? text.text() : problem.toString(), cause);
    this.problem = problem;
    this.cure = cure;
  }

  public ExplainedException(Reason problem) {
    this(problem, new Reason.CureFor(problem), null);
  }

  public ExplainedException(String problem, String cure, @Nullable Throwable cause) {
    this(new Reason.Text(problem), new Reason.Text(cure), cause);
  }

  public Reason problem() {
    return problem;
  }

  public Reason cure() {
    return cure;
  }
}
