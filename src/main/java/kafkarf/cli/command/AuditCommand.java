package kafkarf.cli.command;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import kafkarf.app.Auditing;
import kafkarf.app.DescribedCluster;
import kafkarf.audit.Audit;
import kafkarf.audit.AuditScope;
import kafkarf.cli.advice.PlanFlags;
import kafkarf.cli.advice.Remedies;
import kafkarf.cli.view.AuditReport;
import kafkarf.cli.view.Metrics;
import kafkarf.cli.view.Terminal;
import kafkarf.message.InputException;
import kafkarf.model.RackRules;
import kafkarf.plan.Policy;
import kafkarf.plan.Selection;
import kafkarf.store.RunPlaces;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "audit",
    header = "Show what the cluster survives today, and what to change.",
    customSynopsis =
        "kafka-rf audit (--describe FILE | --snapshot FILE | --bootstrap-server HOSTS) [OPTIONS]",
    footer = {
      "  kafka-rf audit --bootstrap-server kafka:9092",
      "  kafka-rf audit --bootstrap-server kafka:9092 --policy policy.yaml",
      "  kafka-rf audit --describe describe.txt --racks racks.csv --lose-racks a"
    })
public final class AuditCommand extends Subcommand {
  @Mixin private SourceOptions source = new SourceOptions(this);
  @Mixin private SelectionOptions topics = new SelectionOptions();
  @Mixin private RackOptions racks = new RackOptions();
  @Mixin private VerdictOptions verdict = new VerdictOptions();

  @Mixin private MetricsOptions metricsFile = new MetricsOptions();

  @Option(
      names = "--lose-brokers",
      paramLabel = "IDS",
      split = ",",
      hideParamSyntax = true,
      converter = OptionValues.BrokerId.class,
      description = "Show what happens if these brokers are lost at once.")
  private List<Integer> lostBrokers = new ArrayList<>();

  @Option(
      names = "--lose-racks",
      paramLabel = "NAMES",
      split = ",",
      hideParamSyntax = true,
      description = "The same for every broker in these racks or sites.")
  private List<String> lostRacks = new ArrayList<>();

  @Option(
      names = "--after",
      paramLabel = "PLAN",
      description =
          "Audit the cluster as a plan folder or reassignment file would leave it, beside today's"
              + " figures.")
  private @Nullable Path after;

  @Option(
      names = "--advise-partitions",
      description = "Also apply rules of thumb to partition counts.")
  private boolean advisePartitions;

  @Option(
      names = "--consumers",
      paramLabel = "N",
      converter = OptionValues.Positive.class,
      description = "With --advise-partitions: the consumers in a group.")
  private int consumers;

  public AuditCommand(Terminal terminal, Backend backend) {
    super(terminal, backend);
  }

  @Override
  public Integer call() {
    Metrics metrics = new Metrics(terminal, metricsFile.file(), "audit").checked(false);
    return metrics.around(() -> audit(metrics), Exit::of);
  }

  private int audit(Metrics metrics) {
    metrics.aboutCluster(source.cluster.name());
    if (consumers > 0 && !advisePartitions) {
      throw new InputException(
          "--consumers only matters to the advice on partitions.", "Add --advise-partitions.");
    }
    Selection selection = topics.selection();
    Policy policy = topics.policy();
    RackRules told = racks.rules(source.isText());
    DescribedCluster cluster = source.read(racks, List.of()).warning(topics.warnings());
    metrics.aboutCluster(cluster.cluster().id());
    Audit.Options options = new Audit.Options(advisePartitions, consumers);
    Auditing.Result result =
        new Auditing(
                new AuditScope(selection, policy, options, verdict.ignored()),
                told,
                lostBrokers,
                lostRacks)
            .audit(
                cluster,
                after == null ? null : source.cluster.connection.open(after, RunPlaces.Use.READ));
    Remedies remedies =
        new Remedies(
            source.flags(racks).with(PlanFlags.of(told)).words(),
            source.cluster.isLive(),
            source.cluster.connection.flags());
    new AuditReport(terminal, result, remedies).print(json());
    metrics.ofAudit(result.subject().audit().findings(), cluster.holds());
    return verdict.exit(result.subject().audit().findings());
  }
}
