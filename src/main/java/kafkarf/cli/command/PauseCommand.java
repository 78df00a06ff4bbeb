package kafkarf.cli.command;

import kafkarf.app.Adjusting;
import kafkarf.app.Session;
import kafkarf.cli.view.Terminal;
import kafkarf.rollout.state.Steering;
import picocli.CommandLine.Command;

@Command(
    name = "pause",
    header = "Have a run start nothing more, finish its copies, put every setting back and stop.",
    customSynopsis = "kafka-rf pause PLAN --bootstrap-server HOSTS [OPTIONS]",
    footer = {
      "  kafka-rf pause plans/rf3-1a2b3c4d --bootstrap-server kafka:9092",
      "  kafka-rf pause plans/rf3-1a2b3c4d --bootstrap-server kafka:9092 --yes"
    })
public final class PauseCommand extends RunCommand {
  public PauseCommand(Terminal terminal, Backend backend) {
    super(terminal, backend);
  }

  @Override
  Session.Job job() {
    return new Adjusting(Steering.PAUSE);
  }
}
