package kafkarf.cli.command;

/** The exit codes. Runbooks depend on them. */
public final class Exit {
  public static final int DONE = 0;
  public static final int FAILED = 1;
  public static final int BAD_INPUT = 2;
  public static final int REFUSED = 3;
  public static final int NOT_FINISHED = 4;

  private Exit() {}
}
