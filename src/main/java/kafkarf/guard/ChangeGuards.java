package kafkarf.guard;

import static java.util.Objects.requireNonNull;
import static kafkarf.model.Words.some;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import kafkarf.model.Violation;

/** Applies the guards that a description of a cluster can answer to a whole change. */
public final class ChangeGuards {
  private ChangeGuards() {}

  /** Every violation. The cluster must hold each partition and broker that the moves name. */
  public static List<Violation> check(ClusterState cluster, List<Move> moves, DiskGuard disk) {
    List<Violation> found = new ArrayList<>();
    Brokers brokers = cluster.brokers();
    long[] gain = new long[brokers.size()];
    Topic topic = null;
    for (Move move : moves) {
      if (topic == null || !topic.name().equals(move.id().topic())) {
        topic = requireNonNull(cluster.topic(move.id().topic()));
      }
      Partition partition = requireNonNull(topic.partition(move.id().partition()));
      PartitionGuards.checkMove(topic, partition, move.to(), found);
      addGain(gain, brokers, partition, move.to(), partition.replicas());
    }
    for (Topic each : cluster.topics()) {
      for (Partition partition : each.partitions()) {
        if (partition.moving()) {
          found.add(PartitionGuards.foreignMove(each.idOf(partition), partition.target()));
          addGain(gain, brokers, partition, partition.adding(), partition.isr());
        }
      }
    }
    for (int i = 0; i < gain.length; i++) {
      Violation full = disk.check(brokers.idAt(i), brokers.at(i).disk(), gain[i]);
      if (full != null) {
        found.add(full);
      }
    }
    return found;
  }

  private static void addGain(
      long[] gain, Brokers brokers, Partition partition, Replicas wanted, Replicas present) {
    for (int i = 0; partition.bytes() > 0 && i < wanted.size(); i++) {
      if (!present.contains(wanted.get(i))) {
        gain[brokers.indexOf(wanted.get(i))] += partition.bytes();
      }
    }
  }

  /** Says which guards the description is too poor to answer for these topics. */
  public static List<String> unanswered(ClusterState cluster, Collection<String> topics) {
    List<String> warnings = new ArrayList<>();
    if (cluster.gaps().contains(ClusterState.Gap.ISR)) {
      warnings.add(
          "The input shows no leaders or ISR. Every broker is taken as up and every replica as in"
              + " sync, so below-min-isr and no-in-sync-replica could not be checked against the"
              + " ISR.");
    }
    if (cluster.gaps().contains(ClusterState.Gap.MOVES)) {
      warnings.add(
          "The input cannot show moves in flight, so other-reassignments was not checked. Make sure"
              + " that kafka-reassign-partitions.sh --list shows none, or the rollback will be"
              + " wrong.");
    }
    List<String> unknown = new ArrayList<>();
    for (String name : topics) {
      if (!requireNonNull(cluster.topic(name)).settings().minIsrKnown()) {
        unknown.add(name);
      }
    }
    if (!unknown.isEmpty()) {
      warnings.add(
          "The input does not show min.insync.replicas for "
              + some(unknown)
              + ". The below-min-isr and write-outage guards assumed 1; --min-isr N supplies it.");
    }
    return warnings;
  }
}
