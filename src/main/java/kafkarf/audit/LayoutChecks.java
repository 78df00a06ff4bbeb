package kafkarf.audit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.TreeMap;
import kafkarf.message.Words;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Topic;
import kafkarf.plan.KeptReplicas;
import kafkarf.plan.LeaderShares;
import kafkarf.plan.PlanWarnings;
import kafkarf.plan.Warning;
import kafkarf.plan.placement.PlacementRules;

/** Findings about where replicas are, and how many. */
record LayoutChecks(ClusterState cluster, Findings findings) {
  private static final int PARTITIONS_PER_CLUSTER = 200_000;
  private static final Finding.Remedy[] NO_REMEDY = {};

  void run(List<Topic> topics) {
    if (cluster.brokers().rackNames().size() > 1) {
      sharedRacks(topics);
    }
    deadReplicas(topics);
    Warning.LopsidedLeaders lopsided = LeaderShares.lopsided(cluster, topics, List.of());
    if (lopsided != null) {
      findings.warning(
          "lopsided-leaders",
          List.of(lopsided.broker()),
          lopsided.text(),
          new Finding.BalanceLeaders());
    }
    sizes();
  }

  private void deadReplicas(List<Topic> topics) {
    KeptReplicas dead =
        KeptReplicas.dead(cluster.brokers(), topics, List.of(), PlacementRules.DEFAULT);
    Finding.Remedy[] replace =
        dead.isEmpty() || dead.lacking() > 0
            ? NO_REMEDY
            : new Finding.Remedy[] {
              new Finding.ReplaceBrokers(
                  dead.brokers(),
                  dead.partitions().stream().map(PartitionId::topic).distinct().toList())
            };
    findings.warning(
        "dead-replica",
        dead.partitions(),
        ("A replica on %s (down) is no copy. Start what is"
                + " down or, if it is gone for good, %s")
            .formatted(Words.brokers(dead.brokers()), dead.cure()),
        replace);
  }

  private void sharedRacks(List<Topic> topics) {
    Brokers brokers = cluster.brokers();
    int[] leastSkews = brokers.leastRackSkews(PlacementRules.DEFAULT::mayReceive);
    List<PartitionId> shared =
        Topic.partitionsWhere(
            topics, (topic, p) -> !p.moving() && !brokers.isBestSpread(p.replicas(), leastSkews));
    shared.stream()
        .collect(groupingBy(this::factorOf, TreeMap::new, toList()))
        .forEach(this::sharedRack);
  }

  private int factorOf(PartitionId id) {
    return requireNonNull(cluster.partition(id)).replicas().size();
  }

  private void sharedRack(int factor, List<PartitionId> ids) {
    List<String> names = ids.stream().map(PartitionId::topic).distinct().toList();
    Finding.Remedy fix = new Finding.Replan(names, factor, factor, true);
    findings.warning(
        "shared-rack",
        ids,
        "Replicas share a rack needlessly, so losing that rack costs more copies than it has to.",
        fix);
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
    int most = PlanWarnings.REPLICAS_PER_BROKER;
    List<Integer> large = brokers.ids(broker -> replicas[brokers.indexOf(broker.id())] > most);
    findings.info(
        "broker-replicas",
        large,
        ("More than %s replicas on one broker. That is"
                + " ZooKeeper-era guidance; KRaft clusters can hold more.")
            .formatted(Words.number(most)));
    if (cluster.partitionCount() > PARTITIONS_PER_CLUSTER) {
      findings.info(
          "cluster-partitions",
          List.of(
              new Findings.Subject("cluster", Words.count(cluster.partitionCount(), "partition"))),
          ("More than %s partitions in one cluster. That is"
                  + " ZooKeeper-era guidance; KRaft clusters can hold more.")
              .formatted(Words.number(PARTITIONS_PER_CLUSTER)));
    }
  }
}
