package kafkarf.cli.command;

import kafkarf.rollout.state.ExitCause;
import kafkarf.rollout.state.StopReason;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How much an exit code tells. */
final class ExitOptions {
  @Option(
      names = "--detailed-exit-codes",
      description =
          "In place of exit 4: 5 stopped as asked, 6 stuck, 7 interrupted, 8 rolled back.")
  private boolean detailed;

  /** No cause means done. */
  int code(@Nullable ExitCause cause) {
    if (cause == null || !detailed) {
      return cause == null ? Exit.DONE : Exit.NOT_FINISHED;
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
    return why == null ? Exit.DONE : why.isFailure() ? Exit.FAILED : code(why.cause());
  }
}
