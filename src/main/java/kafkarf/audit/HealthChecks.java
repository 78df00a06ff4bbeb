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

/** Findings about how the cluster is doing right now. */
record HealthChecks(ClusterState cluster, Findings findings) {
  void run(List<Topic> topics) {
    List<Integer> down = cluster.brokers().ids(broker -> !broker.up());
    Why cause = down.isEmpty() ? null : new Why.Down(down);
    findings.add(
        "offline",
        ERROR,
        "partition",
        where(topics, (topic, p) -> !p.hasLeader()),
        Why.Plain.OFFLINE.and(cause));
    findings.add(
        "under-min-isr",
        ERROR,
        "partition",
        where(topics, (topic, p) -> p.hasLeader() && !topic.acceptsAcksAll(p)),
        Why.Plain.UNDER_MIN_ISR.and(cause));
    findings.add(
        "under-replicated",
        WARNING,
        "partition",
        where(topics, (topic, p) -> p.hasLeader() && !p.isr().containsAll(p.source())),
        Why.Plain.UNDER_REPLICATED.and(cause));
    findings.add(
        "dropped-replica-in-elr",
        WARNING,
        "partition",
        where(topics, (topic, p) -> !p.droppedInElr().isEmpty()),
        Why.Plain.DROPPED_IN_ELR);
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
        Why.Plain.PREFERRED_IN_SYNC,
        new Finding.ElectPreferredLeaders());
    findings.add(
        "not-preferred-leader",
        INFO,
        "partition",
        where(topics, (topic, p) -> p.hasLeader() && !p.isr().contains(p.replicas().first())),
        Why.Plain.PREFERRED_BEHIND);
    findings.add(
        "reassignment-in-progress",
        INFO,
        "partition",
        where(topics, (topic, p) -> p.moving()),
        Why.Plain.MOVING);
    throttles(topics);
  }

  private void throttles(List<Topic> topics) {
    Why why = Why.Plain.IDLE_THROTTLE;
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
