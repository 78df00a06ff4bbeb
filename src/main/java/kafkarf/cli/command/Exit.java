package kafkarf.cli.command;

import kafkarf.message.InputException;
import kafkarf.plan.guard.RefusedException;

/** The exit codes. Runbooks depend on them. */
public final class Exit {
  public static final int DONE = 0;
  public static final int FAILED = 1;
  public static final int BAD_INPUT = 2;
  public static final int REFUSED = 3;
  public static final int NOT_FINISHED = 4;

  static final int FINDINGS = 9;

  private Exit() {}

  public static int of(Exception failure) {
    if (failure instanceof RefusedException) {
      return REFUSED;
    }
    return failure instanceof InputException ? BAD_INPUT : FAILED;
  }
}
