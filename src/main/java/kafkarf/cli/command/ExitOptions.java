package kafkarf.cli.command;

import kafkarf.rollout.state.ExitCause;
import kafkarf.rollout.state.StopReason;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --detailed-exit-codes} option, and the choice of the exit code that depends on it. */
final class ExitOptions {
  @Option(
      names = "--detailed-exit-codes",
      description =
          "In place of exit 4: 5 stopped as asked, 6 stuck, 7 interrupted, 8 rolled back.")
  private boolean detailed;

  /** The exit code for a command that is unfinished for this cause; 0 if the cause is null. */
  int code(@Nullable ExitCause cause) {
    if (cause == null) {
      return Exit.DONE;
    }
    if (!detailed) {
      return Exit.NOT_FINISHED;
    }
    return switch (cause) {
      case UNFINISHED -> Exit.NOT_FINISHED;
      case STOPPED -> 5;
      case STUCK -> 6;
      case INTERRUPTED -> 7;
      case ROLLED_BACK -> 8;
    };
  }

  int code(@Nullable StopReason why) {
    if (why == null) {
      return Exit.DONE;
    }
    return why.isFailure() ? Exit.FAILED : code(why.cause());
  }
}
