package kafkarf.cli.command;

import java.nio.file.Path;
import kafkarf.app.Session;
import kafkarf.cli.view.RunLog;
import kafkarf.cli.view.Terminal;
import picocli.CommandLine.Parameters;

/**
 * The base class of the commands that take a PLAN argument and run one job on it: execute,
 * rollback, adjust and pause.
 */
abstract class RunCommand extends ChangeCommand {
  @Parameters(
      paramLabel = "PLAN",
      description = "A plan folder, a zip of one, or a reassignment file.")
  private Path path = Path.of("");

  RunCommand(Terminal terminal, Backend backend) {
    super(terminal, backend);
  }

  abstract Session.Job job();

  @Override
  final int act(RunLog log) {
    log.metrics().aboutPlan(path.toString());
    return run(job(), open(path, log), consent(), log).exit();
  }
}
