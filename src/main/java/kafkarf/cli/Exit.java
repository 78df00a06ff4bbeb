package kafkarf.cli;

/** The exit codes. Runbooks depend on them. */
final class Exit {
  static final int DONE = 0;
  static final int FAILED = 1;
  static final int BAD_INPUT = 2;
  static final int REFUSED = 3;
  static final int NOT_FINISHED = 4;

  private Exit() {}
}
