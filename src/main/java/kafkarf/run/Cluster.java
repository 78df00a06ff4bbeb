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
 * The reads and writes that kafka-rf makes on a Kafka cluster. No call hangs. A read either
 * succeeds or throws {@link ClusterException}; a write is not atomic, and returns the items that
 * were not confirmed.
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

  /**
   * Describes the named topics, without their settings, sizes or moves. A topic that does not exist
   * is left out.
   */
  Map<String, Topic> topics(Collection<String> names);

  /**
   * Reads every {@link Setting} of the given topics and brokers. A setting that cannot be read is
   * left out.
   */
  Map<SettingKey, SettingValue> settings(Collection<String> topics, Collection<Integer> brokers);

  /**
   * The brokers' defaults and capabilities, as far as calls of {@link #settings} have shown them.
   *
   * @param least for each default, its lowest value on any broker
   * @param minIsrs each default min ISR that some broker has; a topic is reported to inherit the
   *     highest
   * @param capsMinIsr whether Kafka caps min ISR at the replication factor, as it does from 3.7
   * @param cordons whether the brokers can be cordoned, as from Kafka 4.3
   * @param hidingRates the brokers that have a throttle rate set and do not reveal its value; such
   *     a rate counts as unread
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

  /**
   * Supplies the values that earlier runs have written, for use where a broker does not reveal its
   * throttle rates.
   */
  default void recall(Map<SettingKey, String> rates) {}

  /**
   * Describes the log directories of the given brokers. A broker that does not answer is left out.
   */
  LogDirs logDirs(Collection<Integer> brokers);

  /**
   * Reads the offsets of the given partitions. A partition whose leader does not answer is left
   * out.
   */
  Map<PartitionId, LogOffsets.Range> offsets(Collection<PartitionId> partitions);

  /**
   * Contacts each of these brokers directly, and returns the brokers that did not answer. The
   * metadata is not enough: a broker that has crashed or frozen is listed as up and in sync until
   * the controller fences it.
   */
  Set<Integer> unresponsive(Collection<Integer> brokers);

  Map<SettingKey, Failure> alter(List<SettingChange> changes);

  /** Asks whether the changes would be accepted, without making them. */
  Map<SettingKey, Failure> validate(List<SettingChange> changes);

  /**
   * Whether this user may reassign partitions. False only if the cluster says that it is not
   * permitted.
   */
  boolean mayReassign();

  /**
   * Submits reassignments, and returns those that were not confirmed.
   *
   * @param keepingFactor the partitions whose number of replicas is meant to stay the same. From
   *     Kafka 4.1, the controller refuses a move that would change it.
   */
  Map<PartitionId, Failure> reassign(
      Map<PartitionId, Replicas> targets, Set<PartitionId> keepingFactor);

  /**
   * Tells brokers which log directory to create each new replica in. A replica that exists already
   * is never moved, and is reported as a failure unless it is in that directory.
   */
  Map<ReplicaId, Failure> chooseLogDirs(Map<ReplicaId, String> paths);

  Map<PartitionId, Failure> cancel(Set<PartitionId> partitions);

  Map<PartitionId, Failure> electPreferredLeaders(Collection<PartitionId> partitions);

  @Override
  void close();
}
