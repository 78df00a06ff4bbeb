package kafkarf.plan;

import static java.util.Objects.requireNonNull;
import static kafkarf.model.Words.count;
import static kafkarf.model.Words.some;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import kafkarf.model.ClusterState;
import kafkarf.model.Figures;
import kafkarf.model.Partition;
import kafkarf.model.Plan;
import kafkarf.model.Words;

/** The warnings about a plan: things to know that stop nothing. */
public final class Cautions {
  /** Guidance from the ZooKeeper era. KRaft clusters can hold more. */
  public static final int REPLICAS_PER_BROKER = 4000;

  private Cautions() {}

  /** Warnings that follow from what the plan changes. */
  public static List<String> of(ClusterState cluster, Plan plan, Figures figures) {
    List<String> single = new ArrayList<>();
    List<String> tight = new ArrayList<>();
    for (Figures.TopicChange topic : figures.topics()) {
      if (topic.to().low() == 1) {
        single.add(topic.name());
      } else if (topic.to().low() <= requireNonNull(plan.topics().get(topic.name())).minIsr()) {
        tight.add(topic.name());
      }
    }
    List<Integer> crowded = new ArrayList<>();
    for (Figures.BrokerChange broker : figures.brokers()) {
      if (broker.replicasAfter() > REPLICAS_PER_BROKER
          && broker.replicasBefore() <= REPLICAS_PER_BROKER) {
        crowded.add(broker.broker().id());
      }
    }
    List<Integer> down = cluster.brokers().ids(broker -> !broker.up());
    List<String> warnings = new ArrayList<>();
    if (!single.isEmpty()) {
      warnings.add(
          "Replication factor 1 keeps a single copy, and one lost broker loses it: "
              + some(single)
              + ".");
    }
    if (!tight.isEmpty()) {
      warnings.add(noneToSpare(tight));
    }
    if (!down.isEmpty()) {
      warnings.add("Down, and so given no new replicas: " + Words.brokers(down) + ".");
    }
    if (!crowded.isEmpty()) {
      warnings.add(
          "This takes "
              + Words.brokers(crowded)
              + " past "
              + Words.number(REPLICAS_PER_BROKER)
              + " replicas, the ZooKeeper-era guidance for one broker.");
    }
    if (figures.leadersDropped() > 0) {
      warnings.add(
          "The current leader of "
              + count(figures.leadersDropped(), "partition")
              + " is dropped, which stalls their producers for up to a second.");
    }
    return warnings;
  }

  /** The warning for topics that are left with no more replicas than min ISR. */
  public static String noneToSpare(Collection<String> topics) {
    return "The replication factor will not exceed min.insync.replicas, so one restart stops"
        + " acks=all writes: "
        + some(topics)
        + ".";
  }

  /** Warnings that follow from how the plan was made. */
  public static List<String> ofPlacement(
      ClusterState cluster, Scope scope, Rules rules, Placement placement, Figures figures) {
    List<String> warnings = new ArrayList<>();
    long crowded =
        figures.partitions() - figures.racks().bestAfter() + crowdedAtTarget(cluster, scope, rules);
    if (crowded > 0 && !rules.fixRacks()) {
      warnings.add(
          "Existing replicas of "
              + count(crowded, "partition")
              + " share a rack needlessly. Only --fix-racks can mend that, at the cost of extra"
              + " copies.");
    }
    if (placement.bentForDisks()) {
      warnings.add("The most even plan would overfill a disk, so this one is less even and fits.");
    }
    if (!scope.suspect().isEmpty()) {
      warnings.add(
          "Possibly in mid-move, with a longer list than the rest of the topic and a live replica"
              + " out of sync: "
              + some(scope.suspect())
              + ". Check with kafka-reassign-partitions.sh --list; if so, the rollback is wrong.");
    }
    return warnings;
  }

  private static long crowdedAtTarget(ClusterState cluster, Scope scope, Rules rules) {
    int[] leastSkews = cluster.brokers().leastRackSkews(rules::mayReceive);
    long crowded = 0;
    for (Partition partition : scope.atTarget()) {
      crowded += cluster.brokers().isBestSpread(partition.replicas(), leastSkews) ? 0 : 1;
    }
    return crowded;
  }
}
