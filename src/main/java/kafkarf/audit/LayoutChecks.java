package kafkarf.audit;

import static java.util.Objects.requireNonNull;
import static kafkarf.audit.Finding.Severity.INFO;
import static kafkarf.audit.Finding.Severity.WARNING;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import kafkarf.model.Broker;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Topic;
import kafkarf.plan.PlanWarnings;

/** Findings about where replicas are, and how many. */
record LayoutChecks(ClusterState cluster, Findings findings) {
  private static final int PARTITIONS_PER_CLUSTER = 200_000;

  void run(List<Topic> topics) {
    if (cluster.brokers().rackNames().size() > 1) {
      sharedRacks(topics);
      emptyRacks(topics);
    }
    sizes();
  }

  private void sharedRacks(List<Topic> topics) {
    Brokers brokers = cluster.brokers();
    int[] leastSkews = brokers.leastRackSkews(Broker::up);
    Map<Integer, List<PartitionId>> byFactor =
        HealthChecks.where(
                topics,
                (topic, p) -> !p.moving() && !brokers.isBestSpread(p.replicas(), leastSkews))
            .stream()
            .collect(
                Collectors.groupingBy(
                    id -> requireNonNull(cluster.partition(id)).replicas().size(),
                    TreeMap::new,
                    Collectors.toList()));
    byFactor.forEach(
        (factor, ids) ->
            findings.add(
                "shared-rack",
                WARNING,
                "partition",
                ids,
                Why.Plain.SHARED_RACK,
                new Finding.Replan(
                    ids.stream().map(PartitionId::topic).distinct().toList(),
                    factor,
                    factor,
                    true)));
  }

  private void emptyRacks(List<Topic> topics) {
    Brokers brokers = cluster.brokers();
    int racks = brokers.rackNames().size();
    List<PartitionId> uncovered =
        HealthChecks.where(
            topics,
            (topic, p) -> {
              BitSet covered = new BitSet();
              for (int i = 0; i < p.replicas().size(); i++) {
                covered.set(brokers.rackOf(p.replicas().get(i)));
              }
              return covered.nextClearBit(0) < racks;
            });
    findings.add("rack-without-replica", INFO, "partition", uncovered, new Why.EmptyRacks(racks));
  }

  private void sizes() {
    Brokers brokers = cluster.brokers();
    int[] replicas = new int[brokers.size()];
    for (Topic topic : cluster.topics()) {
      for (Partition partition : topic.partitions()) {
        for (int i = 0; i < partition.replicas().size(); i++) {
          replicas[brokers.indexOf(partition.replicas().get(i))]++;
        }
      }
    }
    findings.add(
        "broker-replicas",
        INFO,
        "broker",
        brokers.ids(
            broker -> replicas[brokers.indexOf(broker.id())] > PlanWarnings.REPLICAS_PER_BROKER),
        new Why.LargeBroker(PlanWarnings.REPLICAS_PER_BROKER));
    if (cluster.partitionCount() > PARTITIONS_PER_CLUSTER) {
      findings.add(
          "cluster-partitions",
          INFO,
          "cluster",
          List.of(new Why.PartitionCount(cluster.partitionCount())),
          new Why.LargeCluster(PARTITIONS_PER_CLUSTER));
    }
  }
}
