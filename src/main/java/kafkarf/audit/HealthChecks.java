package kafkarf.audit;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import kafkarf.message.Words;
import kafkarf.model.Broker;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import kafkarf.plan.HiddenMoves;
import kafkarf.plan.Warning;

/** Findings about how the cluster is doing right now. {@code suspect} may be in mid-move. */
record HealthChecks(
    ClusterState cluster, List<Topic> topics, List<PartitionId> suspect, Findings findings) {
  void run() {
    List<Integer> down = cluster.brokers().ids(broker -> !broker.up());
    String cause = down.isEmpty() ? null : "Down: " + Words.brokers(down) + ".";
    List<PartitionId> found = where((topic, p) -> !p.hasLeader());
    findings.error(
        "offline",
        found,
        Words.and(
            "No leader, so nothing can be read, written or copied; see docs/dead-broker.md.",
            cause));
    found = where((topic, p) -> p.hasLeader() && !topic.acceptsAcksAll(p));
    findings.error(
        "under-min-isr",
        found,
        Words.and(
            "Fewer replicas in sync than min.insync.replicas, so acks=all writes are refused and"
                + " consumers see nothing new.",
            cause));
    found = where((topic, p) -> p.hasLeader() && isUnderReplicated(topic, p));
    findings.warning(
        "under-replicated",
        found,
        Words.and(
            "A replica is out of sync, so fewer losses are survived than the replication factor"
                + " suggests.",
            cause));
    found = where((topic, p) -> !p.droppedInElr().isEmpty());
    findings.warning(
        "dropped-replica-in-elr",
        found,
        "A broker that is no longer a replica is still an eligible leader. That is harmless, unless"
            + " the topic's min.insync.replicas is changed: then the broker may later be unable to"
            + " restart. docs/safety.md says how to clear it.");
    found = where((topic, p) -> p.isLedByAnother() && p.inSync().contains(p.replicas().first()));
    Finding.Remedy elect = new Finding.ElectPreferredLeaders();
    findings.info(
        "not-preferred-leader",
        found,
        "The preferred leader is in sync but does not lead, which skews the load.",
        elect);
    found = where((topic, p) -> p.hasLeader() && !p.isr().contains(p.replicas().first()));
    findings.info(
        "not-preferred-leader",
        found,
        "The preferred leader cannot lead until it is back in sync.");
    findings.info(
        "reassignment-in-progress",
        where((topic, p) -> p.moving()),
        "Being reassigned. Replicas that are still being added are not counted as assigned.");
    findings.warning(
        "possibly-moving",
        suspect,
        "A replica that is up is out of sync, as in a move that this input cannot show. Look with"
            + " kafka-reassign-partitions.sh --list before you change the topic or delete a"
            + " throttle.");
    throttles();
    for (Broker broker : cluster.brokers().all()) {
      findings.warning(
          "log-dir-failed",
          broker.failedDirs().isEmpty() ? List.of() : List.of(broker.id()),
          Warning.failedDirs(broker.id(), broker.failedDirs()).text());
    }
    findings.info(
        "cordoned",
        cluster.brokers().ids(Broker::cordoned),
        "Every log directory is cordoned, so a partition that has a replica there can change only"
            + " by leaving it.");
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
    findings.warning(
        "throttle-left-behind",
        List.of(owner),
        "A replication throttle is set though nothing is moving. It slows the recovery of a replica"
            + " that falls behind.",
        clear);
  }

  private List<PartitionId> where(BiPredicate<Topic, Partition> test) {
    return Topic.partitionsWhere(topics, test);
  }
}
