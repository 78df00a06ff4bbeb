package kafkarf.audit;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.Broker;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import kafkarf.plan.CommonNotices;
import kafkarf.plan.HiddenMoves;

/**
 * The audit's checks of how the cluster is doing right now: offline or lagging replicas, leaders,
 * moves in flight, throttles and log directories.
 *
 * @param suspect the partitions that may be in a move which the input does not show
 */
record HealthChecks(
    ClusterState cluster, List<Topic> topics, List<PartitionId> suspect, Findings findings) {
  void run() {
    replicas();
    leaders();
    findings.info(
        Problem.REASSIGNMENT_IN_PROGRESS.notice(
            "Being reassigned. Replicas that are still being added are not counted as assigned."),
        where((topic, p) -> p.moving()));
    findings.warning(CommonNotices.possiblyMoving(suspect), suspect);
    throttles();
    for (Broker broker : cluster.brokers().all()) {
      if (!broker.failedDirs().isEmpty()) {
        findings.warning(CommonNotices.failedDirs(broker), List.of(broker.id()));
      }
    }
    findings.info(
        Problem.CORDONED.notice(
            "Every log directory is cordoned, so a partition that has a replica there can change"
                + " only by leaving it."),
        cluster.brokers().ids(Broker::cordoned));
  }

  private void replicas() {
    List<Integer> down = cluster.brokers().ids(broker -> !broker.up());
    String cause = down.isEmpty() ? null : "Down: " + Words.brokers(down) + ".";
    findings.error(
        Problem.OFFLINE.notice(
            Words.and("No leader, so nothing can be read, written or copied.", cause),
            "See docs/dead-broker.md."),
        where((topic, p) -> !p.hasLeader()));
    findings.error(
        Problem.UNDER_MIN_ISR.notice(
            Words.and(
                "Fewer replicas in sync than min.insync.replicas, so acks=all writes are refused"
                    + " and consumers see nothing new.",
                cause)),
        where((topic, p) -> p.hasLeader() && !topic.acceptsAcksAll(p)));
    findings.warning(
        Problem.UNDER_REPLICATED.notice(
            Words.and(
                "A replica is out of sync, so fewer losses are survived than the replication factor"
                    + " suggests.",
                cause)),
        where((topic, p) -> p.hasLeader() && isUnderReplicated(topic, p)));
    findings.warning(
        Problem.DROPPED_REPLICA_IN_ELR.notice(
            "A broker that is no longer a replica is still an eligible leader. That is harmless,"
                + " unless the topic's min.insync.replicas is changed: then the broker may later be"
                + " unable to restart.",
            "docs/safety.md says how to clear it."),
        where((topic, p) -> !p.droppedInElr().isEmpty()));
  }

  private void leaders() {
    findings.info(
        Problem.NOT_PREFERRED_LEADER.notice(
            "The preferred leader is in sync but does not lead, which skews the load."),
        where((topic, p) -> p.isLedByAnother() && p.inSync().contains(p.replicas().first())),
        new Finding.ElectPreferredLeaders());
    findings.info(
        Problem.NOT_PREFERRED_LEADER.notice(
            "The preferred leader cannot lead until it is back in sync."),
        where((topic, p) -> p.hasLeader() && !p.isr().contains(p.replicas().first())));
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
    List<Integer> throttled = cluster.brokers().ids(Broker::throttled);
    if (!throttled.isEmpty()
        && HiddenMoves.in(cluster, cluster.topics()).isEmpty()
        && cluster.topics().stream().noneMatch(HealthChecks::isMoving)) {
      throttled.forEach(broker -> idleThrottle(broker, Setting.LEADER_RATE, Setting.FOLLOWER_RATE));
    }
  }

  private static boolean isMoving(Topic topic) {
    return topic.partitions().stream().anyMatch(Partition::moving);
  }

  private void idleThrottle(Object owner, Setting... settings) {
    List<SettingKey> keys =
        Stream.of(settings).map(setting -> new SettingKey(setting, owner.toString())).toList();
    findings.warning(
        Problem.THROTTLE_LEFT_BEHIND.notice(
            "A replication throttle is set though nothing is moving. It slows the recovery of a"
                + " replica that falls behind."),
        List.of(owner),
        new Finding.ClearThrottles(keys));
  }

  private List<PartitionId> where(BiPredicate<Topic, Partition> test) {
    return Topic.partitionsWhere(topics, test);
  }
}
