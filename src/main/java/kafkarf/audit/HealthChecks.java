package kafkarf.audit;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import kafkarf.model.Broker;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Topic;
import kafkarf.model.settings.Setting;
import kafkarf.model.settings.SettingKey;
import kafkarf.plan.HiddenMoves;
import kafkarf.plan.Warning;

/** Findings about how the cluster is doing right now. {@code suspect} may be in mid-move. */
record HealthChecks(
    ClusterState cluster, List<Topic> topics, List<PartitionId> suspect, Findings findings) {
  void run() {
    List<Integer> down = cluster.brokers().ids(broker -> !broker.up());
    Why cause = down.isEmpty() ? null : new Why.Down(down);
    List<PartitionId> found = where((topic, p) -> !p.hasLeader());
    findings.error("offline", found, Why.Plain.OFFLINE.and(cause));
    found = where((topic, p) -> p.hasLeader() && !topic.acceptsAcksAll(p));
    findings.error("under-min-isr", found, Why.Plain.UNDER_MIN_ISR.and(cause));
    found = where((topic, p) -> p.hasLeader() && isUnderReplicated(topic, p));
    findings.warning("under-replicated", found, Why.Plain.UNDER_REPLICATED.and(cause));
    found = where((topic, p) -> !p.droppedInElr().isEmpty());
    findings.warning("dropped-replica-in-elr", found, Why.Plain.DROPPED_IN_ELR);
    found = where((topic, p) -> p.isLedByAnother() && p.inSync().contains(p.replicas().first()));
    Finding.Remedy elect = new Finding.ElectPreferredLeaders();
    findings.info("not-preferred-leader", found, Why.Plain.PREFERRED_IN_SYNC, elect);
    found = where((topic, p) -> p.hasLeader() && !p.isr().contains(p.replicas().first()));
    findings.info("not-preferred-leader", found, Why.Plain.PREFERRED_BEHIND);
    findings.info("reassignment-in-progress", where((topic, p) -> p.moving()), Why.Plain.MOVING);
    findings.warning("possibly-moving", suspect, Why.Plain.POSSIBLY_MOVING);
    throttles();
    for (Broker broker : cluster.brokers().all()) {
      findings.warning(
          "log-dir-failed",
          broker.failedDirs().isEmpty() ? List.of() : List.of(broker.id()),
          new Warning.FailedDirs(broker.id(), broker.failedDirs()));
    }
    findings.info("cordoned", cluster.brokers().ids(Broker::cordoned), Why.Plain.CORDONED);
  }

  private boolean isUnderReplicated(Topic topic, Partition partition) {
    int behind = partition.source().size() - partition.source().countIn(partition.isr());
    return behind > topic.settings().observers()
        || (behind > 0 && !cluster.brokers().allUp(partition.source()));
  }

  private void throttles() {
    Set<String> mayBeMoving = suspect.stream().map(PartitionId::topic).collect(toSet());
    for (Topic topic : topics) {
      if (topic.settings().throttled() && !isMoving(topic) && !mayBeMoving.contains(topic.name())) {
        idleThrottle(topic.name(), Setting.LEADER_REPLICAS, Setting.FOLLOWER_REPLICAS);
      }
    }
    boolean moving =
        !HiddenMoves.in(cluster, cluster.topics()).isEmpty()
            || cluster.topics().stream().anyMatch(HealthChecks::isMoving);
    for (int broker : cluster.brokers().ids(each -> each.throttled() && !moving)) {
      idleThrottle(broker, Setting.LEADER_RATE, Setting.FOLLOWER_RATE);
    }
  }

  private static boolean isMoving(Topic topic) {
    return topic.partitions().stream().anyMatch(Partition::moving);
  }

  private void idleThrottle(Object owner, Setting... settings) {
    List<SettingKey> keys =
        Stream.of(settings).map(setting -> new SettingKey(setting, owner.toString())).toList();
    Finding.Remedy clear = new Finding.ClearThrottles(keys);
    findings.warning("throttle-left-behind", List.of(owner), Why.Plain.IDLE_THROTTLE, clear);
  }

  private List<PartitionId> where(BiPredicate<Topic, Partition> test) {
    return Topic.partitionsWhere(topics, test);
  }
}
