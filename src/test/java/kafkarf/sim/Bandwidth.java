package kafkarf.sim;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Moves bytes. Each broker's two links are shared fairly among the copies on them. */
final class Bandwidth {
  private static final double WIRE_SPEED = 1e9;
  private static final int SHARING_ROUNDS = 6;

  private static final class Link {
    double budget;
    int users;
  }

  private record Flow(SimPartition partition, int broker, Link out, Link in) {
    double left() {
      return partition.size - partition.copied.get(broker);
    }
  }

  private Bandwidth() {}

  static void copy(SimCluster cluster, long millis) {
    Map<List<Object>, Link> links = new HashMap<>();
    List<Flow> flows = new ArrayList<>();
    for (SimPartition partition : cluster.unsettled) {
      for (int broker : partition.copied.keySet()) {
        if (partition.hasLeader()
            && cluster.isAlive(partition.leader)
            && cluster.isAlive(broker)
            && !cluster.fullDisks.contains(broker)
            && !partition.stuck.contains(broker)) {
          flows.add(
              new Flow(
                  partition,
                  broker,
                  link(
                      links,
                      partition.leader,
                      true,
                      cluster.throttle(partition, partition.leader, true),
                      millis),
                  link(links, broker, false, cluster.throttle(partition, broker, false), millis)));
        }
      }
    }
    // What one copy cannot use, because its other end is busier or it has finished, goes to the
    // rest in the next round.
    for (int round = 0; round < SHARING_ROUNDS && !flows.isEmpty(); round++) {
      links.values().forEach(link -> link.users = 0);
      flows.forEach(
          flow -> {
            flow.out().users++;
            flow.in().users++;
          });
      double[] shares =
          flows.stream()
              .mapToDouble(
                  flow ->
                      Math.min(
                          flow.left(),
                          Math.min(
                              flow.out().budget / flow.out().users,
                              flow.in().budget / flow.in().users)))
              .toArray();
      for (int i = 0; i < shares.length; i++) {
        Flow flow = flows.get(i);
        flow.partition().copied.merge(flow.broker(), shares[i], Double::sum);
        flow.out().budget -= shares[i];
        flow.in().budget -= shares[i];
      }
      flows.removeIf(flow -> flow.left() < 1 || flow.out().budget < 1 || flow.in().budget < 1);
    }
  }

  private static Link link(
      Map<List<Object>, Link> links, int broker, boolean sending, Long throttle, long millis) {
    return links.computeIfAbsent(
        List.of(broker, sending, throttle == null),
        key -> {
          Link link = new Link();
          link.budget = (throttle == null ? WIRE_SPEED : throttle) * millis / 1000;
          return link;
        });
  }
}
