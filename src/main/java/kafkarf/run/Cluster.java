package kafkarf.run;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kafkarf.model.Broker;
import kafkarf.model.BrokerDefault;
import kafkarf.model.LogDirs;
import kafkarf.model.PartitionId;
import kafkarf.model.Reassignment;
import kafkarf.model.ReplicaId;
import kafkarf.model.Replicas;
import kafkarf.model.SettingChange;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.Topic;
import kafkarf.rollout.state.Failure;
import kafkarf.rollout.state.LogOffsets;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka cluster. No call hangs. A read either succeeds or throws {@link ClusterException}; a
 * write is not atomic, and returns the items that were not confirmed.
 */
public interface Cluster extends AutoCloseable {
  /**
   * The cluster's id and brokers.
   *
   * @param listsFenced false before Kafka 4, which leaves out a broker that is down
   */
  record Members(@Nullable String clusterId, List<Broker> brokers, boolean listsFenced) {}

  Members members();

  /** Every move in flight. This comes from the controller; all other reads may lag. */
  Map<PartitionId, Reassignment> reassignments();

  Set<String> topicNames();

  /** Those of the topics that exist, without their settings, sizes or moves. */
  Map<String, Topic> topics(Collection<String> names);

  /** Every {@link Setting} of those topics and brokers that could be read. */
  Map<SettingKey, SettingValue> settings(Collection<String> topics, Collection<Integer> brokers);

  /**
   * What {@link #settings} has seen of the brokers so far, besides their rates.
   *
   * @param least the lowest value of each on any broker
   * @param minIsrs each default that some broker has; a topic is reported to inherit the highest
   * @param capsMinIsr false before Kafka 3.7, which does not cap it at the replication factor
   * @param cordons whether the brokers can be cordoned, as from Kafka 4.3
   * @param hidingRates the brokers with a rate that is set and not revealed, which counts as unread
   */
  record Defaults(
      Map<BrokerDefault, Integer> least,
      List<Integer> minIsrs,
      boolean capsMinIsr,
      boolean cordons,
      Set<Integer> hidingRates) {
    public static final Defaults UNKNOWN = new Defaults(Map.of(), List.of(), true, false, Set.of());
  }

  default Defaults defaults() {
    return Defaults.UNKNOWN;
  }

  /** By broker, the {@link Setting#DISK_MOVE_RATE} that {@link #settings} last saw. */
  default Map<Integer, String> diskMoveRates() {
    return Map.of();
  }

  /** Tells what earlier runs have set these rates to, for brokers that do not reveal them. */
  default void recall(Map<SettingKey, String> rates) {}

  /** The logs of those brokers that answered. */
  LogDirs logDirs(Collection<Integer> brokers);

  /** The offsets of those of these partitions whose leaders answered. */
  Map<PartitionId, LogOffsets.Range> offsets(Collection<PartitionId> partitions);

  /**
   * Asks each of these brokers itself, and returns those that did not answer. A broker that has
   * crashed or frozen is listed as up and in sync until the controller fences it.
   */
  Set<Integer> unresponsive(Collection<Integer> brokers);

  Map<SettingKey, Failure> alter(List<SettingChange> changes);

  /** Asks whether the changes would be accepted, without making them. */
  Map<SettingKey, Failure> validate(List<SettingChange> changes);

  /** False only if the cluster says that reassigning is not permitted. */
  boolean mayReassign();

  /**
   * From Kafka 4.1, the controller refuses a move among {@code keepingFactor} if it would change
   * the number of replicas.
   */
  Map<PartitionId, Failure> reassign(
      Map<PartitionId, Replicas> targets, Set<PartitionId> keepingFactor);

  /**
   * Tells brokers which directory to put a replica in when it comes. One that is there already is
   * never moved, and fails unless it is in that directory.
   */
  Map<ReplicaId, Failure> chooseLogDirs(Map<ReplicaId, String> paths);

  Map<PartitionId, Failure> cancel(Set<PartitionId> partitions);

  Map<PartitionId, Failure> electPreferredLeaders(Collection<PartitionId> partitions);

  @Override
  void close();
}
