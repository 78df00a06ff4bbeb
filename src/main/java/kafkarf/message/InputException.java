package kafkarf.message;

/** Bad usage or bad input. */
public class InputException extends ExplainedException {
  private static final long serialVersionUID = 1;

  public InputException(String problem, String cure) {
    super(problem, cure);
  }
}
