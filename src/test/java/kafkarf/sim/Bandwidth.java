package kafkarf.sim;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Moves bytes. Each broker's two links are shared fairly among the replicas that are behind. As in
 * Kafka, a leader throttles all of those for a listed partition, old or new, and the replicas in
 * sync are never delayed but are charged to the quota first.
 */
final class Bandwidth {

  private static final int SHARING_ROUNDS = 6;

  private static final class Link {
    double budget;
    int users;
  }

  private record Flow(SimPartition partition, int broker, double end, Link out, Link in) {
    double left() {
      return end - partition.copied.get(broker);
    }
  }

  private record Key(int broker, boolean sending, boolean throttled) {}

  private final SimCluster cluster;
  private final long millis;
  private final Map<Key, Link> links = new HashMap<>();

  private Bandwidth(SimCluster cluster, long millis) {
    this.cluster = cluster;
    this.millis = millis;
  }

  static void copy(SimCluster cluster, long millis) {
    new Bandwidth(cluster, millis).copy();
  }

  private void chargeReplicasInSync() {
    for (SimPartition partition : cluster.listed()) {
      for (int follower :
          partition.log.writes > 0
              ? partition.isr.filter(b -> b != partition.leader && cluster.isAlive(b)).toList()
              : List.<Integer>of()) {
        for (Link link :
            List.of(link(partition, partition.leader, true), link(partition, follower, false))) {
          link.budget = Math.max(0, link.budget - partition.log.writes * millis / 1000.0);
        }
      }
    }
  }

  private void copy() {
    List<Flow> flows = new ArrayList<>();
    for (SimPartition partition : cluster.unsettled) {
      for (int broker : List.copyOf(partition.copied.keySet())) {
        if (partition.hasLeader()
            && cluster.isAlive(partition.leader)
            && cluster.isAlive(broker)
            && !cluster.disks.full.contains(broker)
            && !partition.stuck.contains(broker)) {
          double start = partition.log.start(cluster.now() - millis);
          if (partition.copied.get(broker) < start) {
            partition.copied.put(broker, start);
            partition.restartedAt.put(broker, start);
          }
          flows.add(
              new Flow(
                  partition,
                  broker,
                  partition.log.end(cluster.now()),
                  link(partition, partition.leader, true),
                  link(partition, broker, false)));
        }
      }
    }
    if (!flows.isEmpty()) {
      chargeReplicasInSync();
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

  private Link link(SimPartition partition, int broker, boolean sending) {
    Long throttle = cluster.throttle(partition, broker, sending);
    return links.computeIfAbsent(
        new Key(broker, sending, throttle != null),
        key -> {
          Link link = new Link();
          link.budget =
              Math.min(cluster.wireSpeed, throttle == null ? Double.MAX_VALUE : (double) throttle)
                  * millis
                  / 1000;
          return link;
        });
  }
}
