package kafkarf.cli.command;

import kafkarf.app.Adjusting;
import kafkarf.app.Session;
import kafkarf.cli.view.Terminal;
import kafkarf.message.InputException;
import kafkarf.rollout.state.Steering;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "adjust",
    header =
        "Change the throttle and limits of a running plan, or of the copies that a dead run left.",
    customSynopsis = "kafka-rf adjust PLAN --bootstrap-server HOSTS --throttle RATE [OPTIONS]",
    footer = {
      "  kafka-rf adjust plans/rf3-1a2b3c4d --bootstrap-server kafka:9092 --throttle 20MB",
      "  kafka-rf adjust plans/rf3-1a2b3c4d --bootstrap-server kafka:9092 --max-partitions 10 --yes"
    })
public final class AdjustCommand extends RunCommand {
  @Mixin private PaceOptions pace = new PaceOptions();

  @Option(
      names = "--max-disk-percent",
      paramLabel = "N",
      converter = OptionValues.Percent.class,
      description = GuardOptions.DISK_HELP)
  private @Nullable Integer maxDiskPercent;

  public AdjustCommand(Terminal terminal, Backend backend) {
    super(terminal, backend);
  }

  @Override
  Session.Job job() {
    Steering steering = pace.steering(maxDiskPercent);
    if (steering.equals(new Steering(false, null, null, null, null))) {
      throw new InputException(
          "there is nothing to adjust.",
          "Give --throttle, --max-partitions, --max-per-broker or --max-disk-percent.");
    }
    return new Adjusting(steering);
  }
}
