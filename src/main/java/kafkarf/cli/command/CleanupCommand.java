package kafkarf.cli.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import kafkarf.app.Cleaning;
import kafkarf.app.Session;
import kafkarf.cli.view.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "cleanup",
    header =
        "Put back the settings that a run without a record left behind, as the plan found them.",
    customSynopsis = "kafka-rf cleanup PLAN --bootstrap-server HOSTS [OPTIONS]",
    footer = {
      "  kafka-rf cleanup plans/rf3-1a2b3c4d --bootstrap-server kafka:9092",
      "  kafka-rf cleanup plans/rf3-1a2b3c4d --bootstrap-server kafka:9092 --forget-brokers 4"
    })
public final class CleanupCommand extends RunCommand {
  @Mixin private LeftoverOptions leftovers = new LeftoverOptions();

  @Option(
      names = "--forget-brokers",
      paramLabel = "IDS",
      split = ",",
      hideParamSyntax = true,
      converter = OptionValues.BrokerId.class,
      description = "Write off what was borrowed from these brokers, which are gone for good.")
  private List<Integer> gone = new ArrayList<>();

  public CleanupCommand(Terminal terminal, Backend backend) {
    super(terminal, backend);
  }

  @Override
  Session.Job job() {
    return new Cleaning(Set.copyOf(gone), leftovers.allowed());
  }
}
