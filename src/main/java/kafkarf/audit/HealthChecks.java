package kafkarf.audit;

import static kafkarf.audit.Finding.Severity.ERROR;
import static kafkarf.audit.Finding.Severity.INFO;
import static kafkarf.audit.Finding.Severity.WARNING;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import kafkarf.model.Words;

/** Findings about how the cluster is doing right now. */
record HealthChecks(ClusterState cluster, Findings findings) {
  void run(List<Topic> topics) {
    List<Integer> down = cluster.brokers().ids(broker -> !broker.up());
    String cause = down.isEmpty() ? "" : " Down: " + Words.brokers(down) + ".";
    findings.add(
        "offline",
        ERROR,
        "partition",
        where(topics, (topic, p) -> !p.hasLeader()),
        "No leader, so nothing can be read or written." + cause);
    findings.add(
        "under-min-isr",
        ERROR,
        "partition",
        where(topics, (topic, p) -> p.hasLeader() && !topic.acceptsAcksAll(p)),
        "Fewer replicas in sync than min.insync.replicas, so acks=all writes are refused and"
            + " consumers see nothing new."
            + cause);
    findings.add(
        "under-replicated",
        WARNING,
        "partition",
        where(topics, (topic, p) -> p.hasLeader() && !p.isr().containsAll(p.source())),
        "A replica is out of sync, so fewer losses are survived than the replication factor"
            + " suggests."
            + cause);
    findings.add(
        "dropped-replica-in-elr",
        WARNING,
        "partition",
        where(topics, (topic, p) -> !p.droppedInElr().isEmpty()),
        "A broker that is no longer a replica is still an eligible leader. That is harmless, unless"
            + " the topic's min.insync.replicas is changed: then the broker may later be unable to"
            + " restart. docs/safety.md says how to clear it.");
    List<PartitionId> electable =
        where(
            topics,
            (topic, p) ->
                p.hasLeader()
                    && p.leader() != p.replicas().first()
                    && p.isr().contains(p.replicas().first()));
    findings.add(
        "not-preferred-leader",
        INFO,
        "partition",
        electable,
        "The preferred leader is in sync but does not lead, which skews the load.",
        new Finding.ElectPreferredLeaders());
    findings.add(
        "not-preferred-leader",
        INFO,
        "partition",
        where(topics, (topic, p) -> p.hasLeader() && !p.isr().contains(p.replicas().first())),
        "The preferred leader cannot lead until it is back in sync.");
    findings.add(
        "reassignment-in-progress",
        INFO,
        "partition",
        where(topics, (topic, p) -> p.moving()),
        "Being reassigned. Replicas that are still being added are not counted as assigned.");
    throttles(topics);
  }

  private void throttles(List<Topic> topics) {
    String why =
        "A replication throttle is set though nothing is moving. It slows the recovery of a replica"
            + " that falls behind.";
    for (Topic topic : topics) {
      if (topic.settings().throttled()
          && topic.partitions().stream().noneMatch(Partition::moving)) {
        findings.add(
            "throttle-left-behind",
            WARNING,
            "topic",
            List.of(topic.name()),
            why,
            new Finding.ClearThrottles(
                List.of(
                    new SettingKey(Setting.LEADER_REPLICAS, topic.name()),
                    new SettingKey(Setting.FOLLOWER_REPLICAS, topic.name()))));
      }
    }
    boolean moving =
        cluster.topics().stream()
            .anyMatch(topic -> topic.partitions().stream().anyMatch(Partition::moving));
    for (int broker : cluster.brokers().ids(each -> each.throttled() && !moving)) {
      findings.add(
          "throttle-left-behind",
          WARNING,
          "broker",
          List.of(broker),
          why,
          new Finding.ClearThrottles(
              List.of(
                  SettingKey.of(Setting.LEADER_RATE, broker),
                  SettingKey.of(Setting.FOLLOWER_RATE, broker))));
    }
  }

  static List<PartitionId> where(List<Topic> topics, BiPredicate<Topic, Partition> test) {
    List<PartitionId> ids = new ArrayList<>();
    for (Topic topic : topics) {
      for (Partition partition : topic.partitions()) {
        if (test.test(topic, partition)) {
          ids.add(topic.idOf(partition));
        }
      }
    }
    return ids;
  }
}
