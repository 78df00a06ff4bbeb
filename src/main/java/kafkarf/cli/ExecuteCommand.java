package kafkarf.cli;

import static kafkarf.model.Words.count;

import java.time.Duration;
import java.util.Objects;
import kafkarf.model.InputException;
import kafkarf.model.Plan;
import kafkarf.model.RunRecord;
import kafkarf.rollout.Orders;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "execute",
    header = "Run a plan folder, or any reassignment file. Run it again to resume.",
    customSynopsis = "kafka-rf execute PLAN --bootstrap-server HOSTS [OPTIONS]",
    footer = {
      "  kafka-rf execute plans/rf3-1a2b3c4d --bootstrap-server kafka:9092 --dry-run",
      "  kafka-rf execute plans/rf3-1a2b3c4d --bootstrap-server kafka:9092 --until-stage 1",
      "  kafka-rf execute move.json --bootstrap-server kafka:9092 --throttle 100MB --stop-after 2h"
          + " --yes"
    })
final class ExecuteCommand extends ChangeCommand {
  static final Duration DEFAULT_WAIT = Duration.ofMinutes(10);

  @Mixin private LimitOptions limits = new LimitOptions();

  @Option(
      names = "--until-stage",
      order = 300,
      paramLabel = "N",
      converter = Values.Positive.class,
      description = "Stop after stage N, with every setting put back.")
  private @Nullable Integer untilStage;

  @Option(
      names = "--stop-after",
      order = 301,
      paramLabel = "DURATION",
      converter = Values.Time.class,
      description = "Submit nothing more after this long, such as 2h, and let the copies finish.")
  private @Nullable Duration stopAfter;

  @Option(
      names = "--cancel-at-stop",
      order = 302,
      description = "With --stop-after: abort the copies in flight instead.")
  private boolean cancelAtStop;

  ExecuteCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  Orders orders(@Nullable RunRecord record) {
    if (cancelAtStop && stopAfter == null) {
      throw new InputException(
          "--cancel-at-stop has no stop to act at.",
          "Add --stop-after DURATION, or leave it out: --until-stage stops only once its copies"
              + " have landed.");
    }
    return new Orders(
        Orders.Goal.EXECUTE,
        limits.over(record, guards),
        guards.allowed(),
        Objects.requireNonNullElse(untilStage, Integer.MAX_VALUE),
        stopAfter == null ? Long.MAX_VALUE : stopAfter.toMillis(),
        cancelAtStop,
        Objects.requireNonNullElse(limits.maxWait, DEFAULT_WAIT).toMillis(),
        limits.changesThrottle(record));
  }

  @Override
  void validate(Plan plan) {
    if (untilStage != null && !plan.stages().isEmpty() && untilStage > plan.stages().size()) {
      throw new InputException(
          "there is no stage " + untilStage + ".",
          "The plan has " + count(plan.stages().size(), "stage") + ".");
    }
  }

  @Override
  boolean electsLeaders() {
    return limits.electLeaders;
  }
}
