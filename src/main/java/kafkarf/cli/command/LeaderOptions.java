package kafkarf.cli.command;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import kafkarf.plan.placement.LeaderRules;
import picocli.CommandLine.Option;

/** The options that say which brokers should lead partitions. */
final class LeaderOptions {
  @Option(
      names = "--balance-leaders",
      description = "Also make the preferred leaders even, copying nothing for it.")
  private boolean balanced;

  @Option(
      names = "--demote-brokers",
      paramLabel = "IDS",
      split = ",",
      hideParamSyntax = true,
      converter = OptionValues.BrokerId.class,
      description = "Also take leadership off these brokers, copying nothing for it.")
  private List<Integer> demoted = new ArrayList<>();

  @Option(
      names = "--leader-racks",
      paramLabel = "NAMES",
      split = ",",
      hideParamSyntax = true,
      description = "Also keep leadership in these racks or sites, copying nothing for it.")
  private List<String> racks = new ArrayList<>();

  LeaderRules rules() {
    return new LeaderRules(balanced, new TreeSet<>(demoted), new TreeSet<>(racks));
  }
}
