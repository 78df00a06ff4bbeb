package kafkarf.cli.command;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import kafkarf.plan.placement.PlacementRules;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say which brokers may get replicas, and what is to be balanced. */
public final class PlacementOptions {
  @Option(
      names = "--broker-list",
      paramLabel = "IDS",
      split = ",",
      hideParamSyntax = true,
      converter = OptionValues.BrokerId.class,
      description =
          "The only brokers that may get new replicas. A lowering drops the others first.")
  public List<Integer> brokerList = new ArrayList<>();

  @Option(
      names = "--exclude-brokers",
      paramLabel = "IDS",
      split = ",",
      hideParamSyntax = true,
      converter = OptionValues.BrokerId.class,
      description = "Brokers that get no new replicas. A lowering drops them first.")
  private List<Integer> excluded = new ArrayList<>();

  @Option(
      names = "--replace-brokers",
      paramLabel = "IDS",
      split = ",",
      hideParamSyntax = true,
      converter = OptionValues.BrokerId.class,
      description = "Brokers, dead or alive, that every replica has to leave.")
  private List<Integer> replaced = new ArrayList<>();

  @Option(
      names = "--balance",
      paramLabel = "topic|cluster|bytes",
      description =
          "Make even: each topic and then the cluster (default), only the cluster, or the bytes.")
  private PlacementRules.Balance balance = PlacementRules.Balance.TOPIC;

  @Option(
      names = "--rebalance",
      description =
          "Let any replica that is up move, to make the brokers even with the fewest copies.")
  private boolean rebalance;

  @Mixin private LeaderOptions leaders = new LeaderOptions();

  public PlacementRules rules(boolean fixRacks, int maxDiskPercent) {
    return new PlacementRules(
        balance,
        PlacementRules.Movable.of(fixRacks, rebalance),
        new TreeSet<>(brokerList),
        new TreeSet<>(excluded),
        maxDiskPercent,
        new TreeSet<>(replaced),
        leaders.rules());
  }
}
