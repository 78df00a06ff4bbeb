package kafkarf.cli.command;

import kafkarf.cli.view.Ending;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.state.ExitCause;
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
  Ending of(@Nullable ExitCause cause) {
    if (cause == null) {
      return new Ending(Exit.DONE, null);
    }
    int code =
        switch (cause) {
          case UNFINISHED -> Exit.NOT_FINISHED;
          case STOPPED -> Exit.STOPPED;
          case STUCK -> Exit.STUCK;
          case INTERRUPTED -> Exit.INTERRUPTED;
          case ROLLED_BACK -> Exit.ROLLED_BACK;
        };
    return new Ending(detailed ? code : Exit.NOT_FINISHED, cause);
  }

  Ending of(RunResult result) {
    return result.outcome() == RunResult.Outcome.FAILED
        ? new Ending(Exit.FAILED, null)
        : of(result.why() == null ? null : result.why().cause());
  }
}
