package kafkarf.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import kafkarf.model.ClusterState;
import kafkarf.model.InputException;
import kafkarf.plan.Rules;
import picocli.CommandLine.Option;

/** Where replicas go, and how the change is cut into stages. */
final class PlacementOptions {
  @Option(
      names = "--broker-list",
      order = 300,
      paramLabel = "IDS",
      split = ",",
      hideParamSyntax = true,
      converter = Values.BrokerId.class,
      description =
          "The only brokers that may get new replicas. A lowering drops the others first.")
  List<Integer> brokerList = new ArrayList<>();

  @Option(
      names = "--exclude-brokers",
      order = 301,
      paramLabel = "IDS",
      split = ",",
      hideParamSyntax = true,
      converter = Values.BrokerId.class,
      description = "Brokers that get no new replicas. A lowering drops them first.")
  private List<Integer> excluded = new ArrayList<>();

  @Option(
      names = "--balance",
      order = 302,
      paramLabel = "topic|cluster|bytes",
      description =
          "Make even: each topic and then the cluster (default), only the cluster, or the bytes.")
  private Rules.Balance balance = Rules.Balance.TOPIC;

  /** The rules, once the brokers and sizes that they need are known to be there. */
  Rules rules(ClusterState cluster, boolean fixRacks, int maxDiskPercent) {
    cluster.brokers().requireAll(brokerList, "--broker-list");
    cluster.brokers().requireAll(excluded, "--exclude-brokers");
    if (balance == Rules.Balance.BYTES) {
      requireSizes(cluster, "--balance bytes");
    }
    return new Rules(
        balance, fixRacks, new TreeSet<>(brokerList), new TreeSet<>(excluded), maxDiskPercent);
  }

  static void requireSizes(ClusterState cluster, String flag) {
    if (!cluster.hasSizes()) {
      throw new InputException(
          flag + " needs partition sizes, and none are known.",
          "With --describe, add --log-dirs FILE. On a live cluster, you need Describe on the"
              + " cluster.");
    }
  }
}
