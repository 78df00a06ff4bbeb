package kafkarf.cli.command;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import kafkarf.app.DescribedCluster;
import kafkarf.audit.FileReview;
import kafkarf.cli.advice.CommandText;
import kafkarf.cli.advice.PlanFlags;
import kafkarf.cli.view.CheckReport;
import kafkarf.cli.view.Terminal;
import kafkarf.format.OwnFiles;
import kafkarf.format.input.Input;
import kafkarf.format.input.StockReading;
import kafkarf.model.Assignment;
import kafkarf.model.RackRules;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.placement.PlacementRules;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    header =
        "Judge anybody's reassignment file by the guards and placement rules, changing nothing.",
    customSynopsis =
        "kafka-rf check FILE (--describe FILE | --snapshot FILE | --bootstrap-server HOSTS)"
            + " [OPTIONS]",
    footer = {
      "  kafka-rf check move.json --describe describe.txt --racks racks.csv",
      "  kafka-rf check move.json --snapshot prod.json --ignore needless-copies"
    })
public final class CheckCommand extends Subcommand {
  @Parameters(paramLabel = "FILE", description = "A file for kafka-reassign-partitions.sh.")
  private Path file = Path.of("");

  @Mixin private SourceOptions source = new SourceOptions(this);
  @Mixin private PlacementOptions placement = new PlacementOptions();
  @Mixin private RackOptions racks = new RackOptions();
  @Mixin private GuardOptions guards = new GuardOptions();
  @Mixin private VerdictOptions verdict = new VerdictOptions();

  public CheckCommand(Terminal terminal, Backend backend) {
    super(terminal, backend);
  }

  @Override
  public Integer call() {
    Path json = Files.isDirectory(file) ? file.resolve(OwnFiles.REASSIGNMENT) : file;
    Assignment assignment = StockReading.of(json.toString(), Input.bytesOf(json));
    DescribedCluster cluster = source.read(racks, placement.brokerList);
    PlacementRules rules = placement.rules(false, guards.diskPercent());
    RackRules told = racks.rules(source.isText());
    FileReview review = FileReview.of(cluster.input(), assignment, rules, told, guards.allowed());
    boolean passed = !verdict.fails(review.findings());
    PlanRequest remedy = review.remedy();
    List<CommandText> mending =
        remedy == null ? List.of() : List.of(PlanFlags.of(source.planCommand(racks), remedy));
    new CheckReport(terminal, file.toString(), assignment.listed(), review, passed, mending)
        .print(json());
    return verdict.exit(review.findings());
  }
}
