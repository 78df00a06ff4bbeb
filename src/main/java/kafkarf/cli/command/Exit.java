package kafkarf.cli.command;

import kafkarf.rollout.RunResult;

/** The exit codes. Runbooks depend on them. */
public final class Exit {
  public static final int DONE = 0;
  public static final int FAILED = 1;
  public static final int BAD_INPUT = 2;
  public static final int REFUSED = 3;
  public static final int NOT_FINISHED = 4;

  private Exit() {}

  static int of(RunResult result) {
    return switch (result.outcome()) {
      case COMPLETE -> DONE;
      case STOPPED -> NOT_FINISHED;
      case FAILED -> FAILED;
    };
  }
}
