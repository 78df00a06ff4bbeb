package kafkarf.audit;

import java.util.List;
import kafkarf.message.Reason;
import kafkarf.plan.Figures;
import kafkarf.plan.Warning;

/** What a finding means. */
public sealed interface Why extends Reason {
  /** Those that need no detail. */
  enum Plain implements Why {
    OFFLINE,
    UNDER_MIN_ISR,
    UNDER_REPLICATED,
    DROPPED_IN_ELR,
    PREFERRED_IN_SYNC,
    PREFERRED_BEHIND,
    MOVING,
    IDLE_THROTTLE,
    READ_IN_PART,
    LEAVES_MIXED,
    POSSIBLY_MOVING,
    CORDONED,
    SHARED_RACK,
    MIXED_FACTORS,
    INTERNAL_TOPIC,
    MIN_ISR_AT_FACTOR,
    MIN_ISR_ONE,
    MIN_ISR_UNKNOWN,
    LOWERED_ONLY_BY_NAME,
    WHOLE_POLICY,
    NO_SUCH_TOPIC,
    DO_NOT_CHANGE_YET,
    ONE_COPY,
    TWO_COPIES,
    THREE_RECOMMENDED,
    MANY_COPIES,
    MANY_PARTITIONS,
    ALLOWED,
    REJECTED,
    NOT_IN_CLUSTER,
    DECLARE_BROKER,
    BROKER_DOWN,
    NAMES_LOG_DIR,
    MID_MOVE,
    DROPS_IN_SYNC,
    RACK_SPREAD,
    LEADER_CHANGED,
    UNEVEN_TOPIC
  }

  /** The subject of a finding about the whole cluster, such as "3 replicas". */
  record ReplicaCount(long count) implements Why {}

  record PartitionCount(int count) implements Why {}

  record ByteCount(long count) implements Why {}

  record Down(List<Integer> brokers) implements Why {}

  record DeadReplica(List<Integer> brokers, Warning cure) implements Why {}

  record StartBrokers(int up, List<Integer> down) implements Why {}

  record FewBrokers(int up) implements Why {}

  record EmptyRacks(int racks) implements Why {}

  record LargeBroker(int guidance) implements Why {}

  record LargeCluster(int guidance) implements Why {}

  record FewPartitions(int now, int advised, Why rule, long keysMovedPercent) implements Why {}

  record PerConsumer(int consumers) implements Why {}

  record PerBroker(int times, int brokers) implements Why {}

  record AtLeastPerBroker(int times, int brokers) implements Why {}

  record NeedlessCopies(long copies) implements Why {}

  record NeedlessBytes(long copies, long size) implements Why {}

  record UnevenCluster(long replicas) implements Why {}

  record UnevenBytes(long size) implements Why {}

  record OtherFactor(Figures.Range now, int wanted) implements Why {}

  record OtherMinIsr(String now, int wanted) implements Why {}

  record LowDefault(String setting, int factor) implements Why {}

  record LowInternalDefault(String setting, int factor, String topic) implements Why {}

  record BrokerSetting(String name) implements Why {}

  record HeldBy(String plan) implements Why {}

  record LeftHeldBy(String plan) implements Why {}
}
