package kafkarf.audit;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;

/**
 * What would happen to the partitions if some brokers were lost at once. The names appear in JSON
 * output.
 *
 * @param offline the partitions with no in-sync replica left, those that are offline already
 *     included
 * @param belowMinIsr the partitions that stay up but refuse acks=all
 * @param minIsrUnknown the partitions that stay up, but may or may not take acks=all writes: a
 *     replica is missing and min ISR is unknown, or they are below min ISR and have observers that
 *     may be promoted
 * @param takeover how many leaderships each broker gains
 * @param newLeaders for each partition that loses its leader and stays up, who takes over
 */
public record WhatIf(
    SortedSet<Integer> lostBrokers,
    List<PartitionId> offline,
    List<PartitionId> belowMinIsr,
    List<PartitionId> minIsrUnknown,
    SortedMap<Integer, Integer> takeover,
    Map<PartitionId, Integer> newLeaders) {

  public static WhatIf of(
      ClusterState cluster,
      List<Topic> topics,
      Collection<Integer> brokerIds,
      Collection<String> racks) {
    SortedSet<Integer> lost = resolve(cluster.brokers(), brokerIds, racks);
    WhatIf result =
        new WhatIf(
            lost,
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new TreeMap<>(),
            new LinkedHashMap<>());
    for (Topic topic : topics) {
      topic.partitions().forEach(partition -> result.add(topic, partition));
    }
    return result;
  }

  private void add(Topic topic, Partition partition) {
    // The controller elects the first replica of the list that is still in sync.
    Replicas left =
        partition
            .replicas()
            .filter(id -> partition.inSync().contains(id) && !lostBrokers.contains(id));
    if (left.isEmpty()) {
      offline.add(topic.idOf(partition));
      return;
    }
    if (left.size() < topic.settings().effectiveMinIsr(partition.replicas().size())) {
      (topic.settings().managedPlacement() ? minIsrUnknown : belowMinIsr)
          .add(topic.idOf(partition));
    } else if (!topic.settings().minIsrKnown() && left.size() < partition.replicas().size()) {
      minIsrUnknown.add(topic.idOf(partition));
    }
    if (!left.contains(partition.leader())) {
      newLeaders.put(topic.idOf(partition), left.first());
      takeover.merge(left.first(), 1, Integer::sum);
    }
  }

  private static SortedSet<Integer> resolve(
      Brokers brokers, Collection<Integer> ids, Collection<String> racks) {
    brokers.require(ids, "--lose-brokers");
    SortedSet<Integer> lost = new TreeSet<>(ids);
    lost.addAll(brokers.in(racks));
    return lost;
  }
}
