package kafkarf.message;

/** Bad usage or bad input. */
public final class InputException extends ExplainedException {
  private static final long serialVersionUID = 1;

  public InputException(Reason problem) {
    super(problem);
  }

  public InputException(String problem, String cure) {
    super(problem, cure, null);
  }

  public InputException(String problem, Reason cure) {
    super(new Reason.Text(problem), cure, null);
  }
}
