package kafkarf.cli.command;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import kafkarf.app.Cleaning;
import kafkarf.cli.view.RunLog;
import kafkarf.cli.view.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "cleanup",
    header = "Put back what dead runs have borrowed, and clear the throttles that no move uses.",
    customSynopsis = "kafka-rf cleanup [PLAN] --bootstrap-server HOSTS [OPTIONS]",
    footer = {
      "  kafka-rf cleanup --bootstrap-server kafka:9092",
      "  kafka-rf cleanup plans/rf3-1a2b3c4d --bootstrap-server kafka:9092",
      "  kafka-rf cleanup --bootstrap-server kafka:9092 --forget-brokers 4"
    })
public final class CleanupCommand extends ChangeCommand {
  @Parameters(
      paramLabel = "PLAN",
      arity = "0..1",
      description =
          "Reset only what is not as this plan found it, min ISR included. Default: the whole"
              + " cluster's throttles.")
  private @Nullable Path path;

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
  int act(RunLog log) {
    Cleaning.Reach reach =
        path == null ? Cleaning.Reach.IDLE_THROTTLES : Cleaning.Reach.LEFTOVERS_OF_PLAN;
    return run(
            new Cleaning(reach, Set.copyOf(gone), leftovers.allowed()),
            path == null ? noPlan() : open(path, log),
            consent(),
            log)
        .exit();
  }
}
