package kafkarf.message;

/** An error in what the operator supplied: the command line, or an input file. */
public class InputException extends ExplainedException {
  private static final long serialVersionUID = 1;

  public InputException(String problem, String cure) {
    super(problem, cure);
  }
}
