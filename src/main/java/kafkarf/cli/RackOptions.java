package kafkarf.cli;

import java.util.List;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.InputException;
import kafkarf.model.Words;
import picocli.CommandLine.Option;

/** Whether racks count, and what to do when they are not all known. */
final class RackOptions {
  @Option(names = "--disable-rack-aware", order = 320, description = "Ignore racks.")
  boolean disabled;

  /** The cluster with the racks that placement is to use. */
  ClusterState apply(ClusterState cluster, List<String> warnings) {
    Brokers brokers = cluster.brokers();
    if (disabled) {
      return cluster.withBrokers(brokers.map(broker -> broker.withRack(null)));
    }
    List<Integer> up = brokers.ids(broker -> broker.rack() == null && broker.up());
    List<Integer> down = brokers.ids(broker -> broker.rack() == null && !broker.up());
    if (brokers.rackNames().isEmpty()) {
      warnings.add(
          "No racks are known, so replicas may share one. With --describe, give them with"
              + " --racks.");
    } else if (!up.isEmpty()) {
      throw new InputException(
          "the rack of " + Words.brokers(up) + " is unknown, but other brokers have racks.",
          "Give every broker a rack, or pass --disable-rack-aware.");
    } else if (!down.isEmpty()) {
      // Before Kafka 4, a cluster forgets the rack of a broker that is down.
      warnings.add(
          "The rack of "
              + Words.brokers(down)
              + " (down) is unknown, and is taken to differ from all others.");
    }
    return cluster;
  }
}
